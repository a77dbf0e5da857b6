"""Parse the XML inside office files, without the means of entity expansion."""

from __future__ import annotations

import sys
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import File

MAX_DEPTH = 200
MAX_ELEMENTS = 2_000_000  # Each takes about 300 bytes of memory, however few it takes in the file.


class _Builder(TreeBuilder):
    """Drops namespaces, which differ between strict and transitional files while the names do not."""

    _depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise BadFile(f"Its XML is nested more than {MAX_DEPTH} deep.")
        return super().start(_local(tag), {_local(name): value for name, value in attrs.items()})

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(_local(tag))


def parse(file: File) -> Element:
    data = file.read_bytes()
    _refuse_hostile(data.replace(b"\0", b""))
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(data)
        return parser.close()
    except (ParseError, LookupError, ValueError) as error:
        raise BadFile(f"{file.name} is not valid XML ({error}). Save the file again.") from None


def _refuse_hostile(data: bytes) -> None:
    """Before parsing, because the parser expands entities even after a handler has objected."""
    if b"<!DOCTYPE" in data:
        raise BadFile("Its XML declares a document type, which allows entity expansion. No real office file does.")
    if data.count(b"<") - data.count(b"</") - data.count(b"<?") > MAX_ELEMENTS:
        raise BadFile(f"Its XML has more than {MAX_ELEMENTS:,} elements. Split it, or save it as text or CSV.")


def _local(name: str) -> str:
    return sys.intern(name.rpartition("}")[2])

"""Parse the XML inside office files, without the means of entity expansion."""

from __future__ import annotations

from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import File

MAX_DEPTH = 200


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
    # Checked before parsing, because the parser expands entities even after a handler has objected.
    if b"<!DOCTYPE" in data.replace(b"\0", b""):
        raise BadFile("Its XML declares a document type, which allows entity expansion. No real office file does.")
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(data)
        return parser.close()
    except (ParseError, LookupError, ValueError) as error:
        raise BadFile(f"{file.name} is not valid XML ({error}). Save the file again.") from None


def _local(name: str) -> str:
    return name.rpartition("}")[2]

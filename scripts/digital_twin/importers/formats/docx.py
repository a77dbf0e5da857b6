"""Word documents. Their properties only hint at the author, so ingest checks the name against the owner's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from digital_twin.importers import documents, times, xml_parts
from digital_twin.importers.entries import PROSE, BadFile, Entry, Item, Options
from digital_twin.importers.files import File
from digital_twin.importers.passages import passages

# Fallback repeats a text box for old readers, and rt is a pronunciation guide.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})
_INSERTIONS = ("ins", "moveTo")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ?\d|title")
_QUOTE_STYLE = re.compile(r"quot|block ?text|toc ?\d")
_OLE_MARK = b"\xd0\xcf\x11\xe0"


def recognises(file: File) -> bool:
    return _main_part(file) is not None or (file.suffix in (".doc", ".docx") and file.head_bytes.startswith(_OLE_MARK))


def read(file: File, options: Options) -> Iterator[Item]:
    main = _main_part(file)
    if main is None:
        raise BadFile("It is an old .doc file, or has a password. Save it from Word as a .docx without one.")
    body = xml_parts.parse(main)
    properties, comments = _part(main, "../docProps/core.xml"), _part(main, "comments.xml")
    creator, editor = (properties.findtext(name, "").strip() for name in ("creator", "lastModifiedBy"))
    marks = [each for root in (body, comments) for each in root.iter() if each.get("author")]
    # What an editor changed without tracking cannot be told from what the creator wrote.
    is_shared = creator and editor not in {"", creator, *(mark.get("author") for mark in marks)}
    author = f"{creator} and {editor}" if is_shared else creator or documents.UNKNOWN
    about = documents.About(author, properties.findtext("title", ""), times.from_iso(properties.findtext("created")))
    roots = [body, _part(main, "footnotes.xml"), _part(main, "endnotes.xml")]
    yield from documents.entries(file, about, _sections(roots, _style_names(_part(main, "styles.xml")), creator))

    title = about.title or file.stem
    for mark in marks:
        writer = mark.get("author", "")
        if mark.tag == "comment" or (mark.tag == "ins" and writer != creator):
            for text in passages(_text(each, writer) for each in list(_paragraphs(mark)) or [mark]):
                time, own = times.from_iso(mark.get("date")), None if writer == creator else False
                yield Entry(PROSE, writer, text, time, own, title=title, heading="Comments and changes")


def _main_part(file: File) -> File | None:
    if file.archive is None or not file.archive.find("[Content_Types].xml"):
        return None
    return file.archive.find("word/document.xml") or file.archive.find("word/document2.xml")


def _part(main: File, relative: str) -> Element:
    part = main.near(relative)
    return xml_parts.parse(part) if part else Element("missing")


def _style_names(styles: Element) -> dict[str, str]:
    """A style's id is translated, and its name is not."""
    return {style.get("styleId", ""): _value(style, "name") for style in styles.iter("style")}


def _sections(roots: list[Element], styles: dict[str, str], creator: str) -> list[documents.Section]:
    sections: list[tuple[str, list[str]]] = [("", [])]
    for paragraph in (each for root in roots for each in _paragraphs(root, creator)):
        style_id = _value(paragraph, "pPr/pStyle")
        style, text = (styles.get(style_id) or style_id).lower(), _text(paragraph, creator).strip()
        if _HEADING_STYLE.fullmatch(style):
            sections.append((text, []))
        elif not _QUOTE_STYLE.search(style):
            sections[-1][1].append(text)
    return [(heading, "\n\n".join(texts)) for heading, texts in sections]


def _paragraphs(element: Element, author: str | None = None) -> Iterator[Element]:
    for child in element:
        if _is_read(child, author):
            if child.tag == "p":
                yield child
            yield from _paragraphs(child, author)


def _text(element: Element, author: str) -> str:
    return "".join(
        (child.text or "") if child.tag == "t" else _CHARACTERS.get(child.tag) or _text(child, author)
        for child in element
        if child.tag != "p" and _is_read(child, author)
    )


def _is_read(element: Element, author: str | None) -> bool:
    if element.tag in _INSERTIONS:
        return element.get("author") == author
    is_placeholder = element.tag == "sdt" and element.find("sdtPr/showingPlcHdr") is not None
    return element.tag not in _UNREAD and not is_placeholder


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")

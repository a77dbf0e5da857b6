"""Excel workbooks: each row is an entry, with its columns' names and real dates."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from digital_twin.importers import tables, written_times, xml_parts
from digital_twin.importers.entries import TABLE, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import File

_MAX_COLUMNS = 16_384
_WORKBOOK = "xl/workbook.xml"
# The number formats that a workbook uses without defining them, as far as they change what a number means.
_BUILT_IN_FORMATS = {
    **dict.fromkeys((*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((*range(18, 22), *range(32, 36), 45, 47), "h:mm"),
    9: "0%",
    10: "0%",
    46: "[h]:mm",
}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[+-]')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def recognises(file: File) -> bool:
    return file.archive is not None and file.archive.find(_WORKBOOK) is not None


def read(file: File, options: Options) -> Iterator[Item]:
    book = _Workbook(file)
    author = (book.part("docProps/core.xml").findtext("creator") or "").strip() or "unknown"
    for name, path in book.sheets:
        try:
            sheet = book.part(path)
        except BadFile:
            if len(book.sheets) == 1:
                raise
            yield Skipped("sheet that is damaged or too big")
            continue
        for header, cells in tables.with_headers(map(book.cells, sheet.iterfind("sheetData/row"))):
            speaker = author
            if tables.holds_messages(header):  # Whoever made the workbook did not say all that it records.
                place = tables.message_columns(tuple(header))["speaker"]
                speaker = "".join(cells[place : place + 1]) or "unknown"
            yield Entry(TABLE, speaker, tables.describe(header, cells), title=file.stem, heading=name)


class _Workbook:
    def __init__(self, file: File) -> None:
        self._archive = file.archive
        links, book = self.part("xl/_rels/workbook.xml.rels"), self.part(_WORKBOOK)
        paths = {link.get("Id"): _path(link) for link in links}
        by_type = {link.get("Type", "").rpartition("/")[2]: _path(link) for link in links}
        self.sheets = [(sheet.get("name"), paths.get(sheet.get("id"), "")) for sheet in book.iterfind("sheets/sheet")]
        self._from_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("workbookPr"))
        strings = self.part(by_type.get("sharedStrings", "xl/sharedStrings.xml"))
        self._strings = [_text(item) for item in strings.iterfind("si")]
        self._formats = _number_formats(self.part(by_type.get("styles", "xl/styles.xml")))

    def part(self, path: str) -> Element:
        """Empty if the workbook lacks it."""
        member = self._archive and self._archive.find(path)
        return xml_parts.parse(member) if member else Element("missing")

    def cells(self, row: Element) -> list[str]:
        """Empty cells are left out of the file, so each goes where its reference says."""
        cells: list[str] = []
        place = -1
        for cell in row.iterfind("c"):
            place = _column(cell.get("r", "")) if cell.get("r") else place + 1
            if len(cells) <= place < _MAX_COLUMNS and (value := self._value(cell).strip()):
                cells += [""] * (place - len(cells)) + [value]
        return cells

    def _value(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v") or ""
        if (inline := cell.find("is")) is not None:
            return _text(inline)
        try:
            if kind == "s":
                return self._strings[int(value)]
            if kind == "n":
                return self._number(float(value), self._formats.get(cell.get("s", "0"), ""))
        except (ValueError, IndexError, OverflowError):
            return "" if kind == "s" else value
        return {"0": "FALSE", "1": "TRUE"}.get(value, value) if kind == "b" else value

    def _number(self, number: float, code: str) -> str:
        is_clock = "h" in code or "s" in code
        if number >= 0 and is_clock and not re.search("[yd]", code) and ("[" in code or number < 1):
            minutes, seconds = divmod(round(number * 86400), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
        if number >= 0 and re.search("[ymdhs]", code):
            moment = written_times.from_serial(number, from_1904=self._from_1904)
            return moment.isoformat(" ").removesuffix(":00").removesuffix(" 00:00")
        return f"{number * 100:.15g}%" if "%" in code else f"{number:.15g}"


def _path(link: Element) -> str:
    return posixpath.normpath(posixpath.join("xl", link.get("Target", ""))).lstrip("/")


def _column(reference: str) -> int:
    number = 0
    for letter in re.sub("[^A-Z]", "", reference[:10].upper()):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _text(item: Element) -> str:
    """Plain or in runs, without the phonetic guides (rPh) that lie beside them."""
    text = "".join(each.text or "" for each in (*item.iterfind("t"), *item.iterfind("r/t")))
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r\n", "\n")


def _number_formats(styles: Element) -> dict[str, str]:
    """Each style's format code, without its literal text."""
    codes = {str(number): code for number, code in _BUILT_IN_FORMATS.items()}
    codes.update((each.get("numFmtId", ""), each.get("formatCode", "")) for each in styles.iterfind("numFmts/numFmt"))
    return {
        str(index): _LITERALS.sub("", codes.get(style.get("numFmtId", ""), "").lower())
        for index, style in enumerate(styles.iterfind("cellXfs/xf"))
    }

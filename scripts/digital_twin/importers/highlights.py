"""Notice a book's highlights: passage after passage, each with its place in the book."""

from __future__ import annotations

import re

HTML_CLASSES = frozenset({"noteHeading", "bookTitle", "annotationrepresentativetext", "annotationselectioncontent"})

_LOOKED_AT_CHARS = 20_000
_LINES_PER_PLACE = 4
_LINES_AT_THE_TOP = 8  # the book's title, author and the like
_MAX_LABEL_CHARS = 160
# Only a reading app writes these: Kindle's record in any language, a link into the book, or Logseq's property.
_WRITTEN_BY_AN_APP = re.compile(
    r"^[-–] [^|\n]{0,120}[|｜][^\n]{0,160}\d[^\n]{0,40}\n(?:[^\n]*\n){1,12}?={10}$"
    r"|\b(?:kindle|ibooks|calibre)://|zotero://open-pdf|readwise\.io/(?:to_kindle|open|read)/?|\bhyp\.is/"
    r"|^[ \t]*ls-type:: annotation|[”»“]\n\n?(?:Excerpt [Ff]rom|Auszug aus|Extrait de|Fragmento de)\b",
    re.MULTILINE,
)
# Moon+ Reader and WeRead give no places, but head or sign the whole file.
_SIGNED_BY_AN_APP = re.compile(r"\(Highlight: \d+; Note: \d+\)$|^-- 来自微信读书$", re.MULTILINE)
_PAGE_WORDS = (
    r"pages?|pp?\.|pg\.?|loc\.?|location|position|pos\.|seite|s\.|emplacement|p[aá]gina|p[aá]g\.|posici[oó]n"
    r"|posizione|posição|locatie|blz\.|sida|side|sivu|strona|strana|str\.|sayfa|страниц[ае]|стр\.|位置|页码|ページ|페이지"
)
_PLACE = re.compile(
    rf"(?<![^\W\d])(?:{_PAGE_WORDS})(?: ?no\.)?[ :：#]{{0,3}}(\d+)|(\d+) ?(?:页|頁|ページ|페이지|쪽)", re.I
)
_SET_APART = ("(", "[", "|", "-", "–", "—", "·", "•", ",")
_SENTENCE_END = re.compile(r"[^\W\d][.!?。]$")


def fill(text: str) -> bool:
    """Say whether highlights make up most of a text, going by its start. A page or two cited in a journal do not."""
    if _SIGNED_BY_AN_APP.search(f"{text[:_MAX_LABEL_CHARS]}\n{text[-_MAX_LABEL_CHARS:]}"):
        return True
    text = text[:_LOOKED_AT_CHARS]
    lines = [line for line in map(str.strip, text.split("\n")) if line and ":: " not in line]
    marks = len(_WRITTEN_BY_AN_APP.findall(text))
    if marks and len(lines) <= marks * _LINES_PER_PLACE + _LINES_AT_THE_TOP:
        return True
    pages = [page for page in map(_page, lines) if page]
    is_numbering = pages == [str(number) for number in range(1, len(pages) + 1)]
    return len(pages) >= 2 and not is_numbering and len(lines) <= (len(pages) + 1) * _LINES_PER_PLACE


def _page(line: str) -> str:
    """Return the page that a line gives as a label: alone, before a passage or after one, but not in a sentence."""
    ending = line[-_MAX_LABEL_CHARS:].rstrip("*_ ")
    place = _PLACE.match(line.lstrip("-*_#>([ ")[:_MAX_LABEL_CHARS])
    if place and place.string[place.end() :].lstrip("*_ ")[:1] in ("", ":", "：", ")", "]", "@", *_SET_APART):
        return place[1] or place[2]
    place = None if _SENTENCE_END.search(ending) else _PLACE.search(ending)
    if place and ending[: place.start()].rstrip("*_ ").endswith(_SET_APART):
        return place[1] or place[2]
    return ""

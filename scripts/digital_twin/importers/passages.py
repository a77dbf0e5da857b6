"""Cut a document into passages small enough to quote and to find."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

PASSAGE_CHARS = 1200


def passages(paragraphs: Iterable[str]) -> Iterator[str]:
    """One for each paragraph, so that editing a document changes few of them. A long one is cut between sentences."""
    for paragraph in paragraphs:
        text, start = paragraph.strip(), 0
        while len(text) - start > PASSAGE_CHARS:
            window = text[start : start + PASSAGE_CHARS]
            sentence_end = max(window.rfind(mark) for mark in (". ", "? ", "! ", "\n", "。"))
            cut = sentence_end if sentence_end > PASSAGE_CHARS // 4 else window.rfind(" ")
            length = cut + 1 if cut > 0 else PASSAGE_CHARS
            yield window[:length].strip()
            start += length
        if rest := text[start:].strip():
            yield rest

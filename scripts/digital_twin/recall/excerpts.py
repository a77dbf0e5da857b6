"""The part of a long text that a query is about."""

from __future__ import annotations

import re

from digital_twin.recall import english, words
from digital_twin.text import clip, squeeze

_STOP = frozenset(english.listed("stop"))
_PIECE = r"\S.{0,39}(?:\S{0,20})"


def excerpt(text: str, query: str, limit: int) -> str:
    """Return one line of at most `limit` characters, from where the most of the query's terms are."""
    line = squeeze(text)
    if len(line) <= limit:
        return line
    wanted = {english.stem(word) for word in words.split(query[:1000], asking=True) if word not in _STOP}
    pieces = [(piece.start(), wanted.intersection(words.terms(piece[0]))) for piece in re.finditer(_PIECE, line)]
    span = max(1, limit // 60 - 1)

    def found_from(at: int) -> int:
        return len(set[str]().union(*(terms for _, terms in pieces[at : at + span])))

    best = max((at for at, (_, terms) in enumerate(pieces) if terms), key=found_from, default=0)
    start = pieces[max(0, best - (span > 1))][0]
    return "…" + clip(line[start:], limit - 1) if start else clip(line, limit)

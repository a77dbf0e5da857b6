"""The part of a long text that a query is about."""

from __future__ import annotations

import re

from digital_twin.recall import english, words
from digital_twin.text import clip, squeeze, unspaced_ranges

_STOP = frozenset(english.listed("stop"))
_PIECE = r"\S.{0,39}(?:\S{0,20})"
_PUNCTUATION = r"!-/:-@\[-`{-~\u2010-\u2027«»"


def excerpt(text: str, query: str, limit: int) -> str:
    """Return one line of at most `limit` characters, from where the most of the query's terms are."""
    line = squeeze(text)
    if len(line) <= limit:
        return line
    wanted = _terms(query)
    pieces = [(piece.start(), wanted.intersection(words.terms(piece[0]))) for piece in re.finditer(_PIECE, line)]
    span = max(1, limit // 60 - 1)

    def found_from(at: int) -> int:
        return len(set[str]().union(*(terms for _, terms in pieces[at : at + span])))

    best = max((at for at, (_, terms) in enumerate(pieces) if terms), key=found_from, default=0)
    start = pieces[max(0, best - (span > 1))][0]
    return "…" + clip(line[start:], limit - 1) if start else clip(line, limit)


def split_at_matches(text: str, query: str) -> list[str]:
    """Return the text as stretches, of which every second one is a word of the query in some form."""
    wanted = _terms(query) or set(words.terms(query[:1000]))
    unspaced = unspaced_ranges(korean=True)
    stretches, done = [], 0
    # Unspaced text is indexed by pairs of characters, so each of its characters is judged with its neighbours.
    for word in re.finditer(f"([{unspaced}])|[^\\s{unspaced}{_PUNCTUATION}]+", text):
        start, end = word.span()
        forms = (word[0], text[max(start - 1, 0) : end], text[start : end + 1]) if word[1] else ()
        if wanted.intersection(map(words.fold, forms) if forms else words.terms(word[0])):
            stretches += [text[done:start], word[0]]
            done = end
    return [*stretches, text[done:]]


def _terms(query: str) -> set[str]:
    return {english.stem(word) for word in words.split(query[:1000], asking=True) if word not in _STOP}

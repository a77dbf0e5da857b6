"""Whole messages to other people that a draft may be shown: thanks, yeses, declines and arrangements."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from digital_twin.drafting import bursts, plain_messages
from digital_twin.drafting.bursts import Burst
from digital_twin.drafting.manner import Formulas
from digital_twin.persona.sensitivity import is_sensitive
from digital_twin.recall import words
from digital_twin.sessions.names import Names
from digital_twin.text import count_words
from digital_twin.voice import set_phrases, wordlists
from digital_twin.voice.set_phrases import NAME

_LONGEST = 400
_FULL_WORDS = 12  # Up to here, a longer message shows more of the writer.
_TEMPLATE_WORDS = 8
_TEMPLATE_USES = 3
_ALIKE = 0.6
_BEFORE_A_PAUSE = re.compile(f"{wordlists.WORD.pattern}(?=[,.!?]|$)", re.MULTILINE)


class _Plain(NamedTuple):
    text: str
    said: tuple[str, ...]  # its words between the opening and the closing
    purpose: str


def choose(sent: list[Burst], formulas: Formulas, others: Names, request: str, count: int) -> list[str]:
    """Return messages that differ from each other. Each purpose has its turn, and that of the request has more."""
    plain = [found for each in sent for found in _plain_in(each, formulas, others)]
    uses = Counter(each.text for each in plain)
    left = [each for each in plain if count_words(each.text) < _TEMPLATE_WORDS or uses[each.text] < _TEMPLATE_USES]
    asked, topic = plain_messages.purposes_asked(request), words.topic(request)
    left.sort(key=lambda each: (-len(words.shared(each.text, topic)), -min(len(each.said), _FULL_WORDS)))
    turns = Counter(dict.fromkeys(asked, -2))
    chosen: list[str] = []
    while left and len(chosen) < count:
        best = min(left, key=lambda each: turns[each.purpose])
        turns[best.purpose] += 1
        chosen.append(best.text)
        left = [each for each in left if not _are_alike(each, best)]
    return chosen


def _plain_in(burst: Burst, formulas: Formulas, others: Names) -> list[_Plain]:
    """Return the whole burst, or else those of its messages that are plain alone."""
    if whole := _as_plain(burst, formulas, others):
        return [whole]
    alone = [bursts.of([row])[0] for row in burst.messages] if len(burst.messages) > 1 else []
    return [found for each in alone if (found := _as_plain(each, formulas, others))]


def _as_plain(burst: Burst, formulas: Formulas, others: Names) -> _Plain | None:
    if len(burst.text) > _LONGEST:
        return None
    parts = formulas.learned.parts(burst.written)
    body = _BEFORE_A_PAUSE.sub(
        lambda word: NAME if set_phrases.is_called(word[0], burst.written.to) else word[0],
        parts.rest.removesuffix(parts.closing),
    )
    purpose = plain_messages.purpose(body)
    if purpose is None or not all(map(formulas.is_for_anybody, (parts.opening_form, parts.closing))):
        return None
    text = parts.opening_form + body + parts.closing
    if others.are_in(body.replace(NAME, "")) or is_sensitive(f"{burst.first.heading or ''}\n{text}"):
        return None
    return _Plain(text, tuple(wordlists.words(body)), purpose)


def _are_alike(one: _Plain, other: _Plain) -> bool:
    first, second = set(one.said), set(other.said)
    return len(first & second) >= _ALIKE * len(first | second)

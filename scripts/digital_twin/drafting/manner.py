"""How a draft should open and close, and in which language: as to that person, or else as to anybody."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import TypedDict

from digital_twin.drafting import bursts, plain_messages
from digital_twin.drafting.bursts import Burst
from digital_twin.drafting.correspondence import Correspondence
from digital_twin.persona.sensitivity import is_sensitive
from digital_twin.sessions.names import Names
from digital_twin.text import count_words, counted
from digital_twin.voice import greetings, language, registers, set_phrases, wordlists
from digital_twin.voice.set_phrases import NAME, SetPhrases

_LATEST = 10
_FEWEST_TO_THEM = 5
_MOST_SHOWN = 5
_SHORT_WORDS = 3
_FEWEST_DAYS = 3


class Use(TypedDict):
    text: str
    times: int


class Tally(TypedDict):
    among: str
    used: list[Use]
    other: int
    none: int


class _InChat(TypedDict, total=False):
    openings_in_mid_chat: Tally


class Manner(_InChat):
    language: str | None
    greeting: str | None
    form_of_address: str | None
    sign_off: str | None
    openings: Tally
    closings: Tally


class Formulas:
    """The owner's openings and closings in one register, and which of them any reader may be shown."""

    def __init__(self, to_anybody: list[Burst], others: Names, owner: str) -> None:
        self.bursts = to_anybody
        self.learned = SetPhrases([each.written for each in to_anybody])
        occasions: dict[str, set[tuple[str, str]]] = {}
        for each in to_anybody:
            parts = self.learned.parts(each.written)
            for phrase in filter(None, (parts.opening_form, parts.closing)):
                occasions.setdefault(_key(phrase), set()).add((each.written.to, (each.first.written_at or "")[:10]))
        self._occasions = occasions
        self._others = others
        self._owner = owner

    def is_for_anybody(self, phrase: str) -> bool:
        """Whether it has only plain words, or is short, and went to different readers on several days."""
        if self._others.are_in(self._without_owner(phrase).replace(NAME, "")) or is_sensitive(phrase):
            return False
        occasions = self._occasions.get(_key(phrase), set())
        readers = [set(json.loads(to or "[]")) for to, _ in occasions]
        is_widespread = any(readers) and not set.intersection(*readers)
        is_usual = is_widespread and len({day for _, day in occasions}) >= _FEWEST_DAYS
        return all(
            plain_messages.has_only_plain_words(piece) or (is_usual and count_words(piece) <= _SHORT_WORDS)
            for piece in set_phrases.pieces(self._without_owner(phrase))
        )

    def _without_owner(self, phrase: str) -> str:
        """The owner may sign with a name that a correspondent has too."""
        return wordlists.WORD.sub(lambda word: "" if set_phrases.is_called(word[0], self._owner) else word[0], phrase)


def for_recipient(past: Correspondence, register: str, formulas: Formulas) -> Manner:
    sent = bursts.of([row for row in past.sent if registers.of_kind(row.kind) == register] or past.sent)
    texts = [each.text for each in sent[:30]]
    clues = [*texts[:3], " ".join(texts), *(row.text for row in past.received[:3])]
    spoken = next(filter(None, map(language.detect, clues)), None)
    latest = [each for each in sent[:30] if language.detect(each.text) in (spoken, "")]
    learned = SetPhrases([each.written for each in sent])
    lately = [_parts(each, formulas.learned, learned) for each in latest[:_LATEST]]
    forms = (greetings.form_of_address(each.text, spoken or "") for each in latest)

    is_theirs = len(sent) >= _FEWEST_TO_THEM
    counted_in = sent if is_theirs else formulas.bursts
    parts = [(each.written, _parts(each, formulas.learned, learned)) for each in counted_in]
    whom = "to them" if is_theirs else "to anybody"

    def tally(phrases: list[str], noun: str) -> Tally:
        return _tally(phrases, f"{counted(len(phrases), noun)} {whom}", None if is_theirs else formulas)

    is_chat = any(written.is_chat for written, _ in parts)
    first, last = ("conversation start", "conversation end") if is_chat else ("message", "message")
    manner: Manner = {
        "language": spoken,
        "greeting": _if_usual([each.opening for each in lately]),
        "form_of_address": next(filter(None, forms), None),
        "sign_off": _if_usual([each.closing for each in lately]),
        "openings": tally([each.opening_form for written, each in parts if written.starts], first),
        "closings": tally([each.closing for written, each in parts if written.ends], last),
    }
    if is_chat:
        manner["openings_in_mid_chat"] = tally(
            [each.opening_form for written, each in parts if not written.starts], "turn"
        )
    return manner


def _parts(burst: Burst, with_anybody: SetPhrases, with_them: SetPhrases) -> set_phrases.Parts:
    """A phrase may recur among all messages, or only among the few to this person."""
    general, theirs = with_anybody.parts(burst.written), with_them.parts(burst.written)
    opened = general if general.opening else theirs
    return opened._replace(closing=max(general.closing, theirs.closing, key=len))


def _if_usual(phrases: list[str]) -> str | None:
    """Return the commonest, or of equals the latest, unless most messages have none."""
    used = Counter(filter(None, phrases))
    return used.most_common(1)[0][0] if used and 2 * sum(used.values()) >= len(phrases) else None


def _tally(phrases: list[str], among: str, for_anybody: Formulas | None) -> Tally:
    spellings: dict[str, Counter[str]] = {}
    for phrase in filter(None, phrases):
        spellings.setdefault(_key(phrase), Counter())[phrase] += 1
    uses = [Use(text=each.most_common(1)[0][0], times=sum(each.values())) for each in spellings.values()]
    if for_anybody:
        uses = [use for use in uses if use["times"] > 1 and for_anybody.is_for_anybody(use["text"])]
    shown = sorted(uses, key=lambda use: -use["times"])[:_MOST_SHOWN]
    none = phrases.count("")
    return {"among": among, "used": shown, "other": len(phrases) - none - sum(u["times"] for u in shown), "none": none}


def _key(phrase: str) -> str:
    return re.sub(r"[\s.,!]+", " ", phrase.lower()).strip()

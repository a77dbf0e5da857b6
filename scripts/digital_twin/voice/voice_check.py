"""The owner's habits of writing, and how like them a draft is. Nothing is cached, so erasure has no copy to chase."""

from __future__ import annotations

from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home
from digital_twin.text import count_words, suggestion
from digital_twin.voice import findings, greetings, habit_text, overruled, sample
from digital_twin.voice.language import detect, name
from digital_twin.voice.likeness import TOO_LITTLE, Likeness, Profile
from digital_twin.voice.not_writing import without_code
from digital_twin.voice.registers import REGISTERS

_MOST_SENTENCES = 10
_SHOWN_EXAMPLES = 3
_WORDS_TO_NAME_LANGUAGE = 12
_LANGUAGE_CHARS = 4000


class HabitExample(TypedDict):
    message_id: int
    text: str


class DescribedHabit(TypedDict):
    habit: str
    facet: str
    sentence: str
    examples: list[HabitExample]


class Voice(TypedDict):
    """How the owner writes in one register and language."""

    register: str | None
    language: str | None
    messages: int
    habits: list[DescribedHabit]


class VoiceReport(TypedDict):
    messages: int
    voices: list[Voice]


class Checker:
    """Reads the owner's messages once, for any number of drafts."""

    def __init__(self, home: Home, register: str | None = None) -> None:
        self._register = _known(register)
        self._messages, self._verdicts = _read(home)
        self._languages = {each.language for each in self._messages}
        self._asked: dict[tuple[str | None, str | None], list[sample.Message]] = {}
        self._profiles: dict[tuple[int, ...], Profile] = {}

    def check(self, text: str) -> Likeness:
        code = detect(without_code(text[:_LANGUAGE_CHARS]))
        is_letter = "\n" in text.strip() and greetings.greeting(text) and greetings.sign_off(text)
        register = self._register or ("mail" if is_letter else None)
        part = self._part(register, code or None)
        result = self._profile(part).check(text)
        if sample.is_outnumbered(part, register):
            advice = f"there is too little of your {register} yet; follow your real examples of it"
            return {**result, "verdict": TOO_LITTLE, "reasons": [advice]}
        if register and result["verdict"] != TOO_LITTLE and all(each.register != register for each in part):
            result["basis"] = f"You have no {register} here, and may write it differently. {result['basis']}"
        is_foreign = code and code not in self._languages and count_words(text[:1000]) >= _WORDS_TO_NAME_LANGUAGE
        if is_foreign and result["verdict"] != TOO_LITTLE:
            result["reasons"].insert(
                0, f"this draft seems to be in {name(code)}, which your messages are not; check that this is meant"
            )
        return result

    def _part(self, register: str | None, code: str | None) -> list[sample.Message]:
        if (register, code) not in self._asked:
            self._asked[register, code] = sample.closest(self._messages, register, code)
        return self._asked[register, code]

    def _profile(self, part: list[sample.Message]) -> Profile:
        ids = tuple(each.id for each in part)
        if ids not in self._profiles:
            self._profiles[ids] = Profile(part, self._verdicts.overruled_keys(part))
        return self._profiles[ids]


def check(home: Home, text: str, register: str | None = None) -> Likeness:
    """Return how like the owner the text sounds, and what to change."""
    return Checker(home, register).check(text)


def habit_sentences(home: Home, register: str | None = None, language: str | None = None) -> list[str]:
    """Return the owner's main habits. They quote no message, but one that the owner edited is in their words."""
    messages, verdicts = _read(home)
    part = sample.closest(messages, _known(register), language or None)
    if not sample.is_enough(part) or sample.is_outnumbered(part, register):
        return []
    sentences = [_sentence(finding, wording) for finding, wording in verdicts.on(part) if not finding.quotes_owner]
    return sentences[:_MOST_SENTENCES]


def describe(home: Home, register: str | None = None) -> VoiceReport:
    """Return the habits of each register and language that has enough text, with examples."""
    drawn, verdicts = _read(home)
    messages = [each for each in drawn if _known(register) in (None, each.register)]
    voices: list[Voice] = [
        {
            "register": its_register or register,
            "language": code or None,
            "messages": len(part),
            "habits": [_described(*each) for each in verdicts.on(part)],
        }
        for (its_register, code), part in sample.parts(messages).items()
    ]
    return {"messages": len(messages), "voices": voices}


def _read(home: Home) -> tuple[list[sample.Message], overruled.Verdicts]:
    with connect(home) as db, reading(db):
        return sample.with_languages(overruled.standing_sample(db)), overruled.Verdicts(home, db)


def _known(register: str | None) -> str | None:
    if register is not None and register not in REGISTERS:
        hint = suggestion(register, REGISTERS) or f" Choose from {', '.join(REGISTERS)}."
        raise TwinError(f"There is no register {register!r}.{hint}")
    return register


def _sentence(finding: findings.Finding, wording: overruled.Wording | None) -> str:
    if wording is None or wording.text == habit_text.third_person(finding.adverb, finding.action):
        return finding.sentence
    return wording.text


def _described(finding: findings.Finding, wording: overruled.Wording | None) -> DescribedHabit:
    sentence = _sentence(finding, wording)
    # The examples show what was counted, which need not be what the owner says.
    shown = finding.examples[:_SHOWN_EXAMPLES] if sentence == finding.sentence else []
    examples: list[HabitExample] = [{"message_id": message_id, "text": text} for message_id, text in shown]
    return {"habit": finding.key, "facet": finding.facet, "sentence": sentence, "examples": examples}

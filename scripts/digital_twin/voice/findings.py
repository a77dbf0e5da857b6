"""What stands out in some of the owner's messages, with the messages that show it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from digital_twin.text import count_words
from digital_twin.voice import favourite_words, greetings, habit_text, habits, likeness, registers, wordlists
from digital_twin.voice.sample import Message
from digital_twin.voice.set_phrases import SetPhrases, Written

_EXAMPLES = 5
_EXAMPLE_CHARS = 240
_FEWEST_CHANCES = 10
_FEWEST_USES = 3
_MOST_HABITS = 10
_WORTH_SAYING = 0.5  # Log-odds.
_TYPICAL_CHANCES = 6
_TYPICAL_WORDS = 150
_ALWAYS_SAID = ("lower_start", "final_stop", "emoji", "exclamations")


class Finding(NamedTuple):
    key: str
    facet: str
    adverb: str
    action: str
    examples: list[tuple[int, str]]  # A message's id, and an exact piece of it.
    quotes_owner: bool = False  # Whether the action itself holds the owner's words.

    @property
    def sentence(self) -> str:
        return f"Y{habit_text.second_person(self.adverb, self.action)[1:]}."


def of(messages: Sequence[Message]) -> list[Finding]:
    """Return what stands out in the messages, the most useful first."""
    kinds = {each.register for each in messages}
    register = kinds.pop() if len(kinds) == 1 else None
    formulas = () if register == registers.COMMIT else _greetings_and_sign_offs(messages)
    return [
        _length(messages),
        *formulas,
        *_habits(messages, register),
        *_vocabulary(messages),
    ]


def _length(messages: Sequence[Message]) -> Finding:
    lengths = {each.id: count_words(each.text) for each in messages}
    low, middle, high = (sorted(lengths.values())[len(lengths) * quarter // 4] for quarter in (1, 2, 3))
    action = f"write about {middle:,} word{'s' * (middle != 1)} at a time"
    if low < high:
        action += f", and half the time {low:,} to {high:,}"
    typical = [each for each in messages if low <= lengths[each.id] <= high]
    return Finding("length", "message_length", "", action, _examples(typical))


def _greetings_and_sign_offs(messages: Sequence[Message]) -> Iterator[Finding]:
    whole = [each for each in messages if each.is_whole]
    mails = {each: Written(each.text, each.people.partition("[")[2]) for each in messages if each.register == "mail"}
    learned = SetPhrases(list(mails.values()))
    parts = {each: learned.parts(written) for each, written in mails.items()}
    openings = {each: its.opening for each, its in parts.items()}
    closings = {each: its.closing for each, its in parts.items()}
    for kind, recurring, read, among, action, verb in (
        ("greetings", openings, greetings.greeting, messages, "open with a greeting", "greet"),
        ("sign_offs", closings, greetings.sign_off, whole, "close with a sign-off", "sign off"),
    ):
        found = {each: formula for each in among if (formula := recurring.get(each) or read(each.text))}
        if len(among) < _FEWEST_CHANCES:
            continue
        share = len(found) / len(among)
        shown = list(found) if share >= 0.25 else [each for each in among if each not in found]
        is_end = kind == "sign_offs"
        yield Finding(kind, "greetings", habit_text.how_often(share), action, _examples(shown, from_end=is_end))
        uses: favourite_words.Uses = {}
        for message, formula in found.items():
            if words := greetings.bare(formula, kind):
                uses.setdefault(words, []).append(message)
        yield from _favourites(f"usual_{kind}", "greetings", f"{verb} with", uses, from_end=is_end)


def _habits(messages: Sequence[Message], register: str | None) -> list[Finding]:
    counted = [habits.count(each.text) for each in messages]
    ranked = []
    for index, (habit, own) in enumerate(zip(habits.CATALOGUE, habits.total(counted))):
        typical = _TYPICAL_CHANCES if habit.misses else _TYPICAL_WORDS
        if own[1] < max(typical, _FEWEST_CHANCES) or (register == "speech" and habit.facet == "punctuation"):
            continue  # A transcript's punctuation is the transcriber's.
        rate = own[0] / own[1]
        adverb, action = habit_text.of_habit(habit, own, register)
        is_absent = adverb in ("almost never", "rarely")
        odds = likeness.log_odds(habit, own, (round(rate * typical), typical))
        # That someone lacks a rare quirk is not worth saying.
        stands_out = odds >= _WORTH_SAYING and (
            rate > habit.generic or habit.generic >= (0.3 if habit.misses else 0.02)
        )
        if habit.key in _ALWAYS_SAID or stands_out:
            tallies = [(each, its[index]) for each, its in zip(messages, counted)]
            shown = [each for each, (hits, chances) in tallies if chances and bool(hits) != is_absent]
            finding = Finding(habit.key, habit.facet, adverb, action, _examples(shown))
            ranked.append((habit.key not in _ALWAYS_SAID[:3], -odds, finding))
    return [finding for *_, finding in sorted(ranked) if finding.examples][:_MOST_HABITS]


def _vocabulary(messages: Sequence[Message]) -> Iterator[Finding]:
    said = set()
    for kind, facet, lead in (("hedges", "hedging", "hedge with"), ("fillers", "fillers", "fill pauses with")):
        uses: favourite_words.Uses = {}
        for each in messages:
            for entry in {found.lower() for found in wordlists.pattern(kind, each.language or None).findall(each.text)}:
                uses.setdefault(entry, []).append(each)
        said |= set(uses)
        yield from _favourites(f"usual_{kind}", facet, lead, uses)
    said |= wordlists.listed("greetings") | wordlists.listed("sign_offs")
    for key, lead, uses in zip(
        ("pet_words", "pet_phrases"), ("keep saying", "return to"), favourite_words.find(messages)
    ):
        yield from _favourites(key, "characteristic_words", lead, {k: v for k, v in uses.items() if k not in said})


def _favourites(
    key: str, facet: str, lead: str, uses: favourite_words.Uses, *, from_end: bool = False
) -> Iterator[Finding]:
    best = sorted((each for each in uses if len(uses[each]) >= _FEWEST_USES), key=lambda each: (-len(uses[each]), each))
    if best := best[:_EXAMPLES]:
        shown = [_examples(uses[entry], around=entry, from_end=from_end) for entry in best]
        in_turn = dict(example for examples in zip_longest(*shown) for example in examples if example)
        action = f"{lead} {', '.join(f'“{entry}”' for entry in best)}"
        yield Finding(key, facet, "", action, list(in_turn.items())[:_EXAMPLES], quotes_owner=True)


def _examples(messages: Sequence[Message], *, around: str = "", from_end: bool = False) -> list[tuple[int, str]]:
    """Those that can be shown whole come first, and those of a word or two last."""
    chosen = sorted(messages, key=lambda each: (len(each.text) > _EXAMPLE_CHARS, len(each.text) < 15))[:_EXAMPLES]
    examples = []
    for each in chosen:
        last_start = max(0, len(each.text) - _EXAMPLE_CHARS)
        start = last_start if from_end else min(last_start, max(0, each.text.lower().find(around.lower()) - 60))
        examples.append((each.id, each.text[start : start + _EXAMPLE_CHARS].strip()))
    return examples

"""What a friend would say of the owner, within a budget: the portrait, how they write, the subjects, then claims."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Sequence
from enum import Enum, auto
from itertools import zip_longest
from typing import TYPE_CHECKING

from digital_twin.persona import digest, pages, portrait
from digital_twin.persona.model import Model, Observation
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import Basis, MessageKind, Origin, Share
from digital_twin.text import clip, size, take_within

if TYPE_CHECKING:
    from digital_twin.persona.last_export import Outline

_SUBJECTS_CHARS = 600
_WRITING_CHARS = 400
_WRITING_LINES = 5
_ENTRY_WIDTH = 200
_MOST_CLAIMS = 300  # More never fit.
_FIRST_HABITS = ("habit_length", "habit_lower_start", "habit_pet_words", "habit_usual_greetings", "habit_emoji")
_ABSENCES = ("Almost never", "Rarely")
_PAST_TENSE = re.compile(
    r"(?:(?!Used to)[A-Z][a-z]+ed|Was(?! born)|Had|Did|Went|Got|Made|Took|Saw|Spent|Ate|Felt|Found|Said|Told"
    r"|Gave|Bought|Thought|Slept|Woke|Sat|Met|Left|Came)\b"
)


class _Tier(Enum):
    TOLD_DIRECTLY = auto()
    LASTING = auto()
    ASIDE = auto()
    EPISODE = auto()


def of(db: sqlite3.Connection, model: Model, audience: Audience, budget: int) -> Outline:
    """Outline a model that holds only what the audience may know."""
    by_subject = pages.by_subject(model.active)
    written = portrait.written(db, model.observations, audience)
    lines = written or portrait.plain(model.observations)
    outline: Outline = {
        "portrait": take_within(budget // 2, map(_portrait_line, lines)),
        "writing": take_within(min(_WRITING_CHARS, budget // 8), _distinctive_habits(model)[:_WRITING_LINES]),
        "subjects": take_within(min(_SUBJECTS_CHARS, budget // 8), by_subject),
        "pages": {},
        "model": {},
    }
    # A plain portrait is made of whole claims, which need not be said twice.
    told = set() if written else {each for line in lines[: len(outline["portrait"])] for each in line.cites}
    ranked = _by_importance(by_subject, cited={each for line in written for each in line.cites})
    _add_claims(outline, ranked[:_MOST_CLAIMS], told, budget - size(outline))
    return outline


def _portrait_line(line: portrait.Line) -> str:
    marks = [f"#{each}" for each in line.cites[:3]] if not line.id else []
    if line.share == Share.SENSITIVE:
        marks.append("sensitive")
    return f"{line.text} ({', '.join(marks)})" if marks else line.text


def _distinctive_habits(model: Model) -> list[str]:
    """Return each habit once, those that the owner vouched for first. That someone lacks a habit says little."""

    def order(habit: Observation) -> tuple[bool, int, int]:
        place = next((at for at, key in enumerate(_FIRST_HABITS) if habit.trait.startswith(key)), len(_FIRST_HABITS))
        return habit.origin == Origin.MEASURED, place, habit.id

    lines: dict[str, str] = {}
    for habit in sorted((each for each in model.active if each.is_habit), key=order):
        if habit.origin != Origin.MEASURED or not habit.value.startswith(_ABSENCES):
            text = clip(habit.value, 120) + (f" [{habit.context}]" if habit.context else "")
            lines.setdefault("_".join(habit.trait.split("_")[:3]) if habit.context else habit.trait, text)
    return list(lines.values())


def _by_importance(by_subject: dict[str, list[Observation]], cited: set[int]) -> list[Observation]:
    """Return the claims tier by tier. Within each, subjects take turns, so none is crowded out."""

    def order(claim: Observation) -> tuple[bool, bool, bool, float]:
        # One day's news can wait, and so can what the portrait tells of already.
        return claim.is_of_one_day, claim.id in cited, claim.basis != Basis.SAID, -claim.confidence

    tiers: dict[_Tier, dict[str, list[Observation]]] = {tier: {} for tier in _Tier}
    for subject, members in by_subject.items():
        for claim in sorted(members, key=order):
            tiers[_tier(claim, cited)].setdefault(subject, []).append(claim)
    return [each for tier in tiers.values() for turn in zip_longest(*tier.values()) for each in turn if each]


def _tier(claim: Observation, cited: set[int]) -> _Tier:
    """A study files every small thing. Most are worth telling only with a prompt that they bear on."""
    if _was_told_directly(claim):
        return _Tier.TOLD_DIRECTLY
    if claim.is_of_one_day or _PAST_TENSE.match(claim.value):
        return _Tier.EPISODE
    is_an_aside = claim.facet == "stances" and claim.share != Share.WORK
    return _Tier.ASIDE if is_an_aside or claim.id in cited else _Tier.LASTING


def _was_told_directly(claim: Observation) -> bool:
    return bool(claim.vouched_on) or any(each.message_kind in MessageKind.LIVE for each in claim.evidence)


def _add_claims(outline: Outline, ranked: Sequence[Observation], told: set[int], room: int) -> None:
    """Put as many claims as fit on the pages. Then, with what room is left, move some to `model` with their quotes."""
    leading = {each.dimension: each for each in reversed(ranked)}
    for claim in sorted(leading.values(), key=ranked.index):
        entry = digest.entry(claim, width=_ENTRY_WIDTH)
        entry.pop("quote", None)
        if (cost := size({claim.dimension: [entry]})) <= room // 3:
            outline["model"][claim.dimension] = [entry]
            room -= cost
    in_model = {entry["id"]: entry for entries in outline["model"].values() for entry in entries}

    for claim in ranked:
        if claim.id in in_model or claim.id in told:
            continue
        line = pages.line(claim)
        room -= size(line) + 1 + (0 if claim.page in outline["pages"] else size(claim.page) + 3)
        if room < 0:
            return
        outline["pages"].setdefault(claim.page, []).append(line)

    for claim in ranked:
        entry = digest.entry(claim, width=_ENTRY_WIDTH)
        room -= size({claim.dimension: [entry]}) - size(in_model.get(claim.id))
        if room < 0:
            return
        if claim.id in in_model:
            in_model[claim.id].update(entry)
        else:
            outline["model"].setdefault(claim.dimension, []).append(entry)

"""What the agent needs before it drafts in the owner's voice, and nothing of another correspondent's."""

from __future__ import annotations

import sqlite3
from typing import Any

from digital_twin.drafting import correspondence, fingerprints
from digital_twin.drafting.correspondence import Correspondence
from digital_twin.errors import TwinError
from digital_twin.persona import model
from digital_twin.recall import words
from digital_twin.recall.relevant import relevant_observations
from digital_twin.sessions import people
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.people import Person
from digital_twin.store.audience import Audience
from digital_twin.store.database import connect, reading
from digital_twin.text import clip, take_within
from digital_twin.voice import greetings, language, registers, voice_check

MAX_CHARS = 50_000
_EXAMPLES, _EXAMPLE_CHARS = 5, 600
_THREAD_MESSAGES = 3
_FACTS = 8
_STYLE_DIMENSIONS = ("communication_style", "vocabulary_language")
_KINDS = ("chat", "mail", "speech", "post", "prose", "sample")


def for_request(
    caller: Caller, request: str, to: str = "", register: str | None = None, before: str | None = None
) -> dict[str, Any]:
    """Nothing private is in it, even after #reveal: a draft is meant to leave the machine."""
    refuse_long(request, to)
    audience = caller.audience.without_private()
    with connect(caller.home) as db, reading(db):
        everyone = people.correspondents(db)
        meant = correspondence.matching(db, everyone, to) if to.strip() else []
        if len(meant) > 1:
            options = [
                {"to": correspondence.EXACTLY + each.name, "messages": each.received + each.sent} for each in meant
            ]
            return {"question": f"Ask the owner which {clip(to, 60)} they mean.", "options": options[:10]}
        person = meant[0] if meant else None
        past = Correspondence(db, person, before)
        register = register or next((registers.of_kind(row["kind"]) for row in past.sent), "mail" if to else "chat")
        manner = _greeting_and_language(past, register)
        shown = {
            "to": person.name if person else to and "nobody whom the twin knows",
            "register": register,
            **manner,
            **_examples(past, register, request, to, audience),
            "examples_note": "Examples show style only. Take no fact from them.",
            "latest_from_them": [_dated(row) for row in past.received[:_THREAD_MESSAGES]],
            **_knowledge(
                correspondence.observations_for_recipient(db, audience, everyone, person), past, request, before
            ),
            "owner_edits": [] if before else _lessons(db, everyone, person),
            "mail_seen_until": past.last_mail_day(),
        }
    return {**shown, "habits": voice_check.habit_sentences(caller.home, register, manner["language"])}


def refuse_long(*texts: str) -> None:
    if max(map(len, texts)) > MAX_CHARS:
        raise TwinError(f"Each text may have {MAX_CHARS:,} characters. Send the part that matters.")


def _greeting_and_language(past: Correspondence, register: str) -> dict[str, str | None]:
    """As last used with that person, in this register if possible."""
    rows = sorted(past.sent, key=lambda row: registers.of_kind(row["kind"]) != register)
    texts = [row["text"] for row in rows[:30]]
    spoken = next(
        filter(None, map(language.detect, [*texts[:3], " ".join(texts), *(row["text"] for row in past.received[:3])])),
        None,
    )
    texts = [text for text in texts if language.detect(text) in (spoken, "")]
    return {
        "language": spoken,
        "greeting": next(filter(None, map(greetings.greeting, texts)), None),
        "form_of_address": next(filter(None, (greetings.form_of_address(text, spoken or "") for text in texts)), None),
        "sign_off": next(filter(None, map(greetings.sign_off, texts)), None),
    }


def _examples(past: Correspondence, register: str, request: str, to: str, audience: Audience) -> dict[str, Any]:
    kinds = [kind for kind in _KINDS if registers.of_kind(kind) == register]
    fitting = past.voiced(kinds, to_them=True) or past.voiced(list(_KINDS), to_them=True)
    anywhere = past.voiced([*kinds, "sample"], to_them=False) if len(fitting) < _EXAMPLES else []
    # Before any import, a sample sent with #mine that greets them by name is the only message to them.
    if to.strip() and not past.sent:
        named = set(words.split(to))
        greeted = [(row, greetings.greeting(row["text"]) or "") for row in anywhere if row["kind"] == "sample"]
        fitting = [row for row, greeting in greeted if named and named <= set(words.split(greeting))]
    # Notes may be about anybody, so they are shown whole only for prose that has no correspondent.
    if not past.sent and not fitting and register == "prose":
        fitting = [
            row for row in anywhere if row["kind"] in (("prose", "post") if audience.reads_messages else ("post",))
        ]
    wanted = words.topic(request)
    chosen = sorted(fitting, key=lambda row: -len(wanted & words.topic(row["text"][:2000])))[:_EXAMPLES]
    shown: dict[str, Any] = {"examples": [_dated(row) for row in chosen]}
    others = [row for row in anywhere if row["id"] not in {each["id"] for each in chosen}]
    if shapes := correspondence.masked(others)[: _EXAMPLES - len(chosen)]:
        shown["examples_to_others_with_content_blanked"] = shapes
    return shown


def _knowledge(
    claims: list[model.Observation], past: Correspondence, request: str, before: str | None
) -> dict[str, Any]:
    known = [each for each in claims if not (before and each.evidence[0].day >= before[:10])]
    rules = sorted((each for each in known if each.origin == "owner"), key=lambda each: -each.id)
    # A claim may hold the affairs of whoever was being written to when it was first made.
    facts = (each for each in relevant_observations(request, known) if past.may_know(each.evidence[-1].message_id))
    styled = sorted((each for each in known if each.dimension in _STYLE_DIMENSIONS), key=model.rank)
    noticed = (each for each in styled if each.origin != "interview" and past.may_know(each.evidence[-1].message_id))
    return {
        "rules": take_within(2000, (each.value for each in rules)),
        "style": take_within(700, (clip(each.value, 140) for each in noticed)),
        "facts": [
            {"claim": clip(each.value, 240), "date": each.evidence[0].day, "confidence": round(each.confidence, 2)}
            | ({"context": each.context} if each.context else {})
            | ({"contested": True} if each.linked("contradicts") else {})
            for _, each in zip(range(_FACTS), facts)
        ],
    }


def _lessons(db: sqlite3.Connection, everyone: list[Person], person: Person | None) -> list[str]:
    lessons = []
    for to, changed in fingerprints.edited(db, 5):
        is_theirs = bool(to) and correspondence.matching(db, everyone, to) == [person]
        lessons += changed["lessons"] + (changed["changes"] if is_theirs else [])
    return take_within(800, dict.fromkeys(lessons))


def _dated(row: sqlite3.Row) -> dict[str, str | None]:
    text = row["text"]
    half = _EXAMPLE_CHARS // 2  # The end is kept, for its sign-off.
    shortened = text if len(text) <= _EXAMPLE_CHARS else f"{text[:half]} […] {text[-half:]}"
    return {"date": row["written_at"] and row["written_at"][:10], "text": shortened}

"""What the agent needs before it drafts in the owner's voice, and nothing of another correspondent's."""

from __future__ import annotations

import re
import sqlite3
from functools import partial
from itertools import islice
from typing import TypedDict

from digital_twin.drafting import bursts, commits, correspondence, examples_to_others, fingerprints, manner
from digital_twin.drafting.bursts import Burst
from digital_twin.drafting.correspondence import Correspondence, PastMessage
from digital_twin.drafting.recipients import Recipient
from digital_twin.drafting.rule_recipient import is_called
from digital_twin.errors import TwinError
from digital_twin.persona import model
from digital_twin.persona.sensitivity import is_sensitive
from digital_twin.recall import words
from digital_twin.recall.relevant import relevant_observations
from digital_twin.rules import conflicts, scopes
from digital_twin.sessions import people
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.people import Person
from digital_twin.store import clock
from digital_twin.store.audience import Audience
from digital_twin.store.database import connect, reading
from digital_twin.store.kinds import MessageKind, Origin
from digital_twin.text import clip, take_within
from digital_twin.voice import registers, voice_check, wordlists

MAX_CHARS = 50_000
_EXAMPLES = 5
_EXAMPLES_WITH_OTHERS = 10
_EXAMPLE_CHARS = 600
_PUBLISHED_CHARS = 2000
_COUNTED = 400
_THREAD_MESSAGES = 3
_GREETING_WORDS = 3
_FACTS = 8
_OPTIONS = 10
_WITHHELD = "What is sensitive or about other people is left out. The owner can tell you, or `twin review ID --share`."
_EXAMPLES_NOTE = (
    "Examples show style only. Take no fact from them. In chat, each line was sent as a message of its own. "
    "Open and close as the counts say: where `none` is the most, use none."
)
_STYLE_DIMENSIONS = ("communication_style", "vocabulary_language")
_KINDS = (
    MessageKind.CHAT,
    MessageKind.MAIL,
    MessageKind.SPEECH,
    MessageKind.POST,
    MessageKind.PROSE,
    MessageKind.SAMPLE,
    MessageKind.COMMIT,
)


class DatedText(TypedDict):
    date: str | None
    text: str


class _Claimed(TypedDict):
    claim: str
    date: str
    confidence: float


class Fact(_Claimed, total=False):
    context: str
    contested: bool


class _Examples(TypedDict):
    examples: list[DatedText]
    examples_to_others_with_content_blanked: list[str]  # whole messages without affairs; only names are blanked


class _Knowledge(TypedDict):
    rules: list[str]
    style: list[str]
    facts: list[Fact]


class _ForRecipient(manner.Manner, _Examples, _Knowledge):
    to: str
    register: str
    examples_note: str
    withheld: str
    latest_from_them: list[DatedText]
    owner_edits: list[str]
    mail_seen_until: str | None


class _Unknown(TypedDict, total=False):
    to_note: str


class DraftContext(_ForRecipient, _Unknown):
    habits: list[str]


class _Namesake(TypedDict, total=False):
    about: str


class RecipientOption(_Namesake):
    to: str
    messages: int


class WhichRecipient(TypedDict):
    question: str
    options: list[RecipientOption]


def for_request(
    caller: Caller, request: str, to: str = "", register: str | None = None, before: str | None = None
) -> DraftContext | WhichRecipient:
    """Return what a draft to that person needs, or a question if the name fits several people or only begins one.

    No private or sensitive claim is in it, even after #reveal: a draft is meant to leave the machine.
    """
    refuse_long(request, to)
    audience = caller.audience.for_draft()
    with connect(caller.home) as db, reading(db):
        everyone = people.correspondents(db)
        meant = correspondence.meant(db, everyone, to) if to.strip() else []
        if question := _question(db, everyone, to, meant):
            return question
        person = meant[0] if meant else None
        others = correspondence.names_of_others(db, person)
        past = Correspondence(db, person, before)
        register = register or _usual_register(past, to)
        claims = model.load(db, clock.today()).active
        known = correspondence.observations_for_recipient(claims, audience, others)
        known = scopes.in_force(known, audience.places, register, partial(is_called, db, everyone, person, to))
        anywhere = bursts.of(past.voiced([*_kinds(register), MessageKind.SAMPLE], to_them=False))
        counted = [each for each in anywhere if each.first.kind in _kinds(register)][:_COUNTED]
        formulas = manner.Formulas(counted, others, owner=" ".join(people.owner_aliases(db)))
        examples = _examples(past, anywhere, register, request, to, audience)
        to_others = []
        if len(examples) < _EXAMPLES and audience.reads_messages:
            unshown = _for_other_readers(anywhere, past, claims, audience)
            to_others = examples_to_others.choose(
                unshown, formulas, others, request, _EXAMPLES_WITH_OTHERS - len(examples)
            )
        context: _ForRecipient = {
            "to": _recipient_name(person, to),
            "register": register,
            **manner.for_recipient(past, register, formulas),
            "examples": examples,
            "examples_to_others_with_content_blanked": to_others,
            "examples_note": _EXAMPLES_NOTE,
            "withheld": f"{_WITHHELD} {audience.withheld_note}".strip(),
            "latest_from_them": [_dated(row, row.text) for row in past.received[:_THREAD_MESSAGES]],
            **_knowledge(known, past, request, before),
            "owner_edits": [] if before else _lessons(db, everyone, person),
            "mail_seen_until": past.last_mail_day(),
        }
    habits = voice_check.habit_sentences(caller.home, register, context["language"])
    if register == registers.COMMIT and not to.strip():
        found = commits.for_draft(caller, request, before)
        context["examples"], context["examples_to_others_with_content_blanked"] = [*found.examples], []
        context["examples_note"] = " ".join(["Examples show style only.", *found.conventions, found.note]).strip()
        if found.conventions:  # Habits that are counted as in prose take prefixes and file names for a manner.
            habits = []
    unknown: _Unknown = {}
    if everyone and to.strip() and not person:
        unknown["to_note"] = "Ask the owner whether this is someone new, or known under another name."
    return {**context, **unknown, "habits": [habit for habit in habits if not others.are_in(habit)]}


def refuse_long(*texts: str) -> None:
    if max(map(len, texts)) > MAX_CHARS:
        raise TwinError(f"Each text may have {MAX_CHARS:,} characters. Send the part that matters.")


def _question(db: sqlite3.Connection, everyone: list[Person], to: str, meant: list[Recipient]) -> WhichRecipient | None:
    name = clip(to, 60)
    if len(meant) > 1:
        return {"question": f"Ask the owner which {name} they mean.", "options": _options(meant)}
    if meant or to.startswith(correspondence.EXACTLY):
        return None
    near = [
        Recipient(each.name, each.labels, each.received + each.sent)
        for each in correspondence.matching(db, everyone, to)
    ]
    if not near:
        return None
    question = f"Nobody is called {name}. Ask the owner whom they mean. For someone new, give ={name}."
    return {"question": question, "options": _options(near)}


def _options(recipients: list[Recipient]) -> list[RecipientOption]:
    options = []
    for each in recipients[:_OPTIONS]:
        option: RecipientOption = {"to": correspondence.EXACTLY + each.name, "messages": each.messages}
        if each.about:
            option["about"] = each.about
        options.append(option)
    return options


def _recipient_name(person: Recipient | None, to: str) -> str:
    if person:
        return person.name
    return "nobody whom the twin knows" if to else ""


def _usual_register(past: Correspondence, to: str) -> str:
    if past.sent:
        return registers.of_kind(past.sent[0].kind)
    return "mail" if to else "chat"


def _kinds(register: str) -> list[str]:
    return [kind for kind in _KINDS if registers.of_kind(kind) == register]


def _examples(
    past: Correspondence, anywhere: list[Burst], register: str, request: str, to: str, audience: Audience
) -> list[DatedText]:
    fitting = bursts.of(past.voiced(_kinds(register), to_them=True) or past.voiced(list(_KINDS), to_them=True))
    # Before any import, a sample sent with #mine that greets them by name is the only message to them.
    if to.strip() and not past.sent:
        fitting = [each for each in anywhere if each.first.kind == MessageKind.SAMPLE and _greets(each.text, to)]
    # Notes may be about anybody, so they are shown whole only for prose that has no correspondent.
    if not past.sent and not fitting and register == "prose":
        may_read_notes = audience.reads_messages and not to.strip()
        readable = (MessageKind.PROSE, MessageKind.POST) if may_read_notes else (MessageKind.POST,)
        fitting = [each for each in anywhere if each.first.kind in readable]
    if fitting or past.sent:
        return [_dated(each.first, each.text) for each in _nearest(fitting, request)[:_EXAMPLES]]
    published = _nearest(bursts.of(past.published(_kinds(register))), request)
    whole_first = sorted(published, key=lambda each: len(each.text) > _PUBLISHED_CHARS)
    harmless = (each for each in whole_first if not is_sensitive(each.text))
    return [_dated(each.first, each.text, _PUBLISHED_CHARS) for each in islice(harmless, _EXAMPLES)]


def _nearest(fitting: list[Burst], request: str) -> list[Burst]:
    """Return each text once, the nearest in topic first."""
    wanted = words.topic(request)
    latest = {each.text: each for each in reversed(fitting[:_COUNTED])}
    distinct = [each for each in fitting[:_COUNTED] if latest[each.text] is each]
    return sorted(distinct, key=lambda each: -len(words.shared(each.text[:2000], wanted)))


def _for_other_readers(
    anywhere: list[Burst], past: Correspondence, claims: list[model.Observation], audience: Audience
) -> list[Burst]:
    """Return what was said to others, but for the receipts of claims that a draft may not know."""
    left_out = {row.id for row in past.sent}
    left_out.update(each.message_id for claim in claims if not audience.allows_claim(claim) for each in claim.evidence)
    addressed = (
        each for each in anywhere if each.first.kind in (MessageKind.MAIL, MessageKind.CHAT, MessageKind.SPEECH)
    )
    return [each for each in addressed if left_out.isdisjoint(row.id for row in each.messages)]


def _greets(text: str, name: str) -> bool:
    """Return whether the text's first few words address that name. "Dear" and "Mr" are nobody's name."""
    titles = wordlists.listed("titles")
    first = [word for word in words.split(re.split(r"[,!:\n]", text.strip()[:80])[0]) if word not in titles]
    named = [word for word in words.split(name.removeprefix(correspondence.EXACTLY)) if word not in titles]
    return bool(named) and len(first) <= len(named) + _GREETING_WORDS and set(named) <= set(first[1:] or first)


def _knowledge(claims: list[model.Observation], past: Correspondence, request: str, before: str | None) -> _Knowledge:
    known = [each for each in claims if not (before and each.evidence[0].day >= before[:10])]
    rules = sorted((each for each in known if each.origin == Origin.OWNER), key=lambda each: -each.id)
    # A claim may hold the affairs of whoever was being written to when it was first made.
    facts = (each for each in relevant_observations(request, known) if past.may_know(each))
    styled = sorted((each for each in known if each.dimension in _STYLE_DIMENSIONS), key=model.rank)
    noticed = (each for each in styled if each.origin != Origin.INTERVIEW and past.may_know(each))
    return {
        "rules": take_within(2000, conflicts.listed(rules).values()),
        "style": take_within(700, (clip(each.value, 140) for each in noticed)),
        "facts": [_fact(each) for each in islice(facts, _FACTS)],
    }


def _fact(claim: model.Observation) -> Fact:
    fact: Fact = {
        "claim": clip(claim.value, 240),
        "date": claim.evidence[0].day,
        "confidence": round(claim.confidence, 2),
    }
    if claim.context:
        fact["context"] = claim.context
    if claim.linked("contradicts"):
        fact["contested"] = True
    return fact


def _lessons(db: sqlite3.Connection, everyone: list[Person], person: Recipient | None) -> list[str]:
    lessons = []
    for to, changed in fingerprints.edited(db, 5):
        is_theirs = bool(to) and correspondence.meant(db, everyone, to) == [person]
        lessons += changed.lessons
        if is_theirs:
            lessons += changed.changes
    return take_within(800, dict.fromkeys(lessons))


def _dated(row: PastMessage, text: str, most: int = _EXAMPLE_CHARS) -> DatedText:
    half = most // 2  # The end is kept, for its sign-off.
    shortened = text if len(text) <= most else f"{text[:half]} […] {text[-half:]}"
    return {"date": row.written_at and row.written_at[:10], "text": shortened}

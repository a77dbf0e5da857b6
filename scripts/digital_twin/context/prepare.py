"""Everything that an agent needs to begin one request, within a budget."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from contextlib import suppress
from typing import TypedDict, TypeVar

from digital_twin.context import for_prompt, precedents
from digital_twin.errors import TwinError
from digital_twin.knowledge import knowledge_base
from digital_twin.knowledge.save import EarlierOutput
from digital_twin.persona import claims, digest, identity_file, model
from digital_twin.recall import index
from digital_twin.rules import conflicts, scopes
from digital_twin.sessions.caller import Caller
from digital_twin.store import clock
from digital_twin.store.database import connect, reading
from digital_twin.tasks import instruction_files, lessons, occasions, skills
from digital_twin.tasks.lessons import Card
from digital_twin.text import size, take_within

DEFAULT_BUDGET = 8000
LEAST_BUDGET = 2000
MOST_BUDGET = 40_000
_MAX_REQUEST_CHARS = 20_000
_HITS = 5
_WRITING_FOR_PEOPLE = ("reply", "content-creation", "resume-tailoring")
_WRITING_ON: dict[str | None, str] = {occasions.COMMIT: "commit", occasions.REVIEW: scopes.CODE}
_CLOSING_CHARS = 60  # for `left_out`, and the punctuation around a part

_Item = TypeVar("_Item")


class ChosenSkill(TypedDict, total=False):
    """It has a name, and the instructions or the path of their file."""

    name: str
    instructions: str
    too_long_so_read: str


class Page(TypedDict):
    subject: str
    claims: list[str]


class Prepared(precedents.Precedents, total=False):
    """`skill` and `left_out` are always there. A part with nothing in it is not."""

    skill: ChosenSkill | None
    note: str
    skills: list[str]
    other_skills: list[str]
    rules: list[str]
    identity: list[str]
    lessons: list[str]
    task_cards: list[Card]
    memory: list[digest.Entry]
    earlier_outputs: list[EarlierOutput]
    knowledge: list[knowledge_base.KnowledgeHit]
    owner_wrote: list[for_prompt.OwnWords]
    others_wrote: list[for_prompt.OthersWords]
    pages: list[Page]
    left_out: int


def prepare(caller: Caller, request: str, skill: str | None = None, budget: int = DEFAULT_BUDGET) -> Prepared:
    """Gather what a request needs, in order of importance. `left_out` counts what did not fit."""
    if not 0 < len(request.strip()) <= _MAX_REQUEST_CHARS:
        raise TwinError(f"Say what is to be done, in up to {_MAX_REQUEST_CHARS:,} characters.")
    if not LEAST_BUDGET <= budget <= MOST_BUDGET:
        raise TwinError(f"The budget is {LEAST_BUDGET:,} to {MOST_BUDGET:,} characters.")
    prepared = _routed(caller, request, skill, budget)
    chosen = prepared["skill"]
    name = chosen["name"] if chosen else None
    occasion = skills.occasion_for(name, request)
    writing = scopes.LETTER if name in _WRITING_FOR_PEOPLE else _WRITING_ON.get(occasion, "")
    outputs = knowledge_base.earlier_outputs(caller.home, request, 3)
    passages: list[knowledge_base.KnowledgeHit] = []
    with suppress(TwinError):  # Without search, the rest is still worth having.
        passages = knowledge_base.search(caller.home, request, _HITS)
        index.catch_up(caller.home)
    with connect(caller.home) as db:
        audience = caller.audience.in_session(caller.session_id(db))
        gathering = for_prompt.Gathering(caller.home, db, audience, budget=budget // 2)
        context = gathering.context(request)
        best = list(dict.fromkeys(each.claim.id for each in gathering.matches if not each.claim.is_rule))[:_HITS]
        earlier: precedents.Precedents = {}
        with reading(db):
            if occasion:
                earlier = precedents.gather(db, audience, occasion, request, caller.folder)
                context = {}  # Whatever else shares a word with a diff is noise beside these.
            stated = scopes.in_force(claims.rules(db, audience), audience.places, writing)
            memory = [digest.entry(each, width=200) for each in model.some(db, clock.today(), audience, best)]
            learned = lessons.lessons_for(db, request, name)
            cards = lessons.cards_for(db, request)
    rules = [*conflicts.listed(stated).values(), *instruction_files.rules(caller.home)]
    identity = identity_file.read(caller.home)
    own_words, others_words = context.get("owner_wrote", []), context.get("others_wrote", [])
    pages: list[Page] = [{"subject": page, "claims": lines} for page, lines in context.get("pages", {}).items()]

    # The owner's own words may take all the room. What was only found shares the rest.
    room = _Room(budget, prepared, sharing=[cards, memory, outputs, passages, own_words, others_words, pages])
    if kept_rules := room.take("rules", rules):
        prepared["rules"] = kept_rules
    if identity and room.take("identity", [identity]):
        prepared["identity"] = [identity]
    if kept_lessons := room.take("lessons", learned):
        prepared["lessons"] = kept_lessons
    _add_precedents(prepared, earlier, room)
    if kept_cards := room.take_share("task_cards", cards):
        prepared["task_cards"] = kept_cards
    if kept_memory := room.take_share("memory", memory):
        prepared["memory"] = kept_memory
    if kept_outputs := room.take_share("earlier_outputs", outputs):
        prepared["earlier_outputs"] = kept_outputs
    if kept_passages := room.take_share("knowledge", passages):
        prepared["knowledge"] = kept_passages
    if kept_words := room.take_share("owner_wrote", own_words):
        prepared["owner_wrote"] = kept_words
    if kept_others := room.take_share("others_wrote", others_words):
        prepared["others_wrote"] = kept_others
    if kept_pages := room.take_share("pages", pages):
        prepared["pages"] = kept_pages
    prepared["left_out"] = room.left_out
    return prepared


class _Room:
    """What is left of a budget while a reply is filled."""

    def __init__(self, budget: int, reply: Prepared, sharing: Sequence[Sized]) -> None:
        self._budget = budget
        self._reply = reply
        self._shares = sum(len(part) > 0 for part in sharing)
        self.left_out = 0

    def take(self, name: str, items: Sequence[_Item], shares: int = 1) -> list[_Item]:
        """Return the leading items that fit under this name."""
        left = self._budget - _CLOSING_CHARS - size(self._reply) - len(name)
        kept = take_within(left // shares, items)
        self.left_out += len(items) - len(kept)
        return kept

    def take_share(self, name: str, items: Sequence[_Item]) -> list[_Item]:
        """Return the leading items that fit, leaving as much for each sharing part still to come."""
        if not items:
            return []
        kept = self.take(name, items, self._shares)
        self._shares -= 1
        return kept


def _add_precedents(prepared: Prepared, earlier: precedents.Precedents, room: _Room) -> None:
    """Add the notes, and then the lists. A list leaves half of the room if another follows it."""
    parts = {name: part for name, part in earlier.items() if part}
    lists = [name for name, part in parts.items() if isinstance(part, list)]
    for name, part in parts.items():
        if isinstance(part, list):
            kept: object = room.take(name, part, shares=1 if name == lists[-1] else 2)
        else:
            kept = room.take(name, [part]) and part
        if kept:
            prepared[name] = kept  # type: ignore[literal-required]  # Prepared has every key of Precedents.


def _routed(caller: Caller, request: str, named: str | None, budget: int) -> Prepared:
    available = skills.available(caller.home)
    names = take_within(600, (each.name for each in available))
    if named:
        skill = next((each for each in available if each.name == named), None)
    else:
        skill = skills.route(available, request)
    if skill is None:
        cause = f"There is no skill {named[:60]!r}." if named else "No skill fits this request."
        return {"skill": None, "note": f"{cause} Work from what follows, or name one as `skill`.", "skills": names}
    shown: ChosenSkill = {"name": skill.name, "instructions": skill.body}
    if size(shown) > budget * 2 // 3:
        shown = {"name": skill.name, "too_long_so_read": skill.path}
    return {"skill": shown, "other_skills": [name for name in names if name != skill.name]}

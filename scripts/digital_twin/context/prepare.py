"""Everything that an agent needs to begin one request, within a budget."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.knowledge import knowledge_base
from digital_twin.persona import digest, identity_file, model
from digital_twin.recall import search
from digital_twin.recall.excerpts import excerpt
from digital_twin.recall.filters import Filters
from digital_twin.recall.relevant import relevant_observations
from digital_twin.sessions.caller import Caller
from digital_twin.store import clock
from digital_twin.store.database import connect, reading
from digital_twin.tasks import instruction_files, skills
from digital_twin.tasks import lessons as standing
from digital_twin.text import size, take_within

DEFAULT_BUDGET, LEAST_BUDGET, MOST_BUDGET = 8000, 2000, 40_000
_MAX_REQUEST_CHARS = 20_000
_HITS = 5


def prepare(caller: Caller, request: str, skill: str | None = None, budget: int = DEFAULT_BUDGET) -> dict[str, Any]:
    """Its parts are filled in order of importance, and `left_out` counts what did not fit."""
    if not 0 < len(request.strip()) <= _MAX_REQUEST_CHARS:
        raise TwinError(f"Say what is to be done, in up to {_MAX_REQUEST_CHARS:,} characters.")
    if not LEAST_BUDGET <= budget <= MOST_BUDGET:
        raise TwinError(f"The budget is {LEAST_BUDGET:,} to {MOST_BUDGET:,} characters.")
    prepared = _routed(caller, request, skill, budget)
    with connect(caller.home) as db, reading(db):
        known = model.load(db, clock.today(), caller.audience)
        chosen = prepared["skill"] and prepared["skill"]["name"]
        lessons, cards = standing.lessons_for(db, request, chosen), standing.cards_for(db, request)
    parts: dict[str, list[Any]] = {
        "rules": [*(rule.value for rule in digest.rules(known)), *instruction_files.rules(caller.home)],
        "identity": list(filter(None, [identity_file.read(caller.home)])),
        "lessons": lessons,
        "task_cards": cards,
        **_found(caller, request, known),
    }
    left_out = 0
    for place, (name, items) in enumerate(parts.items()):
        room = budget - 60 - size(prepared) - len(name)
        waiting = sum(map(bool, list(parts.values())[place:]))
        # The owner's own words may take all the room. What was only found shares the rest.
        kept = take_within(room if name in ("rules", "identity", "lessons") else room // max(waiting, 1), items)
        left_out += len(items) - len(kept)
        prepared.update({name: kept} if kept else {})
    return {**prepared, "left_out": left_out}


def _routed(caller: Caller, request: str, named: str | None, budget: int) -> dict[str, Any]:
    available = skills.available(caller.home)
    names = take_within(600, (each.name for each in available))
    skill = (
        next((each for each in available if each.name == named), None) if named else skills.route(available, request)
    )
    if skill is None:
        cause = f"There is no skill {named[:60]!r}." if named else "No skill fits this request."
        return {"skill": None, "note": f"{cause} Work from what follows, or name one as `skill`.", "skills": names}
    shown = {"name": skill.name, "instructions": skill.body}
    if size(shown) > budget * 2 // 3:
        shown = {"name": skill.name, "too_long_so_read": skill.path}
    return {"skill": shown, "other_skills": [name for name in names if name != skill.name]}


def _found(caller: Caller, request: str, known: model.Model) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {
        "memory": [digest.entry(each, width=200) for each in relevant_observations(request, known.active)[:_HITS]],
        "earlier_outputs": knowledge_base.earlier_outputs(caller.home, request, 3),
    }
    with suppress(TwinError):  # Without search, the rest is still worth having.
        found["knowledge"] = knowledge_base.search(caller.home, request, _HITS)
        if caller.audience.reads_messages:
            with connect(caller.home) as db:
                hits = search.search(db, request, 3, Filters(own=True, audience=caller.audience))
            found["owner_wrote"] = [
                {"on": (hit["time"] or "")[:10], "text": excerpt(hit["text"], request, 240)}
                for hit in hits
                if request.strip() not in hit["text"]
            ]
    return found

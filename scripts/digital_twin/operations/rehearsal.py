"""The twin answers a situation, invented or real, and the owner rates or rewrites that answer."""

from __future__ import annotations

from typing import Any

from digital_twin.clone import drafts, rehearsals
from digital_twin.errors import TwinError
from digital_twin.operations import drafting
from digital_twin.operations.caller import Caller
from digital_twin.persona import gaps
from digital_twin.persona.observations import Belief
from digital_twin.sessions import state
from digital_twin.sessions.record import storable
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.text import clip

MAX_CHARS = 4000


def for_agent(caller: Caller, situation: str = "", draft: str = "") -> dict[str, Any]:
    """With no arguments it begins a replay, which a `draft` alone then completes."""
    caller.require_recorded()
    if caller.key is None:
        raise TwinError(
            "A rehearsal needs the twin's hooks, which take the owner's verdict. Run it in the twin's home."
        )
    if max(len(situation), len(draft)) > MAX_CHARS:
        raise TwinError(f"A situation or a draft has up to {MAX_CHARS:,} characters.")
    if situation and not draft:
        raise TwinError("Send the draft together with the situation.")
    if not draft:
        return _begin_replay(caller, caller.key)
    if not situation and not caller.state.withholding:
        raise TwinError("Send the situation too, or call this without arguments to replay a real message.")
    with connect(caller.home) as db, writing(db):
        trial_id = caller.state.withholding or rehearsals.begin(
            db, caller.session_id(db), storable(situation), None, private=caller.writes_private
        )
        rehearsals.seal(db, trial_id, storable(draft))
        drafts.save(db, caller.session_id(db), storable(draft), None, private=caller.writes_private)
    with state.Editing(caller.home, caller.key) as session:
        session.withholding, session.rehearsal, session.drafted = 0, trial_id, True
    return {"sealed": True, "note": "End your turn now. The twin shows the owner your reply and takes their verdict."}


def sealed(home: Home, trial_id: int) -> dict[str, Any] | None:
    with connect(home, wait=2) as db:
        row = rehearsals.find(db, trial_id)
    return None if row is None else {"situation": row["question"], "twin": row["prediction"], "you": row["real_answer"]}


def judge(home: Home, trial_id: int, rating: int | None) -> bool:
    """Without a rating, the owner rewrote it. A miss becomes a gap for the next interview."""
    with connect(home, wait=2) as db, writing(db):
        row = rehearsals.find(db, trial_id)
        if row is None or not rehearsals.judge(db, trial_id, rating):
            return False
        if rating is None or rating <= rehearsals.MISS_RATING:
            doubt = f"How you answer something like: {clip(row['question'], 140)}"
            missed = Belief("directness", row["item"], doubt, "general", private=bool(row["private"]))
            gaps.open_doubt(db, f"miss_{trial_id}", missed, None, None)
    return True


def _begin_replay(caller: Caller, key: str) -> dict[str, Any]:
    with connect(caller.home) as db:
        pair = rehearsals.pick_answered(db)
        if pair is None:
            raise TwinError(
                "There is no answered message left to replay. Invent a situation, and send it with a draft."
            )
        received, answer = pair
        situation = f"{received['speaker']}: {received['text'][:MAX_CHARS]}"
        known = drafting.bundle(
            caller,
            received["text"][:MAX_CHARS],
            to=received["speaker"],
            register=answer["kind"],
            before=answer["written_at"],
        )
        with writing(db):
            trial_id = rehearsals.begin(db, caller.session_id(db), situation, answer["id"], private=False)
    with state.Editing(caller.home, key) as session:
        session.withholding = trial_id
    note = "The owner's answer and all after it are withheld, so other tools are held until you send `draft` here."
    return {"received": situation, "on": answer["written_at"][:10], "known_then": known, "note": note}

"""The owner's verdicts on a line of the portrait. It has no evidence of its own, only the claims that it cites."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.context import about
from digital_twin.errors import TwinError
from digital_twin.learning.portrait_writing import MAX_LINE_CHARS
from digital_twin.persona import claims, observations, portrait
from digital_twin.persona.observations import ObservationFields, comparable
from digital_twin.store import meta
from digital_twin.store.audience import OWNER, Audience
from digital_twin.store.kinds import Origin, PortraitStatus, Share

STATUSES = (PortraitStatus.LINE, PortraitStatus.STRUCK)


class LineExplanation(TypedDict):
    id: int
    value: str
    status: str
    share: str
    by_owner: bool
    rests_on: list[about.Entry]


def explain(db: sqlite3.Connection, line_id: int, audience: Audience) -> LineExplanation:
    if observations.status_of(db, line_id) == PortraitStatus.STRUCK:
        raise TwinError(f"You struck line {line_id} from your portrait. `twin review {line_id} --restore` undoes that.")
    known = claims.read(db, audience, _cited(db, line_id))
    line = _shown(db, line_id, audience)
    if line is None:
        raise TwinError(f"Line {line_id} of your portrait needs --private, or rests on a claim that no longer stands.")
    return {
        "id": line.id,
        "value": line.text,
        "status": PortraitStatus.LINE,
        "share": line.share,
        "by_owner": line.by_owner,
        "rests_on": [about.entry(known[each]) for each in line.cites],
    }


def judge(db: sqlite3.Connection, line_id: int, action: str, value: str) -> str:
    """Carry out the verdict, and return what came of it."""
    if action == "seen":
        return "Marked as seen."
    if action == "reject":
        _set(db, line_id, "status", PortraitStatus.STRUCK)
        return f"Struck from your portrait. The claims behind it stay. `twin review {line_id} --restore` undoes this."
    if action == "restore" and observations.status_of(db, line_id) != PortraitStatus.STRUCK:
        raise TwinError(f"Line {line_id} of your portrait is not struck. `twin audit` lists what you rejected.")
    # From here on it is the owner's, or the next portrait would undo what they decided.
    _set(db, line_id, "origin", Origin.REVIEWED)
    if action in ("private", "public"):
        _set(db, line_id, "private", action == "private")
        return f"The line is {'now' if action == 'private' else 'no longer'} private. Its claims are as before."
    if action == "share":
        return _share(db, line_id, value)
    _set(db, line_id, "status", PortraitStatus.LINE)
    if action == "edit":
        _reword(db, line_id, value)
    done = {"edit": "Edited.", "confirm": "Confirmed.", "restore": "Restored."}[action]
    if _shown(db, line_id, OWNER) is None:
        return f"{done} It is not shown, since a claim that it rests on no longer stands."
    return f"{done} Later portraits keep this line, for as long as the claims behind it stand."


def _share(db: sqlite3.Connection, line_id: int, share: str) -> str:
    cited = _cited(db, line_id)
    stricter = Share.LEVELS[Share.LEVELS.index(share) + 1 :]
    known = claims.read(db, OWNER, cited)
    if holding := [f"#{each}" for each in cited if each in known and known[each].share in stricter]:
        raise TwinError(f"A line is no more open than the claims behind it. First lower {', '.join(holding)}.")
    _set(db, line_id, "owner_share", share)
    return f"The line is now {share}."


def _reword(db: sqlite3.Connection, line_id: int, value: str) -> None:
    """Keep the old wording as a struck line, so that the agent cannot put it back beside the new one."""
    if len(value) > MAX_LINE_CHARS:
        raise TwinError(f"A line of the portrait has up to {MAX_LINE_CHARS} characters; this has {len(value):,}.")
    old = ObservationFields.from_row(db.execute("SELECT * FROM observations WHERE id = ?", (line_id,)).fetchone())
    _set(db, line_id, "value", value)
    for struck_id, text in db.execute("SELECT id, value FROM observations WHERE status = 'struck'").fetchall():
        if comparable(text) == comparable(value):
            db.execute("DELETE FROM observations WHERE id = ?", (struck_id,))
    if comparable(old.value) != comparable(value):
        old_id = meta.new_id(db, "observations")
        observations.insert(db, old_id, old._replace(trait=f"line_{old_id}"), status=PortraitStatus.STRUCK)
        db.execute("INSERT INTO links SELECT ?, to_id, kind FROM links WHERE from_id = ?", (old_id, line_id))


def _shown(db: sqlite3.Connection, line_id: int, audience: Audience) -> portrait.Line | None:
    known = claims.read(db, audience, _cited(db, line_id))
    return next((line for line in portrait.written(db, known, audience) if line.id == line_id), None)


def _cited(db: sqlite3.Connection, line_id: int) -> list[int]:
    return [each for (each,) in db.execute("SELECT to_id FROM links WHERE from_id = ? ORDER BY 1", (line_id,))]


def _set(db: sqlite3.Connection, line_id: int, column: str, value: object) -> None:
    db.execute(f"UPDATE observations SET {column} = ? WHERE id = ?", (value, line_id))

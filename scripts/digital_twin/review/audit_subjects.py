"""Name what an entry of the audit trail is about. The trail holds only ids, so what was forgotten has no name."""

from __future__ import annotations

import os
import re
import sqlite3
from typing import TYPE_CHECKING, TypedDict

from digital_twin.persona import claims
from digital_twin.sessions import session_table
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import PortraitStatus, TaskKind, TaskStatus
from digital_twin.tasks import approval_text, suggestions, task_table
from digital_twin.text import clip, counted

_NAME_CHARS = 120
_TASK_KINDS = (TaskKind.GOAL, TaskKind.STEP, TaskKind.GATE, TaskKind.CALL, TaskKind.OFFER, *suggestions.FORMS)
_LISTED_KINDS = (TaskKind.RECURRENCE, TaskKind.CARD, TaskKind.LESSON, TaskKind.TEMPLATE)
_ON_A_SOURCE = ("voice on", "voice off", "public on", "public off", "mend")
_ON_A_SESSION = ("impersonate", "reveal", "disclosure")
_ON_AN_ITEM_OF_TODAY = ("dismiss", "bring back")
_ID = "([0-9]{1,18})"


class _Name(TypedDict):
    name: str


class Named(_Name, total=False):
    view: str  # of the page, if one shows it
    query: dict[str, object]


if TYPE_CHECKING:
    from digital_twin.store.audit import AuditEntry

    class NamedEntry(AuditEntry):
        about: list[Named]


def name(db: sqlite3.Connection, entry: AuditEntry) -> NamedEntry:
    return {**entry, "about": _about(db, entry["action"], entry["subject"])}


def _about(db: sqlite3.Connection, action: str, subject: str) -> list[Named]:
    if match := re.fullmatch(f"observation {_ID}(?: into {_ID})?", subject):
        return [_observation(db, int(each)) for each in match.groups() if each]
    if match := re.fullmatch(f"message {_ID}", subject):
        return [_message(db, int(match[1]))]
    if match := re.fullmatch(f"({'|'.join(_TASK_KINDS)}) {_ID}", subject):
        return [_task(db, match[1], int(match[2]))]
    if action in _ON_A_SOURCE and re.fullmatch(_ID, subject):
        return [_source(db, int(subject))]
    if action.startswith(_ON_A_SESSION):
        return [_session(db, subject)]
    if action in _ON_AN_ITEM_OF_TODAY:
        return [{"name": "an item of today’s list"}]
    if action == "forget":
        return [{"name": _forgotten(subject)}]
    return [{"name": subject}]


def _forgotten(subject: str) -> str:
    if subject == "lifted":
        return "nothing: what was forgotten may be learned again"
    match = re.fullmatch(rf"(\w+): {_ID} messages", subject)
    if match is None:
        return subject
    kind, count = match[1], int(match[2])
    named = "an observation" if kind == "observation" else f"a {kind}"
    return named if count == 0 or (kind, count) == ("message", 1) else f"{named}, with {counted(count, 'message')}"


def _observation(db: sqlite3.Connection, observation_id: int) -> Named:
    row = db.execute("SELECT value, status FROM observations WHERE id = ?", (observation_id,)).fetchone()
    if row is None:
        return {"name": "an observation that is gone"}
    if row["status"] in (PortraitStatus.LINE, PortraitStatus.STRUCK):
        return {"name": "a line of your portrait", "view": "overview", "query": {}}
    is_open = claims.read_rows(db, PUBLIC, claims.Claim, f"id = {observation_id}", few=True)
    value = clip(row["value"], _NAME_CHARS) if is_open else "a private observation"
    if row["status"] == "rejected":
        return {"name": value, "view": "observations", "query": {"view": "rejected"}}
    return {"name": value, "view": "observation", "query": {"id": observation_id}}


def _message(db: sqlite3.Connection, message_id: int) -> Named:
    row = db.execute(
        "SELECT s.name FROM messages AS m JOIN sessions AS s ON s.id = m.session_id WHERE m.id = ?", (message_id,)
    ).fetchone()
    if row is None:
        return {"name": "a message that is gone"}
    return {"name": "a message", "view": "session", "query": {"name": row["name"], "at": message_id}}


def _task(db: sqlite3.Connection, kind: str, task_id: int) -> Named:
    for row in task_table.find(db, id=task_id):
        named: Named = {"name": approval_text.label_without_ids(db, row)}
        if row.kind in (TaskKind.STEP, TaskKind.GATE):
            named["name"] += f": {clip(row.body, _NAME_CHARS)}"
        if row.status == TaskStatus.WAITING:
            return {**named, "view": "inbox", "query": {}}
        while row.parent_id:
            row = task_table.get(db, row.parent_id)
        is_goal = row.kind == TaskKind.GOAL and row.status != TaskStatus.DROPPED
        if is_goal or (row.kind in _LISTED_KINDS and row.status == TaskStatus.APPROVED):
            return {**named, "view": "tasks", "query": {"at": row.id}}
        return named
    return {"name": "a rule that your agent offered" if kind == TaskKind.OFFER else "a task that is gone"}


def _source(db: sqlite3.Connection, source_id: int) -> Named:
    row = db.execute("SELECT path FROM sources WHERE id = ?", (source_id,)).fetchone()
    if row is None:
        return {"name": "a source that is gone"}
    return {"name": os.path.basename(row["path"]), "view": "sources", "query": {"at": source_id}}


def _session(db: sqlite3.Connection, key: str) -> Named:
    row = session_table.find(db, key)
    if row is None:
        return {"name": "a session of which nothing is stored"}
    return {"name": f"session {row['name']}", "view": "session", "query": {"name": row["name"]}}

"""What the agent may only propose: drafts, gated steps and held calls. Only the owner's interfaces call `decide`."""

from __future__ import annotations

import json
import os
import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from digital_twin.errors import TwinError
from digital_twin.operations.caller import Caller
from digital_twin.recall import words
from digital_twin.sessions.record import storable
from digital_twin.store import audit, files
from digital_twin.store.database import connect, writing
from digital_twin.store.forgotten import Ledger
from digital_twin.store.home import Home
from digital_twin.store.sweep import strings_in
from digital_twin.text import clip
from digital_twin.work import agent_texts, gates, held, suggestions, task_rows
from digital_twin.work.suggestions import FORMS as FORMS
from digital_twin.work.task_rows import APPROVED, REJECTED, USED, VOID, WAITING, WITHDRAWN

_NOT_KEPT = (
    "(Its text was not stored, since the exchange was private or off the record. It was shown when it was held.)"
)
_MAX_NOTICE_CHARS = 9000
_GATE_WAIT_SECONDS = 3.0  # A hook that the client times out would not hold the call.
_TOOL_ENTRY = re.compile(r"[A-Za-z0-9_.*-]{1,200}")
_CLOSED = {
    VOID: "is void, because it was changed or dropped afterwards",
    USED: "was approved and has been used",
}


class Held(NamedTuple):
    reason: str  # for the agent
    notice: str  # for the owner


def suggest(
    caller: Caller, form: str, name: str, text: str, description: str = "", skill: str = "", every: str = ""
) -> dict[str, Any]:
    caller.require_may_save()
    with connect(caller.home) as db, writing(db):
        draft_id = suggestions.add(
            caller.home, db, "agent", form, name, text, description=description, skill=skill, every=every
        )
    caller.put_to_owner(draft_id)
    return {"id": draft_id, "status": "draft", "next": f"It is not in force. {how_to_approve(draft_id)}"}


def how_to_approve(row_id: int) -> str:
    return f"Only the owner can approve it, by typing #approve {row_id} or running `twin approve {row_id}`."


def decide(home: Home, row_id: int, *, approve: bool) -> str:
    with connect(home) as db, writing(db):
        row = task_rows.get(db, row_id)
        kind = row["kind"]
        if not approve and row["status"] == APPROVED and kind in suggestions.KEPT_AS_ROWS:
            task_rows.update(db, row_id, status=WITHDRAWN)
            audit.note(db, "owner", "withdraw", f"{kind} {row_id}")
            return f"Withdrew #{row_id}, {_label(row)}."
        _require_waiting(db, row)
        audit.note(db, "owner", "approve" if approve else "reject", f"{kind} {row_id}")
        if not approve:
            task_rows.update(db, row_id, status=REJECTED)
            return f"Rejected #{row_id}, {_label(row)}."
        if kind not in FORMS:
            task_rows.update(db, row_id, status=APPROVED)
            return f"Approved #{row_id}, {_label(row)}: it may go ahead once, exactly as shown."
        kept = suggestions.enable(home, db, row)
    place = f" as {agent_texts.PLACES[kind].format(row['title'])}" if kind in agent_texts.PLACES else ""
    old = f", and the text it replaced is in {os.path.relpath(kept, home.root)}" if kept else ""
    return f"Approved #{row_id}, {_label(row)}: it is in force{place}{old}."


def waiting(home: Home) -> list[dict[str, Any]]:
    with connect(home) as db:
        return [
            {
                "id": row["id"],
                "kind": row["kind"],
                "title": row["title"],
                "text": row["body"],
                **json.loads(row["details"]),
            }
            for row in task_rows.find(db, WAITING)
        ]


def shown(home: Home, ids: Iterable[int]) -> str:
    """Those of the ids that still wait. What does not fit in a client's notice is named, never cut."""
    with connect(home) as db:
        rows = [row for row_id in dict.fromkeys(ids) for row in task_rows.find(db, WAITING, id=row_id)]
    notices: list[str] = []
    for row in rows:
        notice = _notice(home, row, row["body"])
        notices.append(notice if len(notice) + sum(map(len, notices)) <= _MAX_NOTICE_CHARS else _too_long(row))
    return "\n\n".join(notices)


def in_full(home: Home, row_id: int) -> str:
    """The exact text of one thing that waits, however long."""
    with connect(home) as db:
        row = task_rows.get(db, row_id)
        _require_waiting(db, row)
    return _quoted(home, row, row["body"])


def hold(home: Home, tool: str, tool_input: object, *, keep_text: bool) -> Held | None:
    """None if this very call was approved, which uses the approval up."""
    keep_text = keep_text and not Ledger(home).mentions(strings_in(json.dumps(tool_input)))
    bound_to = gates.fingerprint(tool, tool_input)
    text = json.dumps(tool_input, ensure_ascii=False, indent=2, sort_keys=True)
    stored = json.dumps(_storable(tool_input), ensure_ascii=False, indent=2, sort_keys=True) if keep_text else _NOT_KEPT
    stored = storable(stored)
    with connect(home, wait=_GATE_WAIT_SECONDS) as db, writing(db):
        if gates.use(db, "agent", gates.CALL, bound_to):
            return None
        row = task_rows.get(db, gates.request(db, "agent", gates.CALL, bound_to, storable(tool), stored))
    notice = _notice(home, row, text)
    reason = (
        f"The owner holds this tool for approval, so the call was not made. {how_to_approve(row['id'])}"
        " Stop and wait, then repeat the call with exactly the same input. Do not do it another way."
    )
    is_elsewhere = len(notice) > _MAX_NOTICE_CHARS and row["body"] != _NOT_KEPT
    return Held(reason, _too_long(row) if is_elsewhere else notice)


def held_tools(home: Home) -> list[str]:
    home.require()
    return held.entries(home)


def set_held(home: Home, entry: str, *, release: bool) -> None:
    if not release and not _TOOL_ENTRY.fullmatch(entry):
        raise TwinError("Name one tool, as in send_email, mcp__mail__send_email or 'mcp__mail__*'.")
    with connect(home) as db, writing(db):  # The transaction also keeps two edits of the file apart.
        entries = set(held.entries(home))
        if release and entry not in entries:
            raise TwinError(f"{clip(entry, 80)} is not on the list. `twin hold` shows it.")
        audit.note(db, "owner", "release tool" if release else "hold tool", entry)
        entries = entries - {entry} if release else entries | {entry}
        files.write_atomically(held.path(home), json.dumps(sorted(entries)).encode())


def lessons_for(db: sqlite3.Connection, request: str, skill: str | None) -> list[str]:
    """Lessons before templates, which are longer. Of each, the skill's own come first, then the closest and newest."""
    wanted, ranked = words.topic(request), []
    for form in ("lesson", "template"):
        for row in task_rows.find(db, APPROVED, kind=form):
            tied_to = task_rows.detail(row, "skill")
            shared = len(wanted & words.topic(f"{row['title']} {row['body']}"))
            if tied_to in ("", skill) or shared:
                text = row["body"] if form == "lesson" else f"Template {row['title']}:\n{row['body']}"
                ranked.append((form, tied_to != skill, -shared, -row["id"], text))
    return [text for *_, text in sorted(ranked)]


def rules_in_force(home: Home) -> list[str]:
    return agent_texts.rules(home)


def visible(text: str) -> str:
    """With escapes for the characters that could hide or reorder what the owner reads."""
    return "".join(ascii(character)[1:-1] if _is_hidden(character) else character for character in text)


def _is_hidden(character: str) -> bool:
    is_selector = "\U000e0100" <= character <= "\U000e01ef"
    return is_selector or (
        character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    )


def _storable(value: object) -> object:
    """String by string, since JSON's escapes would disguise a credential."""
    if isinstance(value, dict):
        return {name: _storable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _require_waiting(db: sqlite3.Connection, row: sqlite3.Row) -> None:
    if row["kind"] in ("goal", "step"):
        for gate in task_rows.find(db, WAITING, kind=gates.STEP, parent_id=row["id"]):
            raise TwinError(f"#{row['id']} is the step itself. Its approval is #{gate['id']}.")
        raise TwinError(f"#{row['id']} is a {row['kind']}, and awaits no approval. `twin approve` lists what does.")
    if row["status"] != WAITING:
        fate = _CLOSED.get(row["status"], f"was already {row['status']}")
        raise TwinError(f"#{row['id']} {fate}. `twin approve` lists what waits.")


def _label(row: sqlite3.Row) -> str:
    title = visible(row["title"])
    if row["kind"] == gates.STEP:
        return f"step #{row['parent_id']} of “{title}”"
    if row["kind"] == gates.CALL:
        return f"a call of {title}"
    every, skill = task_rows.detail(row, "every"), visible(task_rows.detail(row, "skill"))
    noun = {"agent": "sub-agent", "recurrence": "recurring task"}.get(row["kind"], row["kind"])
    return f"the {noun} “{title}”" + (f" ({every})" if every else f" (for the skill {skill})" if skill else "")


def _quoted(home: Home, row: sqlite3.Row, text: str) -> str:
    """Behind a margin, so that no line of the text can pass for the twin's own."""
    place = agent_texts.PLACES.get(row["kind"], "").format(row["title"])
    replacing = f", which would replace {place}" if place and os.path.exists(os.path.join(home.root, place)) else ""
    lines = (f"  | {line}" for line in visible(text).split("\n"))
    return "\n".join([f"#{row['id']} awaits your approval: {_label(row)}{replacing}", *lines])


def _notice(home: Home, row: sqlite3.Row, text: str) -> str:
    return f"{_quoted(home, row, text)}\nType #approve {row['id']} or #reject {row['id']}."


def _too_long(row: sqlite3.Row) -> str:
    return (
        f"#{row['id']}, {_label(row)}, is too long to show here. Read and approve it with `twin approve {row['id']}`."
    )

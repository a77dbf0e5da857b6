"""Calls of the tools that the owner holds for approval."""

from __future__ import annotations

import json
import re

from digital_twin.errors import TwinError
from digital_twin.sessions.live_message import sanitize
from digital_twin.sessions.outcome import Outcome
from digital_twin.store import audit, files
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind
from digital_twin.store.ledger import Ledger
from digital_twin.store.text_columns import strings_in
from digital_twin.tasks import approval_text, held_tools, one_time_approvals, task_table
from digital_twin.text import clip

_NOT_KEPT = (
    "(Its text was not stored, since the exchange was private or off the record. It was shown when it was held.)"
)
_GATE_WAIT_SECONDS = 3.0  # A hook that the client times out would not hold the call.
_TOOL_ENTRY = re.compile(r"[A-Za-z0-9_.*-]{1,200}")


def hold(home: Home, tool: str, tool_input: object, *, keep_text: bool) -> Outcome:
    """Refuse a call and ask the owner about it. If this very call was approved, use the approval up instead."""
    keep_text = keep_text and not Ledger(home).mentions(strings_in(json.dumps(tool_input)))
    bound_to = one_time_approvals.fingerprint(tool, tool_input)
    text = json.dumps(tool_input, ensure_ascii=False, indent=2, sort_keys=True)
    stored = (
        json.dumps(_sanitized(tool_input), ensure_ascii=False, indent=2, sort_keys=True) if keep_text else _NOT_KEPT
    )
    stored = sanitize(stored)
    with connect(home, wait=_GATE_WAIT_SECONDS) as db, writing(db):
        if one_time_approvals.use(db, "agent", TaskKind.CALL, bound_to):
            return Outcome()
        row = task_table.get(
            db, one_time_approvals.request(db, "agent", TaskKind.CALL, bound_to, sanitize(tool), stored)
        )
    notice = approval_text.notice(home, row, text)
    reason = (
        f"The owner holds this tool for approval, so the call was not made. {approval_text.how_to_approve(row.id)}"
        " Stop and wait, then repeat the call with exactly the same input. Do not do it another way."
    )
    is_elsewhere = len(notice) > approval_text.MAX_CHARS and row.body != _NOT_KEPT
    return Outcome(refusal=reason, notice=approval_text.too_long(row) if is_elsewhere else notice)


def list_held(home: Home) -> list[str]:
    home.require()
    return held_tools.entries(home)


def set_held(home: Home, entry: str, *, release: bool) -> None:
    """Put a tool or a pattern on the list of held tools, or `release` it."""
    if not release and not _TOOL_ENTRY.fullmatch(entry):
        raise TwinError("Name one tool, as in send_email, mcp__mail__send_email or 'mcp__mail__*'.")
    with connect(home) as db, writing(db):  # The transaction also keeps two edits of the file apart.
        entries = set(held_tools.entries(home))
        if release and entry not in entries:
            raise TwinError(f"{clip(entry, 80)} is not on the list. `twin hold` shows it.")
        audit.note(db, "owner", "release tool" if release else "hold tool", entry)
        entries = entries - {entry} if release else entries | {entry}
        files.write_atomically(held_tools.path(home), json.dumps(sorted(entries)).encode())


def _sanitized(value: object) -> object:
    """Sanitize each string by itself, since JSON's escapes would disguise a credential."""
    if isinstance(value, dict):
        return {name: _sanitized(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_sanitized(item) for item in value]
    return sanitize(value) if isinstance(value, str) else value

"""Check a home, and name the mend for each fault. It changes nothing."""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from digital_twin.errors import StoreUnavailable
from digital_twin.sessions import backlog, transcript
from digital_twin.store.database import connect
from digital_twin.store.home import Home
from digital_twin.store.migrations import has_expected_schema
from digital_twin.text import counted

OK, NOTE, FAULT = "ok", "note", "fault"
_HOOKED_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "Stop",
    "PreToolUse",
    "PostToolUse",
    "MessageDisplay",
    "SessionEnd",
)
_WAY_BACK = (
    "Move db/twin.db* to a safe place and run `twin init`: the fallback transcripts restore every live message "
    "and #remember rule, though not what the agent inferred."
)


class Finding(NamedTuple):
    check: str
    status: str
    detail: str


def examine(home: Home) -> dict[str, Any]:
    home.require()
    findings = [
        Finding("versions", OK, f"Python {sys.version.split()[0]}, SQLite {sqlite3.sqlite_version}"),
        *_database(home),
        _transcripts(home),
        _permissions(home),
        _wiring(home),
        _client(),
    ]
    healthy = all(finding.status != FAULT for finding in findings)
    return {"home": home.root, "healthy": healthy, "checks": [finding._asdict() for finding in findings]}


def _database(home: Home) -> Iterator[Finding]:
    try:
        with connect(home) as db:
            verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
            if verdict != "ok" or not has_expected_schema(db) or db.execute("PRAGMA foreign_key_check").fetchone():
                yield Finding("database", FAULT, f"It is damaged. {_WAY_BACK}")
                return
            yield Finding("database", OK, "intact")
            if waiting := backlog.stale(home, db):
                yield Finding("sessions", NOTE, f"{counted(len(waiting), 'session')} to finalize at the next start")
    except StoreUnavailable as error:
        yield Finding("database", FAULT, f"It is damaged. {_WAY_BACK}" if "is damaged" in str(error) else str(error))


def _transcripts(home: Home) -> Finding:
    keys = transcript.sizes(home)
    torn = sum(transcript.decode(transcript.read(home, key))[1] for key in keys)
    if torn:
        return Finding("transcripts", NOTE, f"{counted(torn, 'torn record')}, left by a crash; the others are whole")
    return Finding("transcripts", OK, f"{counted(len(keys), 'file')}, whole")


def _permissions(home: Home) -> Finding:
    if sys.platform == "win32":
        return Finding("permissions", NOTE, "not checked on Windows; keep the home inside your user folder")
    wrong = [each for each in home.data_folders if not os.path.isdir(each) or os.stat(each).st_mode & 0o777 != 0o700]
    if wrong:
        return Finding("permissions", FAULT, f"Missing, or not yours alone: {', '.join(wrong)}. Run `twin init`.")
    return Finding("permissions", OK, "readable by you alone")


def _wiring(home: Home) -> Finding:
    mend = "Restore it with git." if home.is_checkout else "Run `twin init`, and merge any .new file that it names."
    try:
        settings = json.loads(Path(home.root, ".claude", "settings.json").read_bytes())
        launchers = [json.loads(Path(home.root, ".mcp.json").read_bytes())["mcpServers"]["twin"]]
        for event in _HOOKED_EVENTS:
            hooks = [hook for group in settings["hooks"][event] for hook in group["hooks"]]
            launchers.append(next(hook for hook in hooks if "digital_twin" in str(hook)))
    except (OSError, ValueError, LookupError, TypeError, StopIteration):
        return Finding("hooks", FAULT, f".claude/settings.json or .mcp.json lacks the twin's entries. {mend}")
    for launcher in launchers:
        paths = [each for each in launcher.get("args", []) if os.path.isabs(each)]
        missing = [each for each in paths if not os.path.exists(each)]
        if missing or not shutil.which(launcher.get("command", "")):
            return Finding("hooks", FAULT, f"{(missing or [launcher.get('command')])[0]} cannot be found. {mend}")
    return Finding("hooks", OK, "wired, with the MCP server")


def _client() -> Finding:
    found = shutil.which("claude")
    return Finding("Claude Code", OK if found else NOTE, found or "not on PATH; `twin interview` works without it")

"""Check a home, and name the mend for each fault. It changes nothing."""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypedDict

from digital_twin.backup import integrity, scratch, settings, synced_folders
from digital_twin.clients import agent_files, claude_version
from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.sessions import transcript, unfinished
from digital_twin.store import ledger
from digital_twin.store.database import connect
from digital_twin.store.home import Home
from digital_twin.text import counted

OK = "ok"
NOTE = "note"
FAULT = "fault"
_HOOKED_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "Stop",
    "PreToolUse",
    "PostToolUse",
    "MessageDisplay",
    "SessionEnd",
)
_WAY_BACK = "`twin doctor --repair` sets it aside, and rebuilds it from the newest backup and the fallback transcripts."


class Finding(NamedTuple):
    check: str
    status: str
    detail: str


class Check(TypedDict):
    """A finding, as it is reported."""

    check: str
    status: str
    detail: str


class DoctorReport(TypedDict):
    home: str
    healthy: bool
    checks: list[Check]


def examine(home: Home) -> DoctorReport:
    """Run every check. The home is healthy if none finds a fault."""
    if not home.has_history:
        home.require()
    findings = [
        Finding("versions", OK, f"Python {sys.version.split()[0]}, SQLite {sqlite3.sqlite_version}"),
        *_database(home),
        *_unfinished(home),
        _search(),
        _transcripts(home),
        _permissions(home),
        _location(home),
        _backup(home),
        _hooks(home),
        _client(),
    ]
    checks = [Check(check=check, status=status, detail=detail) for check, status, detail in findings]
    healthy = all(finding.status != FAULT for finding in findings)
    return {"home": home.root, "healthy": healthy, "checks": checks}


def _database(home: Home) -> Iterator[Finding]:
    try:
        home.require()
        if not integrity.is_intact(home):
            yield Finding("database", FAULT, f"It is damaged. {_WAY_BACK}")
            return
        with connect(home) as db:
            yield Finding("database", OK, "intact")
            if waiting := unfinished.stale(home, db):
                yield Finding("sessions", NOTE, f"{counted(len(waiting), 'session')} to finalize at the next start")
            if not home.is_checkout and (outdated := agent_files.outdated(home, db)):
                mend = "Run `twin init` to bring them up to date."
                yield Finding("agent files", NOTE, f"Missing, or from another version: {', '.join(outdated)}. {mend}")
    except StoreUnavailable as error:
        if "is damaged" in str(error):
            yield Finding("database", FAULT, f"It is damaged. {_WAY_BACK}")
        else:
            yield Finding("database", FAULT, str(error))


def _unfinished(home: Home) -> Iterator[Finding]:
    if ledger.is_unfinished(home):
        mend = "Close any other program that has the database open; the next twin command completes it."
        yield Finding("erasure", FAULT, f"One is unfinished, so traces remain. {mend}")
    if action := scratch.unfinished(home):
        yield Finding("restore", FAULT, f"A {action} has not finished. Nothing is lost: run it again.")
    elif scratch.is_left_behind(home):
        detail = "A backup or restore is running, or left its files in db/copies/. The next one removes them."
        yield Finding("copies", NOTE, detail)


def _search() -> Finding:
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        except sqlite3.OperationalError:
            return Finding("search", NOTE, "This Python's SQLite lacks FTS5. Use a Python that has it for search.")
    return Finding("search", OK, "SQLite has FTS5")


def _location(home: Home) -> Finding:
    if hazard := synced_folders.hazard(home.db):
        mend = "Move it to a local disk, and send backups there instead with `twin backup --folder`."
        return Finding("location", FAULT, f"The home is on {hazard}, which can corrupt the database. {mend}")
    return Finding("location", OK, "no sign of a synced or network folder")


def _backup(home: Home) -> Finding:
    summary = settings.summary(home)
    archives = settings.load(home).archives
    if archives and not summary["failure"] and not os.path.exists(archives[-1]["path"]):
        return Finding("backup", NOTE, f"The newest, {archives[-1]['path']}, is not there. Run `twin backup`.")
    return Finding("backup", OK if summary["folder"] and not summary["failure"] else NOTE, summary["advice"])


def _transcripts(home: Home) -> Finding:
    keys = transcript.sizes(home)
    torn = sum(transcript.decode(transcript.read(home, key))[1] for key in keys)
    if torn:
        return Finding("transcripts", NOTE, f"{counted(torn, 'torn record')}, left by a crash; the others are whole")
    return Finding("transcripts", OK, f"{counted(len(keys), 'file')}, whole")


def _permissions(home: Home) -> Finding:
    if sys.platform == "win32":
        return Finding("permissions", NOTE, "not checked on Windows; keep the home inside your user folder")
    if any(os.path.isdir(each) and not os.access(each, os.W_OK) for each in home.data_folders):
        return Finding("permissions", FAULT, "The home is read-only. Run `chmod -R u+w` on it, or use a copy.")
    wrong = [each for each in home.data_folders if not os.path.isdir(each) or os.stat(each).st_mode & 0o777 != 0o700]
    if wrong:
        return Finding("permissions", FAULT, f"Missing, or not yours alone: {', '.join(wrong)}. Run `twin init`.")
    return Finding("permissions", OK, "readable by you alone")


def _hooks(home: Home) -> Finding:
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
    if not found:
        return Finding("Claude Code", NOTE, "not on PATH; `twin interview` works without it")
    try:
        version = claude_version.require(found)
    except TwinError as error:
        return Finding("Claude Code", FAULT, str(error))
    if version is None:
        return Finding("Claude Code", NOTE, claude_version.UNKNOWN)
    return Finding("Claude Code", OK, f"{found}, version {version}")

"""Load a dump into an empty home: all of it, or nothing."""

from __future__ import annotations

import json
import os
import re
import sqlite3
import tempfile
from collections import Counter
from contextlib import suppress
from typing import Any, TypedDict

from digital_twin.errors import TwinError
from digital_twin.forgetting import erase
from digital_twin.importers import json_stream
from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import File, Folder
from digital_twin.persona import identity_file, model, model_files, planner, publish
from digital_twin.portable import dump_format, session_states
from digital_twin.recall import index
from digital_twin.sessions import transcript
from digital_twin.store import audit, clock, files, meta, migrations
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger
from digital_twin.store.sqlite_file import FORMAT_VERSION
from digital_twin.tasks import held_tools, one_time_approvals
from digital_twin.today.report import refresh_tally

_PARTS = (
    *("version", "identity", "counts", "held_tools", "forgotten.*", "session_states.*"),
    *(f"tables.{table}.*" for table in dump_format.TABLES),
)
_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int,), "TEXT": (str,), "": (str, int)}
_JSON_COLUMNS = {"options", "tags", "recipients", "receipts", "codes", "details"}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class _Loaded(TypedDict):
    loaded: dict[str, int]  # how many rows, by table
    identity_kept: bool  # this home's identity.md had been written in, and stays as it was
    dry_run: bool


class LoadReport(_Loaded, total=False):
    erasure_complete: bool  # absent from a dry run


def is_dump(path: str) -> bool:
    with suppress(OSError):
        return os.path.isfile(os.path.expanduser(path)) and dump_format.opens_a_dump(_file(path).head)
    return False


def load(home: Home, path: str, *, dry_run: bool = False) -> LoadReport:
    """Load a dump, and erase from it whatever either home has forgotten."""
    with connect(home) as db:
        with writing(db):
            _require_empty(home, db)
            loader = _Loader(db)
            try:
                loader.read(_file(path))
            except BadFile as error:
                raise TwinError(f"The dump was not loaded, and this home is unchanged. {error}") from None
            keeps_identity = bool(identity_file.read(home))
            report: LoadReport = {"loaded": dict(loader.counts), "identity_kept": keeps_identity, "dry_run": dry_run}
            if dry_run:
                db.rollback()
                return report
            _absorb(home, loader.ledger)  # Before the commit: the rows must never be here without these.
            held_tools.add(home, loader.held_tools)
            session_states.put_back(home, db, loader.states)
            erase.schedule_reapply(home)
        if loader.identity is not None and not keeps_identity:
            files.write_atomically(identity_file.path(home), loader.identity.encode(errors="replace"))
        index.discard(home)
        complete = erase.enforce(home)
        publish.refresh(home, db)
    with suppress(TwinError):  # Without FTS5, searching says so itself.
        index.catch_up(home, None)
        refresh_tally(home)
    return {**report, "erasure_complete": complete}


class _Loader:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._columns = _columns_of(db)
        self.counts: Counter[str] = Counter(dict.fromkeys(dump_format.TABLES, 0))
        self.identity: str | None = None
        self.ledger: dict[str, list[str]] = {}
        self.held_tools: list[str] = []
        self.states: list[session_states.Carried] = []

    def read(self, file: File) -> None:
        db = self._db
        header = {}
        own_audit = db.execute("SELECT * FROM audit ORDER BY id").fetchall()
        revision = meta.revision(db)
        db.execute("DELETE FROM audit")
        db.execute("PRAGMA defer_foreign_keys = ON")
        for (part, *rest), value in json_stream.values(file, *_PARTS):
            if part == "version":
                self._expect_format(value)
            if part == "tables":
                self._insert(str(rest[0]), value)
            elif part == "forgotten":
                self._note_forgotten(value)
            elif part == "session_states":
                self.states.append(session_states.checked(value))
            else:
                header[part] = value
        if "version" not in header or header.get("counts") != dict(self.counts):
            raise BadFile("Its tables do not hold the rows that its `counts` lists. Export it again.")
        self.identity = header.get("identity")
        if not isinstance(self.identity, (str, type(None))):
            raise BadFile("Its `identity` is not text.")
        self.held_tools = header.get("held_tools", [])
        if not isinstance(self.held_tools, list) or not all(isinstance(each, str) for each in self.held_tools):
            raise BadFile("Its `held_tools` is not a list of names.")
        if broken := db.execute("PRAGMA foreign_key_check").fetchone():
            raise BadFile(f"A row of {broken[0]} refers to one of {broken[2]} that is not in it.")
        try:
            for row in own_audit:
                audit.note(db, row["actor"], row["action"], row["subject"], at=row["at"])
            audit.note(db, "owner", "import", "dump")
            one_time_approvals.void_given(db)
            meta.put(db, MetaKey.REVISION, max(revision, meta.revision(db)) + 1)
            scored = model.load(db, clock.today())
            model_files.render(db, scored, planner.plan(db, scored, model_files.EXPORTED_GAPS))
        except _MALFORMED as error:
            raise BadFile(f"Its rows do not make a model ({type(error).__name__}). Export it again.") from None

    def _expect_format(self, version: object) -> None:
        """A dump of an earlier format lacks the columns that were added since, which stay empty."""
        if type(version) is not int or not 1 <= version <= FORMAT_VERSION:
            raise BadFile(f"It is not in a format that this release reads (up to {FORMAT_VERSION}). Upgrade it.")
        with migrations.empty_database(version) as as_it_was:
            self._columns = _columns_of(as_it_was)

    def _insert(self, table: str, row: object) -> None:
        """Only the schema's own names are written into SQL."""
        self.counts[table] += 1
        columns = self._columns[table]
        where = f"Row {self.counts[table]:,} of {table}"
        if not isinstance(row, dict) or row.keys() != columns.keys():
            raise BadFile(f"{where} must have exactly the columns {', '.join(columns)}.")
        for name, value in row.items():
            is_json = name in _JSON_COLUMNS or (table, name) == ("meta", "value")
            if value is not None and (not isinstance(value, columns[name]) or (is_json and not _parses(str(value)))):
                raise BadFile(f"{where} has the wrong kind of value in {name}.")
        if table == "meta" and row["key"] in dump_format.LOCAL_SETTINGS:
            return
        verb = "REPLACE" if table == "meta" else "INSERT"
        try:
            self._db.execute(
                f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({','.join('?' * len(row))})",
                [row[name] for name in columns],
            )
        except (sqlite3.IntegrityError, OverflowError, UnicodeError):
            raise BadFile(f"{where} repeats another, or has a value that is missing or cannot be stored.") from None

    def _note_forgotten(self, item: Any) -> None:
        with suppress(*_MALFORMED):
            are_fingerprints = all(re.fullmatch("[0-9a-f ]*", line) for line in item["lines"])
            if are_fingerprints and dump_format.LEDGER_FILE.fullmatch(item["file"]):
                self.ledger.setdefault(item["file"], []).extend(item["lines"])
                return
        raise BadFile("Its list of what was forgotten is damaged.")


def _columns_of(db: sqlite3.Connection) -> dict[str, dict[str, tuple[type, ...]]]:
    return {
        table: {row["name"]: _TYPES[row["type"]] for row in db.execute(f"PRAGMA table_info({table})")}
        for table in dump_format.TABLES
    }


def _require_empty(home: Home, db: sqlite3.Connection) -> None:
    tables = (table for table in dump_format.TABLES if table not in ("meta", "audit"))
    if any(transcript.sizes(home).values()) or any(db.execute(f"SELECT 1 FROM {each}").fetchone() for each in tables):
        raise TwinError(
            "This is a dump of a whole twin, which loads only into an empty home, and this home is in use. "
            "Run `twin init --home NEW`, then `twin import FILE --home NEW`."
        )


def _absorb(home: Home, ledger: dict[str, list[str]]) -> None:
    with tempfile.TemporaryDirectory(dir=home.db) as folder, files.FileLock(home.erasure_lock):
        for name, lines in ledger.items():
            files.write_atomically(os.path.join(folder, name), "\n".join(lines).encode(), sync=False)
        Ledger(home).absorb(folder)


def _parses(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _file(path: str) -> File:
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(path)))
    return File(Folder(folder), name, os.path.getsize(os.path.join(folder, name)))

"""The `sources` table: what was imported and how, and what the owner keeps out of the voice."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypedDict

from digital_twin.errors import TwinError
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey

PUSHED = "pushed:"  # begins the path of a source that is no file
UPLOADED = "uploaded:"  # begins the path of a file that was dropped on the page, and of which no copy is kept
IMPORTERS_VERSION = 2  # Raise it when what the importers stored before should be mended. The first noted none.
_COLUMNS = "id, path, format, options, fingerprint, read_at"


class Source(NamedTuple):
    id: int
    path: str
    format: str
    options: str  # as JSON
    fingerprint: str | None
    read_at: str | None

    @property
    def is_outdated(self) -> bool:
        """Whether earlier importers read it, and it has not been mended since. Pushed rows name their own speakers."""
        version: int = json.loads(self.options).get("read_by", 1)
        return version < IMPORTERS_VERSION and not self.path.startswith(PUSHED)

    @property
    def was_read_by_earlier_importers(self) -> bool:
        return self.is_outdated or "mended_in_part" in json.loads(self.options)

    @property
    def can_be_mended(self) -> bool:
        """Whether reading its files would mend anything."""
        return self.is_outdated or bool(json.loads(self.options).get("mended_in_part"))


class ListedSource(TypedDict):
    id: int
    path: str
    format: str
    read_at: str | None
    messages: int
    own: int
    in_voice: int
    public: bool


class VoiceExclusion(TypedDict):
    """Messages that are kept out of the owner's voice. None stands for any."""

    source: int | None
    since: str | None
    until: str | None


def find(db: sqlite3.Connection, path: str, kind: str = "import") -> Source | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM sources WHERE kind = ? AND path = ?", (kind, path)).fetchone()
    return None if row is None else Source(*row)


def remember(
    db: sqlite3.Connection, path: str, formats: str, options: Mapping[str, object], kind: str = "import"
) -> int:
    """Add or update a source, and return its id.

    Its fingerprint stays empty until `mark_read`, so that an interrupted import is read again.
    """
    known = find(db, path, kind)
    source_id = meta.new_id(db, "sources") if known is None else known.id
    if kind == "import":
        before = json.loads(known.options) if known else {"read_by": IMPORTERS_VERSION}
        options = {**before, **options}
    db.execute(
        "INSERT INTO sources (id, kind, path, format, options, added_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
        " ON CONFLICT (id) DO UPDATE SET format = ?4, options = ?5, fingerprint = NULL",
        (source_id, kind, path, formats, json.dumps(options, ensure_ascii=False), clock.now()),
    )
    return source_id


def mark_read(db: sqlite3.Connection, source_id: int, fingerprint: str | None) -> None:
    db.execute("UPDATE sources SET fingerprint = ?, read_at = ? WHERE id = ?", (fingerprint, clock.now(), source_id))


def mark_mended(db: sqlite3.Connection, source_id: int, *, in_part: bool) -> None:
    set_option(db, source_id, "read_by", IMPORTERS_VERSION)
    set_option(db, source_id, "mended_in_part", in_part)


def imported(db: sqlite3.Connection) -> list[Source]:
    return [Source(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM sources WHERE kind = 'import' ORDER BY id")]


def listing(db: sqlite3.Connection) -> list[ListedSource]:
    """Return the imported sources, each with its counts of messages."""
    counts = db.execute(
        f"SELECT source_id, count(*), sum(own), sum({in_voice(db)}) FROM messages WHERE source_id GROUP BY 1"
    )
    by_source = {source_id: numbers for source_id, *numbers in counts}
    public = published(db)
    listed: list[ListedSource] = []
    for source in imported(db):
        messages, own, voiced = by_source.get(source.id, (0, 0, 0))
        listed.append(
            {
                "id": source.id,
                "path": source.path,
                "format": source.format,
                "read_at": source.read_at,
                "messages": messages,
                "own": own,
                "in_voice": voiced,
                "public": source.id in public,
            }
        )
    return listed


def published(db: sqlite3.Connection) -> set[int]:
    """Return the ids of the sources that the owner marked as published work."""
    return {source.id for source in imported(db) if json.loads(source.options).get("public")}


def require_publishable(home: Home, db: sqlite3.Connection, path: str) -> None:
    """Raise unless the source at a path, which may be new, can be marked as published."""
    if os.path.realpath(path) == os.path.realpath(os.path.join(home.workspace, "inbox")):
        raise TwinError("The inbox cannot be public, since anything may arrive there. Import the file by its own path.")
    source = find(db, path)
    if source and json.loads(source.options).get("private"):
        raise TwinError(
            f"Source {source.id} was imported with --private, so it cannot be public. "
            "Import what you have published from a file of its own."
        )


def set_option(db: sqlite3.Connection, source_id: int, name: str, value: object) -> None:
    (stored,) = db.execute("SELECT options FROM sources WHERE id = ?", (source_id,)).fetchone()
    options = json.dumps({**json.loads(stored), name: value}, ensure_ascii=False)
    db.execute("UPDATE sources SET options = ? WHERE id = ?", (options, source_id))


def share(db: sqlite3.Connection, holdings: Iterable[tuple[int, int]]) -> None:
    """Note that sources hold conversations, given as pairs of ids, which another source holds too.

    A message is stored under the first source only, but what the owner chose for either is meant for the conversation.
    """
    before = meta.get(db, MetaKey.SHARED_CONVERSATIONS, {})
    shared = {source: set(session_ids) for source, session_ids in before.items()}
    for source_id, session_id in holdings:
        shared.setdefault(str(source_id), set()).add(session_id)
    after = {source: sorted(session_ids) for source, session_ids in shared.items()}
    if after != before:
        meta.put(db, MetaKey.SHARED_CONVERSATIONS, after)


def pass_on_shares(db: sqlite3.Connection, went_to: Mapping[int, Iterable[int]]) -> None:
    """Note that whichever source shared a conversation also holds those to which its messages went."""
    shared = meta.get(db, MetaKey.SHARED_CONVERSATIONS, {})
    share(db, [(int(source), new) for source, held in shared.items() for old in held for new in went_to.get(old, ())])


def conversations(db: sqlite3.Connection, source_id: int) -> set[int]:
    return {session_id for (session_id,) in db.execute(f"SELECT id FROM sessions WHERE id IN ({_held(db, source_id)})")}


def private_conversations(db: sqlite3.Connection) -> set[str]:
    """Return the keys of the conversations in files that were imported as private. A pushed batch speaks for itself."""
    keys: set[str] = set()
    for source in imported(db):
        if json.loads(source.options).get("private") and not source.path.startswith(PUSHED):
            keys.update(key for (key,) in db.execute(f"SELECT key FROM sessions WHERE id IN ({_held(db, source.id)})"))
    return keys


def _held(db: sqlite3.Connection, source_id: int) -> str:
    """Return a query for the ids of a source's conversations."""
    shared = meta.get(db, MetaKey.SHARED_CONVERSATIONS, {}).get(str(source_id), [])
    listed = ",".join(str(int(session_id)) for session_id in shared)
    return (
        f"SELECT session_id FROM messages WHERE source_id = {int(source_id)}"
        f" UNION SELECT id FROM sessions WHERE id IN ({listed})"
    )


def voice_exclusions(db: sqlite3.Connection) -> list[VoiceExclusion]:
    exclusions: list[VoiceExclusion] = meta.get(db, MetaKey.VOICE_EXCLUSIONS, [])
    return exclusions


def set_voice(
    db: sqlite3.Connection,
    source_id: int | None,
    since: str | None,
    until: str | None,
    on: bool,
    *,
    exactly: bool = False,
) -> None:
    """Keep a source or a period out of the voice, or with `on` lift the exclusions that agree with every part named.

    With `exactly`, no exclusion of another period is lifted.
    """
    rule = {"source": source_id, "since": since, "until": until}
    named = {key: value for key, value in rule.items() if value is not None or not on or exactly}
    others = [each for each in voice_exclusions(db) if not named.items() <= each.items()]
    if on and source_id and not since and not until:
        periods = [each for each in others if exactly and (each["since"] or each["until"])]
        others = [each for each in others if each in periods or not _is_within(db, each["source"], source_id)]
    meta.put(db, MetaKey.VOICE_EXCLUSIONS, others if on else [*others, rule])
    meta.count_up(db, MetaKey.REWRITES)


def _is_within(db: sqlite3.Connection, part: int | None, whole: int) -> bool:
    """Return whether one source holds only conversations of another, as an earlier export of a chat does."""
    held = conversations(db, part) if part else set()
    return bool(held) and held <= conversations(db, whole)


def in_voice(db: sqlite3.Connection) -> str:
    """Return an SQL condition on the messages that style is learned from. Only whole numbers are written into it."""
    day = "CAST(replace(substr(written_at, 1, 10), '-', '') AS INTEGER)"
    conditions = ["voice", PUBLIC.sql()]
    for rule in voice_exclusions(db):
        parts = [f"session_id IN ({_held(db, rule['source'])})"] if rule["source"] else []
        for bound, operator in ((rule["since"], ">="), (rule["until"], "<=")):
            if bound:
                parts.append(f"coalesce({day} {operator} {int(bound.replace('-', ''))}, 0)")
        conditions.append(f"NOT ({' AND '.join(parts)})")
    return f"({' AND '.join(conditions)})"

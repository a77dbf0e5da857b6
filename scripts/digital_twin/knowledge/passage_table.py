"""The knowledge base's rows: the folders added, a source for each document, and its passages."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from digital_twin.knowledge.folders import Document
from digital_twin.sessions import imported, sources
from digital_twin.store import meta
from digital_twin.store.kinds import MessageKind, MetaKey
from digital_twin.store.ledger import Ledger

KIND = MessageKind.KNOWLEDGE
_SPEAKER = "unknown"


class Indexed(NamedTuple):
    fingerprint: str | None
    fault: str  # why it could not be read, if so


def folders(db: sqlite3.Connection) -> dict[str, str]:
    """Return the path of each added folder, by the name that it is cited under."""
    return dict(meta.get(db, MetaKey.KNOWLEDGE_FOLDERS, {}))


def set_folders(db: sqlite3.Connection, paths: dict[str, str]) -> None:
    meta.put(db, MetaKey.KNOWLEDGE_FOLDERS, paths)


def indexed(db: sqlite3.Connection) -> dict[str, Indexed]:
    rows = db.execute("SELECT path, fingerprint, options FROM sources WHERE kind = ?", (KIND,))
    return {name: Indexed(fingerprint, json.loads(options).get("fault", "")) for name, fingerprint, options in rows}


def store(
    db: sqlite3.Connection, document: Document, fingerprint: str, passages: Sequence[tuple[str, str]], fault: str
) -> None:
    """Replace a document's passages, each a heading and a text. Those that are unchanged keep their ids."""
    name = document.name
    key = _key(name)
    source_id = sources.remember(db, name, document.suffix[1:], {"fault": fault} if fault else {}, KIND)
    wanted = {_uuid(name, *passage): passage for passage in passages}
    if stale := imported.stale(db, key, wanted):
        imported.delete(db, stale)
    new = [
        imported.Message(uuid, name, KIND, _SPEAKER, None, heading, text, None, own=False, voice=False, private=False)
        for uuid, (heading, text) in wanted.items()
        if not imported.known(db, [uuid])
    ]
    if new:
        imported.insert(db, source_id, key, name, new)
    sources.mark_read(db, source_id, fingerprint)


def discard(db: sqlite3.Connection, name: str) -> None:
    if passages := imported.stale(db, _key(name), ()):
        imported.delete(db, passages)
    db.execute("DELETE FROM sessions WHERE key = ?", (_key(name),))
    db.execute("DELETE FROM sources WHERE kind = ? AND path = ?", (KIND, name))


def heading(db: sqlite3.Connection, message_id: int) -> str:
    row = db.execute("SELECT heading FROM messages WHERE id = ?", (message_id,)).fetchone()
    return row[0] if row else ""


def is_forgotten(ledger: Ledger, name: str, passage: tuple[str, str]) -> bool:
    """Return whether the passage was forgotten as a message."""
    return ledger.has("uuid", _uuid(name, *passage))


def _key(name: str) -> str:
    return f"{KIND}:{name}"


def _uuid(*parts: str) -> str:
    return f"{KIND}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"

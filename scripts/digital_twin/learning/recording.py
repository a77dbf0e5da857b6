"""Keep live messages: in the fallback transcript first, then in the database."""

from __future__ import annotations

import sqlite3

from digital_twin.errors import StoreUnavailable, describe_os_error
from digital_twin.sessions import messages, session_table, transcript
from digital_twin.sessions.live_message import Record
from digital_twin.sessions.outcome import Kept, Outcome
from digital_twin.sessions.state import OFF, PRIVATE
from digital_twin.store.database import SharedConnection, connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind
from digital_twin.store.ledger import Ledger

# The transcript already holds the message, so waiting longer for the database would only keep the owner waiting.
_WAIT_SECONDS = 2.0


def keep_parts(
    database: SharedConnection,
    key: str,
    mode: str,
    level: str,
    parts: list[tuple[str, str]],
    outcome: Outcome,
    uuid: str | None = None,
) -> Outcome:
    """Store each (kind, text) at that level of privacy, and say in the outcome what became of them."""
    parts = [(kind, text) for kind, text in parts if text.strip()]
    if level == OFF or not parts:
        return outcome
    # Later parts derive their UUIDs from the caller's, so that replaying the whole prompt doubles none of them.
    uuids = [uuid and (f"{uuid}/{index}" if index else uuid) for index in range(len(parts))]
    records = [
        Record.create(kind, text, private=level == PRIVATE, mode=mode, uuid=each)
        for (kind, text), each in zip(parts, uuids)
    ]
    ledger = Ledger(database.home)
    # A UUID made just now cannot be in the ledger's larger file, which is then not read at all.
    if any(ledger.mentions(each.text) or (uuid and ledger.has("uuid", each.uuid)) for each in records):
        outcome.notices.append("Not stored: it holds something that you had the twin forget.")
        return outcome
    outcome.kept = _keep(database, key, records)
    if outcome.kept.warning:
        outcome.notices.append(outcome.kept.warning)
    return outcome


def _keep(database: SharedConnection, key: str, records: list[Record]) -> Kept:
    """Write both copies, and return what became of the first record.

    Raises StoreUnavailable only when neither copy could be written.
    """
    warning = ""
    try:
        transcript.append(database.home, key, records)
    except OSError as error:
        warning = describe_os_error(error)
    try:
        with database.use(wait=_WAIT_SECONDS) as db, writing(db):
            message_id, duplicate = store(db, key, records)[0]
    except (StoreUnavailable, sqlite3.Error, UnicodeDecodeError) as error:
        if warning:
            raise StoreUnavailable(warning) from error
        return Kept(records[0], None, warning=f"Saved to the fallback transcript, to be replayed later. {error}")
    return Kept(records[0], message_id, duplicate=duplicate, warning=warning and f"No fallback copy. {warning}")


def store(db: sqlite3.Connection, key: str, records: list[Record]) -> list[tuple[int, bool]]:
    """Insert the new records. Returns each one's message id, and whether its UUID was there already."""
    stored = []
    for record in records:
        known = messages.id_of(db, record.uuid)
        stored.append((_insert(db, key, record), False) if known is None else (known, True))
    return stored


def catch_up(home: Home, db: sqlite3.Connection, key: str) -> None:
    """Store what the session's transcript holds and the database missed."""
    if records := missed(home, db, transcript.decode(transcript.read(home, key))[0]):
        with writing(db):
            store(db, key, records)


def missed(home: Home, db: sqlite3.Connection, records: list[Record]) -> list[Record]:
    ledger = Ledger(home)
    return [each for each in records if messages.id_of(db, each.uuid) is None and not is_forgotten(ledger, each)]


def is_forgotten(ledger: Ledger, record: Record) -> bool:
    return ledger.mentions(record.text) or ledger.has_message(record.uuid, record.time, record.text)


def key_for(home: Home, key_or_name: str) -> str:
    """Return the session's key. People know it by its name, which must reach the same privacy state."""
    if not session_table.is_name(key_or_name):
        return key_or_name
    try:
        with connect(home, wait=_WAIT_SECONDS) as db:
            row = session_table.find(db, key_or_name)
    except StoreUnavailable:
        return key_or_name
    return key_or_name if row is None else str(row["key"])


def _insert(db: sqlite3.Connection, key: str, record: Record) -> int:
    message_id = messages.insert_live(db, key, record)
    if record.kind == MessageKind.RULE:
        from digital_twin.persona.observations import remember

        remember(db, message_id, record.text, store_private=record.private)
    return message_id

"""Copy what is new in twin.db into the index, a batch at a time. twin.db is only read."""

from __future__ import annotations

import sqlite3
import zlib
from collections import Counter
from contextlib import closing
from itertools import chain

from digital_twin.persona.dimensions import ASKED_FOR_FACETS
from digital_twin.recall import index_file, words
from digital_twin.recall.index_tables import Tables, Unusable, blaming_the_index
from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.database import reading, writing
from digital_twin.store.kinds import MetaKey

_BATCH_MESSAGES = 20_000
_BATCH_CHARS = 4 * 2**20
_LITTLE_MESSAGES = 2000  # A hook can afford to index this much itself.
_LITTLE_CHARS = 2**19


def advance(db: sqlite3.Connection, tables: Tables) -> bool:
    """Index one batch, and say whether it was the last. Raises Unusable when this is not that database's index."""
    last_id, known_rewrites, known_model = tables.state("last_id, rewrites, model")
    with reading(db):
        rewrites = int(meta.get(db, MetaKey.REWRITES, 0))
        _require_same_database(db, tables, last_id, known_rewrites)
        batch, is_last = _next_batch(db, last_id)
        model = index_file.model_stamp(db)
        observations = None if model == known_model else _observation_texts(db)
    if batch or observations is not None or rewrites != known_rewrites:
        with blaming_the_index(), writing(tables.connection):
            tables.connection.execute("PRAGMA cache_size = -32000")
            if batch:
                _add_messages(tables.connection, batch)
            if observations is not None:
                _mirror_observations(tables.connection, observations)
            tables.connection.execute("UPDATE state SET rewrites = ?, model = ?", (rewrites, model))
    return is_last


def is_nearly_current(db: sqlite3.Connection, tables: Tables) -> bool:
    """Return whether little is left to index. Raises Unusable as `advance` does."""
    last_id, known_rewrites = tables.state("last_id, rewrites")
    with reading(db):
        _require_same_database(db, tables, last_id, known_rewrites)
        return has_little_after(db, last_id)


def has_little_after(db: sqlite3.Connection, last_id: int) -> bool:
    query = "SELECT count(*), total(chars) FROM (SELECT length(text) AS chars FROM messages WHERE id > ? LIMIT ?)"
    count, chars = db.execute(query, (last_id, _LITTLE_MESSAGES)).fetchone()
    return bool(count < _LITTLE_MESSAGES and chars < _LITTLE_CHARS)


def _require_same_database(db: sqlite3.Connection, tables: Tables, last_id: int, known_rewrites: int) -> None:
    if int(meta.get(db, MetaKey.REWRITES, 0)) < known_rewrites or not _continues(db, tables, last_id):
        raise Unusable("it was made from another database")


def _continues(db: sqlite3.Connection, tables: Tables, last_id: int) -> bool:
    """Ids are never reused, so after a restore the last one indexed is unissued, or is another message's."""
    highest = db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0]
    if max(highest, meta.get(db, "last_id:messages", 0)) < last_id:
        return False
    query = "SELECT id, uuid, stored_at FROM messages WHERE id <= ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, (last_id,)).fetchone()
    if row is None:
        return last_id == 0
    indexed = list(tables.rows("SELECT checksum FROM messages WHERE id = ?", (row["id"],)))
    return indexed == [(_checksum(row["uuid"] + row["stored_at"]),)]


def _next_batch(db: sqlite3.Connection, last_id: int) -> tuple[list[sqlite3.Row], bool]:
    batch = []
    chars = 0
    with closing(db.execute("SELECT * FROM messages WHERE id > ? ORDER BY id", (last_id,))) as rows:
        for row in rows:
            batch.append(row)
            chars += len(row["text"])
            if len(batch) >= _BATCH_MESSAGES or chars >= _BATCH_CHARS:
                return batch, False
    return batch, True


def _add_messages(index: sqlite3.Connection, batch: list[sqlite3.Row]) -> None:
    every = [(row, words.terms(row["heading"], row["text"])) for row in batch]
    hidden = [(row, terms) for row, terms in every if not PUBLIC.allows(row["private"])]
    index.executemany(
        "INSERT INTO message_terms (rowid, terms) VALUES (?, ?)", ((row["id"], " ".join(terms)) for row, terms in every)
    )
    index.executemany(
        "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(row["id"], row["session_id"], row["source_id"], row["kind"], row["speaker"], row["written_at"]),
                _checksum(row["uuid"] + row["stored_at"]),
            )
            for row in batch
        ),
    )
    total, private = (Counter(chain.from_iterable(set(terms) for _, terms in part)) for part in (every, hidden))
    index.executemany(
        "INSERT INTO vocabulary VALUES (?1, ?2, ?3)"
        " ON CONFLICT (term) DO UPDATE SET shown = shown + ?2, total = total + ?3",
        ((term, total[term] - private.get(term, 0), total[term]) for term in sorted(total)),
    )
    total, private = (Counter(row["speaker"] for row, _ in part) for part in (every, hidden))
    index.executemany(
        "INSERT INTO speakers VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT (label) DO UPDATE SET shown = shown + ?3, total = total + ?4",
        ((label, words.first_term(label), count - private[label], count) for label, count in total.items()),
    )
    length, hidden_length = (sum(len(terms) for _, terms in part) for part in (every, hidden))
    index.execute(
        "UPDATE state SET last_id = ?, shown = shown + ?, total = total + ?, shown_terms = shown_terms + ?,"
        " total_terms = total_terms + ?",
        (batch[-1]["id"], len(every) - len(hidden), len(every), length - hidden_length, length),
    )


def _observation_texts(db: sqlite3.Connection) -> dict[int, str]:
    rows = db.execute(
        f"SELECT id, trait, value, context, subject, also, CASE WHEN facet IN {ASKED_FOR_FACETS} THEN facet END"
        " FROM observations WHERE status IN ('active', 'superseded')"
    )
    return {key: " ".join(filter(None, texts)) for key, *texts in rows}


def _mirror_observations(index: sqlite3.Connection, texts: dict[int, str]) -> None:
    """They change, and arrive out of order, so all are compared whenever the model's revision has moved."""
    current = {(key, _checksum(text)) for key, text in texts.items()}
    indexed = set(index.execute("SELECT id, checksum FROM observations"))
    gone = [(key,) for key, _ in indexed - current]
    new = sorted(current - indexed)
    index.executemany("DELETE FROM observations WHERE id = ?", gone)
    index.executemany("DELETE FROM observation_terms WHERE rowid = ?", gone)
    index.executemany("INSERT INTO observations VALUES (?, ?)", new)
    index.executemany(
        "INSERT INTO observation_terms (rowid, terms) VALUES (?, ?)",
        ((key, " ".join(words.terms(texts[key]))) for key, _ in new),
    )


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())

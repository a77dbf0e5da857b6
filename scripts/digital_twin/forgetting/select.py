"""Work out everything that must go with what the owner named."""

from __future__ import annotations

import json
import os
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from digital_twin.drafting import correspondence
from digital_twin.errors import TwinError
from digital_twin.persona import gaps, observations
from digital_twin.recall import english
from digital_twin.sessions import people, session_table
from digital_twin.store import ledger as forgotten
from digital_twin.store import text_columns
from digital_twin.store.audience import OWNER
from digital_twin.store.ledger import Ledger, tokens
from digital_twin.text import whole_number

KINDS = ("text", "message", "observation", "session", "source", "person")
MAX_TEXT_CHARS = 2000
_SUBSTRING_FROM_CHARS = 8  # Shorter text must be whole words: forgetting "cat" should spare "education".
_RUN_THAT_REPEATS = 5
_WORDS_THAT_TELL = 8  # A shorter message may be a stock phrase, which others use too.
_MOST_ECHOED_MESSAGES = 2000


@dataclass
class Selection:
    places: dict[str, set[Any]] = field(default_factory=dict)  # rows to erase, as `sweep.erase` takes them
    phrases: list[str] = field(default_factory=list)
    items: list[tuple[str, ...]] = field(default_factory=list)

    def __getitem__(self, place: str) -> set[Any]:
        return self.places.setdefault(place, set())

    def add_matches(self, db: sqlite3.Connection, matches: text_columns.Matcher) -> None:
        for place, keys in {
            **text_columns.matching_rows(db, matches),
            **text_columns.matching_fields(db, matches),
        }.items():
            self[place].update(keys)


def choose(db: sqlite3.Connection, kind: str, value: str) -> Selection:
    selection = Selection()
    if kind not in KINDS:
        raise TwinError(f"Forget by {', '.join(KINDS)}.")
    {"text": _text, "message": _message, "observation": _observation}.get(kind, _whole)(db, selection, kind, value)
    if kind != "text":
        _add_replies_quoting(db, selection)
    return _with_dependants(db, selection)


def by_ledger(db: sqlite3.Connection, ledger: Ledger) -> Selection:
    """What a restored or rebuilt database holds although it was forgotten."""
    selection = Selection()
    selection.add_matches(db, lambda text: ledger.mentions(text) or is_forgotten_person(ledger, text))
    rows = db.execute("SELECT id, uuid, written_at, text FROM messages")
    selection["messages"].update(row[0] for row in rows if ledger.has_message(*row[1:]))
    claims = db.execute("SELECT id, facet, trait, value FROM observations")
    selection["observations"].update(row[0] for row in claims if ledger.has(*observations.ledger_item(*row[1:3])))
    selection["sources"].update(
        row[0] for row in db.execute("SELECT id, path FROM sources") if ledger.has("source", row[1])
    )
    selection["sources"].difference_update(
        row[0]
        for row in db.execute("SELECT DISTINCT source_id, id FROM messages")
        if row[1] not in selection["messages"]
    )
    return _with_dependants(db, selection)


def is_forgotten_person(ledger: Ledger, label: str) -> bool:
    return bool(ledger) and len(label) < 300 and any(ledger.has("person", each) for each in people.handles(label))


def rows_of(db: sqlite3.Connection, table: str, ids: Iterable[int]) -> Iterator[sqlite3.Row]:
    for row_id in sorted(ids):
        yield from db.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id,))


def _text(db: sqlite3.Connection, selection: Selection, kind: str, text: str) -> None:
    spelled = " ".join(tokens(text))
    if (len(spelled) < 2 and spelled.isascii()) or len(text) > MAX_TEXT_CHARS:
        raise TwinError(f"The text to forget needs a word in it, and up to {MAX_TEXT_CHARS:,} characters.")
    selection.phrases.append(text)
    if len(text.strip()) < _SUBSTRING_FROM_CHARS:
        selection.add_matches(db, _finder([text]))
        return
    pattern = re.compile(r"[\W_]*".join(map(re.escape, tokens(text))))

    def holds_it(stored: str) -> bool:
        """The ledger knows only whole words, so each longer word in which it is found is banned too."""
        folded = _folded(stored)
        spans = [found.span() for found in pattern.finditer(folded)]
        for start, end in spans:
            before, after = (
                re.findall(r"^[a-z0-9]*", part)[0]
                for part in (folded[max(start - 40, 0) : start][::-1], folded[end : end + 40])
            )
            selection.phrases.append(before[::-1] + folded[start:end] + after)
        return bool(spans)

    selection.add_matches(db, holds_it)


def _message(db: sqlite3.Connection, selection: Selection, kind: str, value: str) -> None:
    row = _row(db, "messages", kind, value)
    selection["messages"].add(row["id"])
    _ban_if_distinctive(db, selection, row["text"])


def _observation(db: sqlite3.Connection, selection: Selection, kind: str, value: str) -> None:
    row = _row(db, "observations", kind, value)
    selection["observations"].add(row["id"])
    evidence = db.execute("SELECT * FROM evidence WHERE observation_id = ?", (row["id"],)).fetchall()
    selection.items.append(observations.ledger_item(row["facet"], row["trait"]))
    selection.items.append(("claim", observations.comparable(row["value"])))
    selection.items += [("quote", row["facet"], each["quote"]) for each in evidence]
    # A rule, a record or a terminal answer is its message. Any other claim leaves the owner's words in place.
    is_its_message = row["origin"] in ("owner", "record", "interview")
    selection["messages"].update(each["message_id"] for each in evidence if is_its_message or each["kind"] == "owner")
    if len(tokens(row["value"])) > 2:
        repeats = _finder([row["value"]])
        replies = db.execute("SELECT id, text FROM messages WHERE speaker = 'assistant' AND source_id IS NULL")
        selection["messages"].update(message_id for message_id, text in replies if repeats(text))


def _whole(db: sqlite3.Connection, selection: Selection, kind: str, value: str) -> None:
    if kind == "person":
        _person(db, selection, value)
        return
    row = _row(db, "sources", kind, value) if kind == "source" else session_table.find(db, value)
    if row is None:
        raise TwinError(f"There is no session {value[:60]}. `twin sessions` lists them.")
    selection[f"{kind}s"].add(row["id"])
    selection.items += [("source", row["path"])] if kind == "source" else []
    selection["messages"].update(
        each for (each,) in db.execute(f"SELECT id FROM messages WHERE {kind}_id = ?", [row["id"]])
    )
    for table in ("trials", "tasks") if kind == "session" else ():
        selection[table].update(
            each for (each,) in db.execute(f"SELECT id FROM {table} WHERE session_id = ?", [row["id"]])
        )


def _person(db: sqlite3.Connection, selection: Selection, name: str) -> None:
    """What they wrote, what the owner wrote to them alone, and whatever names them."""
    meant = correspondence.matching(db, people.correspondents(db, OWNER), name, shortened=False)
    if len(meant) != 1:
        options = "; ".join(correspondence.EXACTLY + each.name for each in meant[:10])
        raise TwinError(f"Which one? {options}" if meant else f"`twin people` lists no {name[:60]!r}. Try --text.")
    labels = set(meant[0].labels)
    identities = {each for label in labels for each in people.same_person(db, label)}
    if identities & set(map(people.fold, people.owner_aliases(db))):
        raise TwinError("That name is also yours. Forget by source or by session instead.")
    for message_id, speaker, recipients in db.execute("SELECT id, speaker, recipients FROM messages"):
        if speaker in labels or (recipients and labels.issuperset(json.loads(recipients))):
            selection["messages"].add(message_id)
    selection.items += [("person", each) for each in identities]
    # A lone first name may be someone else's too, so in later text only fuller names and addresses are banned.
    selection.phrases += [each for each in identities if len(tokens(each)) > 1]
    namesakes = {row[0] for row in db.execute("SELECT DISTINCT speaker FROM messages")} - labels
    in_full = _finder(selection.phrases)
    # "Mark" and "Will" are words too, so a lone name counts only with its capital, and a very common word never.
    lone = {each.title() for each in identities if len(tokens(each)) == 1 and each not in english.listed("stop")}
    selection.add_matches(
        db, lambda text: text not in namesakes and (in_full(text) or not lone.isdisjoint(re.findall(r"[^\W_]+", text)))
    )


def _ban_if_distinctive(db: sqlite3.Connection, selection: Selection, text: str) -> None:
    if len(tokens(text)) >= _WORDS_THAT_TELL and len(text) <= MAX_TEXT_CHARS:
        selection.phrases.append(text)
        selection.add_matches(db, _finder([text]))


def _add_replies_quoting(db: sqlite3.Connection, selection: Selection) -> None:
    """The agent's replies that repeat a run of words from what goes."""
    said = [
        row["text"]
        for row in rows_of(db, "messages", sorted(selection["messages"])[-_MOST_ECHOED_MESSAGES:])
        if row["speaker"] != "assistant"
    ]
    runs = {run for text in said for run in _runs(text)}
    replies = db.execute(
        "SELECT id, text FROM messages WHERE speaker = 'assistant' AND source_id IS NULL AND id > ?",
        [min(selection["messages"], default=0)],
    )
    selection["messages"].update(message_id for message_id, text in replies if not runs.isdisjoint(_runs(text)))


def _with_dependants(db: sqlite3.Connection, selection: Selection) -> Selection:
    """Whatever rested only on what goes, and the sessions whose summaries and tags may repeat it."""
    messages = selection["messages"]
    resting: dict[int, bool] = {}
    for observation_id, message_id in db.execute("SELECT observation_id, message_id FROM evidence"):
        resting[observation_id] = resting.get(observation_id, True) and message_id in messages
    selection["observations"].update(key for key, only_on_it in resting.items() if only_on_it)
    for row in db.execute("SELECT * FROM candidates"):
        quoted = {message_id for message_id, _ in json.loads(row["receipts"])}
        if (
            row["id"] in selection["candidates"]
            or quoted & messages
            or row["observation_id"] in selection["observations"]
        ):
            selection["candidates"].add(row["id"])
            selection["sessions.agent_summary"].add(row["session_id"])
    for row in rows_of(db, "messages", messages):
        selection.items += forgotten.message_items(row["uuid"], row["written_at"], row["text"])
        selection["sessions.agent_summary"].add(row["session_id"])
    # A missed trial opens a gap that repeats its question.
    trials = db.execute("SELECT id, message_id FROM trials")
    selection["trials"].update(trial_id for trial_id, message_id in trials if message_id in messages)
    selection["gaps"].update(map(gaps.missed_trial_key, selection["trials"]))
    selection["gaps"].update(map(gaps.missed_rehearsal_key, selection["trials"]))
    selection["gaps"].update(map(gaps.doubt_key, selection["candidates"]))
    selection["gaps"].intersection_update(key for (key,) in db.execute("SELECT key FROM gaps"))
    return selection


def _finder(phrases: list[str]) -> text_columns.Matcher:
    """It finds whole words, whatever their case and whatever stands between them."""
    wanted = [(words[0], f" {' '.join(words)} ") for words in map(tokens, phrases) if words]

    def finds(text: str) -> bool:
        folded = _folded(text)
        return any(first in folded and spelled in f" {' '.join(tokens(text))} " for first, spelled in wanted)

    return finds


def _folded(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold()


def _runs(text: str) -> set[tuple[str, ...]]:
    words = tokens(text[:20_000])
    return set(zip(*(words[start:] for start in range(_RUN_THAT_REPEATS))))


def _row(db: sqlite3.Connection, table: str, kind: str, value: str) -> sqlite3.Row:
    row_id = whole_number(value)
    row = None if row_id is None else next(rows_of(db, table, [row_id]), None)
    if row is None and kind == "source":
        row = db.execute("SELECT * FROM sources WHERE path = ?", (os.path.abspath(value),)).fetchone()
    if row is None:
        listing = "show --private" if kind == "observation" else table
        raise TwinError(f"There is no {kind} {value[:60]}. `twin {listing}` lists their ids.")
    return row

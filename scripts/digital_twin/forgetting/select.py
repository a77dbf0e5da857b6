"""Work out everything that must go with what the owner named: one function for each kind of thing."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from digital_twin import spelling
from digital_twin.drafting import correspondence
from digital_twin.errors import TwinError
from digital_twin.forgetting import matching
from digital_twin.persona import gaps, observations
from digital_twin.sessions import people, session_table
from digital_twin.store import text_columns
from digital_twin.store.audience import OWNER
from digital_twin.store.kinds import MessageKind, Origin, TaskKind
from digital_twin.store.ledger import Ledger, message_items
from digital_twin.text import squeeze, whole_number

KINDS = ("text", "message", "observation", "session", "source", "person")
MAX_TEXT_CHARS = 2000
SESSION_SUMMARIES = "sessions.agent_summary"
_DISTINCTIVE_FROM_WORDS = 8  # A shorter message may be a stock phrase, which others use too.
_MAX_QUOTED_MESSAGES = 2000
_MAX_LABEL_CHARS = 300
_LIVE_REPLIES = "SELECT id, text FROM messages WHERE speaker = 'assistant' AND source_id IS NULL"


@dataclass
class Selection:
    """What is to be erased, and what the ledger is to keep from coming back."""

    places: dict[str, set[Any]] = field(default_factory=dict)  # keys by place, as `text_columns.erase` takes them
    banned_phrases: list[str] = field(default_factory=list)
    banned_items: list[tuple[str, ...]] = field(default_factory=list)
    is_related: text_columns.Matcher | None = None  # finds what stays, though the owner may have meant it too

    def __getitem__(self, place: str) -> set[Any]:
        return self.places.setdefault(place, set())

    def add_matches(self, db: sqlite3.Connection, matches: text_columns.Matcher) -> None:
        """Add every row, field and setting whose text matches."""
        for place, keys in text_columns.matching_places(db, matches).items():
            self[place].update(keys)


def choose(db: sqlite3.Connection, kind: str, value: str) -> Selection:
    """Return what the owner named, with everything that repeats it or rests only on it."""
    if kind == "text":
        selection = _text(db, value)
    elif kind == "message":
        selection = _message(db, value)
    elif kind == "observation":
        selection = _observation(db, value)
    elif kind == "session":
        selection = _session(db, value)
    elif kind == "source":
        selection = _source(db, value)
    elif kind == "person":
        selection = _person(db, value)
    else:
        raise TwinError(f"Forget by {', '.join(KINDS)}.")
    _add_confirmations(db, selection)
    if kind != "text":
        _add_replies_quoting(db, selection)
    _add_dependants(db, selection)
    return selection


def by_ledger(db: sqlite3.Connection, ledger: Ledger) -> Selection:
    """Return what a restored or rebuilt database holds although it was forgotten."""
    selection = Selection()
    selection.add_matches(db, ledger.mentions)
    labels = [*_speakers(db), *text_columns.entries(db, text_columns.NAMES)]
    _add_correspondence(db, selection, {label for label in labels if is_forgotten_person(ledger, label)})
    for message_id, uuid, written_at, text in db.execute("SELECT id, uuid, written_at, text FROM messages"):
        if ledger.has_message(uuid, written_at, text):
            selection["messages"].add(message_id)
    for observation_id, facet, trait in db.execute("SELECT id, facet, trait FROM observations"):
        if ledger.has(*observations.ledger_item(facet, trait)):
            selection["observations"].add(observation_id)
    for source_id, path in db.execute("SELECT id, path FROM sources"):
        if ledger.has("source", path):
            selection["sources"].add(source_id)
    # A source stays if any of its messages does.
    for source_id, message_id in db.execute("SELECT source_id, id FROM messages"):
        if message_id not in selection["messages"]:
            selection["sources"].discard(source_id)
    _add_dependants(db, selection)
    return selection


def is_forgotten_person(ledger: Ledger, label: str) -> bool:
    """Return whether a speaker's or recipient's label names someone who was forgotten."""
    if not ledger or len(label) >= _MAX_LABEL_CHARS:
        return False
    return any(ledger.has("person", identity) for identity in people.handles(label))


def _text(db: sqlite3.Connection, text: str) -> Selection:
    """Select whatever holds the text, however it is spaced, punctuated or capitalised."""
    spelled = " ".join(spelling.words(text))
    has_no_word = len(spelled) < 2 and spelled.isascii()
    if has_no_word or len(text) > MAX_TEXT_CHARS:
        raise TwinError(f"The text to forget needs a word in it, and up to {MAX_TEXT_CHARS:,} characters.")
    selection = Selection(banned_phrases=[text], is_related=matching.lookalikes(text))
    selection.add_matches(db, matching.whole_words([text]))
    return selection


def _message(db: sqlite3.Connection, given_id: str) -> Selection:
    """Select one message and, if its wording is distinctive, whatever repeats it."""
    message = _row_by_id(db, "messages", given_id)
    if message is None:
        raise TwinError(f"There is no message {given_id[:60]}. `twin messages` lists their ids.")
    selection = Selection()
    selection["messages"].add(message["id"])
    text = message["text"]
    if len(spelling.words(text)) >= _DISTINCTIVE_FROM_WORDS and len(text) <= MAX_TEXT_CHARS:
        selection.banned_phrases.append(text)
        selection.add_matches(db, matching.whole_words([text]))
    return selection


def _observation(db: sqlite3.Connection, given_id: str) -> Selection:
    """Select one observation, the messages that are nothing but it, and the agent's replies that state it."""
    observation = _row_by_id(db, "observations", given_id)
    if observation is None:
        raise TwinError(f"There is no observation {given_id[:60]}. `twin show --private` lists their ids.")
    selection = Selection()
    selection["observations"].add(observation["id"])
    selection.banned_items.append(observations.ledger_item(observation["facet"], observation["trait"]))
    selection["messages"].update(_messages_that_are_it(db, observation))
    for (quote,) in db.execute("SELECT quote FROM evidence WHERE observation_id = ?", (observation["id"],)):
        selection.banned_items.append(("quote", observation["facet"], quote))
    wordings = _wordings(db, observation)
    selection.banned_items += [("claim", observations.comparable(wording)) for wording in wordings]
    states_it = matching.whole_words(wording for wording in wordings if len(spelling.words(wording)) > 2)
    selection["messages"].update(message_id for message_id, text in db.execute(_LIVE_REPLIES) if states_it(text))
    selection.is_related = states_it
    return selection


def _wordings(db: sqlite3.Connection, observation: sqlite3.Row) -> set[str]:
    """Return how the observation is worded, and how it was before the owner edited it."""
    earlier = db.execute(
        "SELECT value FROM candidates WHERE observation_id = ?1"
        " UNION SELECT quote FROM evidence WHERE observation_id = ?1 AND kind = 'owner'",
        (observation["id"],),
    )
    return {observation["value"], *(wording for (wording,) in earlier)}


def _messages_that_are_it(db: sqlite3.Connection, observation: sqlite3.Row) -> set[int]:
    """Return the rule, record, edit or terminal answer that the claim is. A message that it only quotes is none."""
    evidence = db.execute(
        "SELECT message_id, kind FROM evidence WHERE observation_id = ? ORDER BY id", (observation["id"],)
    ).fetchall()
    found = {message_id for message_id, kind in evidence if kind in ("owner", "record")}
    if observation["origin"] == Origin.INTERVIEW:
        found.update(message_id for message_id, _ in evidence[:1])
    # A review changes the observation's origin, but not that of the candidate from which it came.
    answers = db.execute(
        "SELECT receipts FROM candidates WHERE observation_id = ? AND origin = ? AND action = 'new'",
        (observation["id"], Origin.INTERVIEW),
    )
    found.update(message_id for (receipts,) in answers for message_id, _ in json.loads(receipts))
    return found


def _session(db: sqlite3.Connection, id_or_key: str) -> Selection:
    """Select one session, with its messages, trials and tasks."""
    session = session_table.find(db, id_or_key)
    if session is None:
        raise TwinError(f"There is no session {id_or_key[:60]}. `twin sessions` lists them.")
    selection = Selection()
    selection["sessions"].add(session["id"])
    for table in ("messages", "trials", "tasks"):
        selection[table].update(_ids_where(db, table, "session_id", session["id"]))
    return selection


def _source(db: sqlite3.Connection, id_or_path: str) -> Selection:
    """Select one imported source, with its messages."""
    source = _row_by_id(db, "sources", id_or_path)
    if source is None:
        source = db.execute("SELECT * FROM sources WHERE path = ?", (os.path.abspath(id_or_path),)).fetchone()
    if source is None:
        raise TwinError(f"There is no source {id_or_path[:60]}. `twin sources` lists their ids.")
    selection = Selection(banned_items=[("source", source["path"])])
    selection["sources"].add(source["id"])
    selection["messages"].update(_ids_where(db, "messages", "source_id", source["id"]))
    return selection


def _person(db: sqlite3.Connection, name: str) -> Selection:
    """Select what they wrote, what the owner wrote to them alone, and whatever has their full name or address."""
    labels = _labels_of(db, name)
    identities = {identity for label in labels for identity in people.same_person(db, label)}
    if identities & set(map(people.fold, people.owner_aliases(db))):
        raise TwinError("That name is also yours. Forget by source or by session instead.")
    selection = Selection(is_related=matching.first_names(identities))
    labels |= {name for group in people.groups(db) for name in group if people.handles(name) & identities}
    namesakes = {label for person in people.correspondents(db, OWNER) for label in person.labels} - labels
    shared = {identity for label in namesakes for identity in people.handles(label)}
    # A first name is also someone else's, or a word, so it is banned only as the whole of a label and never in text.
    distinctive = set(filter(matching.is_full_name, identities - shared))
    selection.banned_items += [("person", each) for each in distinctive | (identities & set(map(people.fold, labels)))]
    selection.banned_phrases += [*distinctive, *(label for label in labels if people.fold(label) in distinctive)]
    has_full_name = matching.whole_words(selection.banned_phrases)
    selection.add_matches(db, lambda text: text not in namesakes and has_full_name(text))
    _add_correspondence(db, selection, labels)
    return selection


def _add_correspondence(db: sqlite3.Connection, selection: Selection, labels: set[str]) -> None:
    """Add the messages from these labels and to them alone, drafts for them, and their names on those conversations."""
    if not labels:
        return
    selection[text_columns.NAMES].update(labels)
    conversations = set()
    for row in db.execute("SELECT id, session_id, source_id, speaker, recipients FROM messages"):
        is_to_them_alone = row["recipients"] and labels.issuperset(json.loads(row["recipients"]))
        if row["speaker"] in labels or is_to_them_alone:
            selection["messages"].add(row["id"])
            conversations.add((row["session_id"], row["source_id"]))
    identities = {identity for label in labels for identity in people.handles(label)}
    names_them = matching.whole_words(identities)
    for session in rows(db, "sessions", {session_id for session_id, _ in conversations}):
        if names_them(session["title"] or ""):
            selection["sessions.title"].add(session["id"])
    for source in rows(db, "sources", {source_id for _, source_id in conversations if source_id}):
        if names_them(os.path.basename(source["path"])):
            selection["sources.path"].add(source["id"])
    for draft_id, recipient in db.execute("SELECT id, title FROM tasks WHERE kind = ?", (TaskKind.DRAFT,)):
        if recipient in labels or people.fold(recipient) in identities:
            selection["tasks"].add(draft_id)


def _speakers(db: sqlite3.Connection) -> list[str]:
    imported = db.execute("SELECT DISTINCT speaker FROM messages WHERE source_id IS NOT NULL AND NOT own")
    return [speaker for (speaker,) in imported]


def _labels_of(db: sqlite3.Connection, name: str) -> set[str]:
    """Return every speaker and recipient label of the one correspondent that the name means."""
    meant = correspondence.matching(db, people.correspondents(db, OWNER), name, shortened=False)
    if not meant:
        raise TwinError(f"`twin people` lists no {name[:60]!r}. Try --text.")
    if len(meant) > 1:
        options = "; ".join(correspondence.EXACTLY + person.name for person in meant[:10])
        raise TwinError(f"Which one? {options}")
    return set(meant[0].labels)


def _add_confirmations(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the copies of a selected message that the first release stored when its claim was confirmed."""
    copies = db.execute(
        "SELECT copy.message_id, copy.quote, original.message_id, original.quote FROM evidence AS copy"
        " JOIN messages AS m ON m.id = copy.message_id JOIN evidence AS original USING (observation_id)"
        " WHERE copy.kind = 'owner' AND m.kind = ?",
        (MessageKind.CHOICE,),
    )
    for copy_id, copied, original_id, said in copies:
        if original_id in selection["messages"] and squeeze(said).startswith(copied.removesuffix("…")):
            selection["messages"].add(copy_id)


def _add_replies_quoting(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the agent's later replies that repeat a run of words from the selected messages."""
    messages = selection["messages"]
    runs: set[tuple[str, ...]] = set()
    for row in rows(db, "messages", sorted(messages)[-_MAX_QUOTED_MESSAGES:]):
        if row["speaker"] != "assistant":
            runs.update(matching.word_runs(row["text"]))
    for message_id, text in db.execute(f"{_LIVE_REPLIES} AND id > ?", [min(messages, default=0)]):
        if not runs.isdisjoint(matching.word_runs(text)):
            messages.add(message_id)


def _add_dependants(db: sqlite3.Connection, selection: Selection) -> None:
    """Add whatever rested only on the selection. Each step builds on those before it."""
    _add_observations_left_without_evidence(db, selection)
    _add_candidates(db, selection)
    _ban_messages_and_add_summaries(db, selection)
    _add_trials(db, selection)
    _add_gaps(db, selection)
    _add_steps_and_approvals(db, selection)


def _add_observations_left_without_evidence(db: sqlite3.Connection, selection: Selection) -> None:
    losing_evidence = set()
    keeping_evidence = set()
    for observation_id, message_id in db.execute("SELECT observation_id, message_id FROM evidence"):
        if message_id in selection["messages"]:
            losing_evidence.add(observation_id)
        else:
            keeping_evidence.add(observation_id)
    selection["observations"].update(losing_evidence - keeping_evidence)


def _add_candidates(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the proposals that quote a selected message or became a selected observation, and their summaries."""
    for row in db.execute("SELECT id, session_id, observation_id, receipts FROM candidates"):
        quoted = {message_id for message_id, _ in json.loads(row["receipts"])}
        is_orphaned = row["observation_id"] in selection["observations"] or row["session_id"] in selection["sessions"]
        if quoted & selection["messages"] or is_orphaned:
            selection["candidates"].add(row["id"])
        if row["id"] in selection["candidates"]:
            selection[SESSION_SUMMARIES].add(row["session_id"])


def _ban_messages_and_add_summaries(db: sqlite3.Connection, selection: Selection) -> None:
    """Keep each selected message from coming back, and add its session's summary, which may repeat it."""
    for row in rows(db, "messages", selection["messages"]):
        selection.banned_items += message_items(row["uuid"], row["written_at"], row["text"])
        selection[SESSION_SUMMARIES].add(row["session_id"])


def _add_trials(db: sqlite3.Connection, selection: Selection) -> None:
    for trial_id, message_id in db.execute("SELECT id, message_id FROM trials"):
        if message_id in selection["messages"]:
            selection["trials"].add(trial_id)


def _add_gaps(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the gaps that repeat a selected trial's question or a selected proposal."""
    keys = selection["gaps"]
    keys.update(map(gaps.missed_trial_key, selection["trials"]))
    keys.update(map(gaps.missed_rehearsal_key, selection["trials"]))
    keys.update(map(gaps.doubt_key, selection["candidates"]))
    keys.intersection_update(key for (key,) in db.execute("SELECT key FROM gaps"))
    for key, observation_id, session_id in db.execute("SELECT key, observation_id, session_id FROM gaps"):
        if observation_id in selection["observations"] or session_id in selection["sessions"]:
            keys.add(key)


def _add_steps_and_approvals(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the tasks that belong to a selected one. Each has a higher id than the task that it belongs to."""
    for task_id, parent_id in db.execute("SELECT id, parent_id FROM tasks ORDER BY id"):
        if parent_id in selection["tasks"]:
            selection["tasks"].add(task_id)


def rows(db: sqlite3.Connection, table: str, ids: Iterable[int]) -> Iterator[sqlite3.Row]:
    for row_id in sorted(ids):
        yield from db.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id,))


def _row_by_id(db: sqlite3.Connection, table: str, given_id: str) -> sqlite3.Row | None:
    row_id = whole_number(given_id)
    if row_id is None:
        return None
    return next(rows(db, table, [row_id]), None)


def _ids_where(db: sqlite3.Connection, table: str, column: str, value: int) -> set[int]:
    return {row_id for (row_id,) in db.execute(f"SELECT id FROM {table} WHERE {column} = ?", [value])}

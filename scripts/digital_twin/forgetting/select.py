"""Work out everything that must go with what the owner named: one function for each kind of thing."""

from __future__ import annotations

import json
import os
import sqlite3

from digital_twin import spelling
from digital_twin.drafting import correspondence
from digital_twin.errors import TwinError
from digital_twin.forgetting import dependants, matching
from digital_twin.forgetting.selection import LIVE_REPLIES, Selection, rows
from digital_twin.persona import observations, rejection
from digital_twin.rules import scopes
from digital_twin.sessions import people, session_table
from digital_twin.store import text_columns
from digital_twin.store.audience import OWNER
from digital_twin.store.kinds import Origin, TaskKind
from digital_twin.store.ledger import Ledger, person_item
from digital_twin.tasks import task_table
from digital_twin.text import whole_number

KINDS = ("text", "message", "observation", "session", "source", "person")
MAX_TEXT_CHARS = 2000
_DISTINCTIVE_FROM_WORDS = 8  # A shorter message may be a stock phrase, which others use too.
_MAX_LABEL_CHARS = 300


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
    dependants.add_copies(db, selection)
    if kind != "text":
        dependants.add_replies_quoting(db, selection)
    dependants.add(db, selection)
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
    dependants.add(db, selection)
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
    wordings = set()
    for each in rows(db, "observations", rejection.with_duplicates(db, observation["id"])):
        selection["observations"].add(each["id"])
        selection["messages"].update(_messages_that_are_it(db, each))
        selection.banned_items.append(observations.ledger_item(each["facet"], each["trait"]))
        for (quote,) in db.execute("SELECT quote FROM evidence WHERE observation_id = ?", (each["id"],)):
            selection.banned_items.append(("quote", each["facet"], quote))
        wordings |= _wordings(db, each)
    selection.banned_items += [("claim", observations.comparable(wording)) for wording in wordings]
    states_it = matching.whole_words(wording for wording in wordings if len(spelling.words(wording)) > 2)
    selection["messages"].update(message_id for message_id, text in db.execute(LIVE_REPLIES) if states_it(text))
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
        paths = (id_or_path, os.path.abspath(id_or_path))  # An uploaded or pushed source has a name, and no path.
        source = db.execute("SELECT * FROM sources WHERE path IN (?, ?)", paths).fetchone()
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
    _add_rules_for(db, selection, labels)
    return selection


def _add_rules_for(db: sqlite3.Connection, selection: Selection, labels: set[str]) -> None:
    """Add the rules and offers for this person alone. Left behind, they would pass to the next of that first name."""
    everyone = people.correspondents(db, OWNER)

    def is_for_them(scope: str | None) -> bool:
        kind, name = scopes.parts(scope)
        meant = correspondence.matching(db, everyone, name, shortened=False) if kind == scopes.PERSON else []
        return len(meant) == 1 and labels.issuperset(meant[0].labels)

    scoped = db.execute("SELECT id, scope FROM observations WHERE scope IS NOT NULL").fetchall()
    selection["observations"].update(rule_id for rule_id, scope in scoped if is_for_them(scope))
    offers = task_table.find(db, kind=TaskKind.OFFER)
    selection["tasks"].update(offer.id for offer in offers if is_for_them(offer.detail("scope")))


def _add_correspondence(db: sqlite3.Connection, selection: Selection, labels: set[str]) -> None:
    """Add the messages from these labels and to them alone, drafts for them, and their names on those conversations."""
    if not labels:
        return
    selection[text_columns.NAMES].update(labels)
    conversations = set()
    for row in db.execute("SELECT * FROM messages"):
        is_to_them_alone = row["recipients"] and labels.issuperset(json.loads(row["recipients"]))
        if row["speaker"] in labels or is_to_them_alone:
            selection["messages"].add(row["id"])
            conversations.add((row["session_id"], row["source_id"]))
        if row["speaker"] in labels and row["written_at"]:
            selection.banned_items.append(person_item(row["written_at"], row["text"]))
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


def _row_by_id(db: sqlite3.Connection, table: str, given_id: str) -> sqlite3.Row | None:
    row_id = whole_number(given_id)
    if row_id is None:
        return None
    return next(rows(db, table, [row_id]), None)


def _ids_where(db: sqlite3.Connection, table: str, column: str, value: int) -> set[int]:
    return {row_id for (row_id,) in db.execute(f"SELECT id FROM {table} WHERE {column} = ?", [value])}

"""Add to a selection what only repeats it, or rests only on it."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.forgetting import matching
from digital_twin.forgetting.selection import LIVE_REPLIES, SESSION_SUMMARIES, Selection, rows
from digital_twin.persona import gaps, observations
from digital_twin.store.audience import PUBLIC, stands_sql
from digital_twin.store.kinds import MessageKind, Origin
from digital_twin.store.ledger import message_items
from digital_twin.text import squeeze

_MAX_QUOTED_MESSAGES = 2000


def add_copies(db: sqlite3.Connection, selection: Selection) -> None:
    """Add what is a selected message word for word."""
    _add_confirmations(db, selection)
    _add_claims_that_are_its_messages(db, selection)


def add_replies_quoting(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the agent's later replies that repeat a run of words from the selected messages."""
    messages = selection["messages"]
    runs: set[tuple[str, ...]] = set()
    for row in rows(db, "messages", sorted(messages)[-_MAX_QUOTED_MESSAGES:]):
        if row["speaker"] != "assistant":
            runs.update(matching.word_runs(row["text"]))
    for message_id, text in db.execute(f"{LIVE_REPLIES} AND id > ?", [min(messages, default=0)]):
        if not runs.isdisjoint(matching.word_runs(text)):
            messages.add(message_id)


def add(db: sqlite3.Connection, selection: Selection) -> None:
    """Add whatever rested only on the selection. Each step builds on those before it."""
    _add_observations_left_without_evidence(db, selection)
    _add_earlier_wordings(db, selection)
    _add_portrait_lines(db, selection)
    _add_candidates(db, selection)
    _ban_messages_and_add_summaries(db, selection)
    _add_trials(db, selection)
    _add_gaps(db, selection)
    _add_promises_and_dismissals(db, selection)
    _add_steps_and_approvals(db, selection)


def _add_confirmations(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the copies of a selected message that the first release stored when its claim was confirmed."""
    copies = db.execute(
        "SELECT copy.message_id, copy.quote, original.message_id, original.quote FROM evidence AS copy"
        " JOIN messages AS m ON m.id = copy.message_id JOIN evidence AS original USING (observation_id)"
        " WHERE copy.kind = 'owner' AND m.kind = ?",
        (MessageKind.CHOICE,),
    )
    for copy_id, copied, original_id, said in copies:
        if original_id in selection["messages"] and _is_copy(copied, said):
            selection["messages"].add(copy_id)


def _add_claims_that_are_its_messages(db: sqlite3.Connection, selection: Selection) -> None:
    """Add an answer, rule or edit that is a selected message word for word, unless a message that stays says so too."""
    going = set()
    staying = set()
    quotes = db.execute(
        "SELECT o.id, message_id, value, quote FROM observations AS o JOIN evidence ON observation_id = o.id"
    )
    for observation_id, message_id, value, quote in quotes:
        if not _is_copy(value, quote):
            continue
        if message_id in selection["messages"]:
            going.add(observation_id)
        else:
            staying.add(observation_id)
    selection["observations"].update(going - staying)


def _is_copy(wording: str, quote: str) -> bool:
    """Return whether the wording is the quote, perhaps cut short."""
    if wording.endswith("…"):
        return squeeze(quote).startswith(wording[:-1])
    return observations.comparable(wording) == observations.comparable(quote)


def _add_observations_left_without_evidence(db: sqlite3.Connection, selection: Selection) -> None:
    losing_evidence = set()
    keeping_evidence = set()
    for observation_id, message_id in db.execute("SELECT observation_id, message_id FROM evidence"):
        if message_id in selection["messages"]:
            losing_evidence.add(observation_id)
        else:
            keeping_evidence.add(observation_id)
    unsupported = losing_evidence - keeping_evidence
    selection["observations"].update(unsupported)
    # The owner's verdict would go with the row, and other messages could bring the claim back.
    for row in rows(db, "observations", unsupported):
        is_habit = row["trait"].startswith("habit_")
        was_changed = row["origin"] == Origin.REVIEWED or not PUBLIC.allows(row["private"])
        if row["status"] == "rejected" or (is_habit and was_changed):
            selection.banned_items.append(observations.ledger_item(row["facet"], row["trait"]))


def _add_earlier_wordings(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the overruled rules and edits of a selected observation, which without it would stand again."""
    overruled = db.execute(
        "SELECT e.observation_id, m.id FROM evidence AS e CROSS JOIN messages AS m ON m.id = e.message_id"
        f" WHERE e.kind = 'owner' AND NOT {stands_sql('m')}"
    )
    for observation_id, message_id in overruled:
        if observation_id in selection["observations"]:
            selection["messages"].add(message_id)


def _add_portrait_lines(db: sqlite3.Connection, selection: Selection) -> None:
    citations = db.execute("SELECT from_id, to_id FROM links WHERE kind = 'cites'").fetchall()
    selection["observations"].update([line_id for line_id, cited in citations if cited in selection["observations"]])


def _add_candidates(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the proposals that quote a selected message, or became or doubt a selected observation, with summaries."""
    for row in db.execute("SELECT id, session_id, action, observation_id, target_id, receipts FROM candidates"):
        about = row["target_id"] if row["action"] == "uncertain" else row["observation_id"]
        quoted = {message_id for message_id, _ in json.loads(row["receipts"])}
        is_orphaned = about in selection["observations"] or row["session_id"] in selection["sessions"]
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


def _add_promises_and_dismissals(db: sqlite3.Connection, selection: Selection) -> None:
    resting = db.execute("SELECT t.id, m.id FROM tasks AS t CROSS JOIN messages AS m ON m.uuid = t.fingerprint")
    selection["tasks"].update(task_id for task_id, message_id in resting if message_id in selection["messages"])


def _add_steps_and_approvals(db: sqlite3.Connection, selection: Selection) -> None:
    """Add the tasks that belong to a selected one. Each has a higher id than the task that it belongs to."""
    for task_id, parent_id in db.execute("SELECT id, parent_id FROM tasks ORDER BY id"):
        if parent_id in selection["tasks"]:
            selection["tasks"].add(task_id)

"""A rule with a scope: offered by the agent, and in force once the owner takes it."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.persona import claims, observations
from digital_twin.rules import conflicts, scopes
from digital_twin.sessions import messages
from digital_twin.sessions.live_message import Record
from digital_twin.store import audit
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.kinds import MessageKind, TaskKind, TaskStatus
from digital_twin.tasks import suggestions, task_table
from digital_twin.tasks.task_table import Task
from digital_twin.text import squeeze


def add(db: sqlite3.Connection, name: str, text: str, scope: str | None) -> int:
    """Store the offer and return its id. It voids an undecided one of that name."""
    text = suggestions.checked(squeeze(text), "rule", observations.MAX_VALUE_CHARS)
    name = suggestions.checked_title(name, "name")
    details = json.dumps({"scope": scope} if scope else {}, ensure_ascii=False)
    for older in task_table.find(db, TaskStatus.WAITING, kind=TaskKind.OFFER, title=name):
        if (older.body, older.details) == (text, details):
            return older.id
        task_table.update(db, older.id, status=TaskStatus.VOID)
    offer_id = task_table.add(db, TaskKind.OFFER, TaskStatus.WAITING, name, text, details=details)
    audit.note(db, "agent", "draft", f"{TaskKind.OFFER} {offer_id}")
    return offer_id


def opposed(db: sqlite3.Connection, offer: Task, audience: Audience = PUBLIC) -> list[str]:
    """Return the rules in force that it may conflict with, each with its id."""
    return [f"#{rule_id} {wording}" for rule_id, wording in conflicting(db, offer, audience)]


def conflicting(db: sqlite3.Connection, offer: Task, audience: Audience) -> list[tuple[int, str]]:
    found = conflicts.against(offer.body, offer.detail("scope"), claims.rules(db, audience))
    return [(rule.id, scopes.worded(rule)) for rule in found]


def take(db: sqlite3.Connection, offer: Task) -> int:
    """Turn the offer into a rule, and return the rule's id. The wording is the agent's, so it is never voice."""
    record = Record.create(MessageKind.CHOICE, offer.body, private=False, mode="review")
    message_id = messages.insert_live(db, f"review-{record.time[:10]}", record)
    db.execute("DELETE FROM tasks WHERE id = ?", (offer.id,))  # Whoever forgets the rule leaves no copy here.
    return observations.remember(db, message_id, record.text, store_private=False, scope=offer.detail("scope") or None)

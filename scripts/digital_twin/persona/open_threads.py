"""Questions about what the owner's own material left open. A friend would ask these before any from a list."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice, zip_longest

from digital_twin.persona import pages
from digital_twin.persona.model import Model, Observation
from digital_twin.persona.questions import Question
from digital_twin.sessions import people
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import Basis, MessageKind, Origin, Share
from digital_twin.text import clip

KEY_STARTS = ("thread_", "person_")
_MOST_OF_A_KIND = 100
_CLAIM_CHARS = 160
_PLAN_IS_OLD_AFTER = timedelta(days=60)
_RECENT_MESSAGES = 20_000
_FREQUENT_FROM = 20
_PLAN = re.compile(
    r"(?:(?:is|was|has|had) )?(?:plan(?:s|ned|ning)|intend(?:s|ing)|hop(?:es|ing)|going to|about to|booked|applied|"
    r"applying|training for|preparing|saving|considering|thinking (?:of|about))\b"
    r"|.*\b(?:upcoming|next (?:week|month))\b",
    re.IGNORECASE,
)
_SMALL_PLAN = re.compile(r"\b(?:again|today|tonight|tomorrow|weekend)\b", re.IGNORECASE)
# Loss and courtship are not secret, but only the owner should bring them up.
_SORE = re.compile(
    r"\b(?:died|dead|death|dying|passed away|funeral|grie[fv]\w*|widow\w*|late (?:mo|fa|wi|hu|br|si)\w+|broke up|"
    r"break-?up|split up|ex|estranged|fell out|abus\w+|bull(?:ied|ying)|hospital|ill|lost (?:his|her|their|a)|"
    r"dating|(?:first|second|a) date|crush|romance|romantic|propose to|marry|for a baby)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")


def find(db: sqlite3.Connection, model: Model) -> list[Question]:
    """Return the questions, the kinds taking turns. A page with anything sensitive or sore on it is left alone."""
    by_subject = pages.by_subject(each for each in model.active if each.subject)
    open_pages = [members for members in by_subject.values() if not any(map(_is_delicate, members))]
    kinds = (_old_plans(open_pages, model.as_of), _strangers(db, model), _guesses(open_pages), _thin(open_pages))
    found: dict[str, Question] = {}
    for question in chain.from_iterable(zip_longest(*(islice(kind, _MOST_OF_A_KIND) for kind in kinds))):
        if question:
            found.setdefault(question.id, question)
    return list(found.values())


def _is_delicate(claim: Observation) -> bool:
    return claim.share == Share.SENSITIVE or bool(_SORE.search(f"{claim.page} | {claim.value} | {claim.quotes[0]}"))


def _old_plans(open_pages: list[list[Observation]], today: date) -> Iterator[Question]:
    """Yield each page's latest plan, if it is old and nothing later on the page speaks of it. The newest come first."""
    old = (today - _PLAN_IS_OLD_AFTER).isoformat()
    plans = []
    for members in open_pages:
        planned = (each for each in members if _PLAN.match(each.value) and not _is_small(each))
        plan = next((each for each in planned if each.last_seen <= old), None)
        if plan and not any(_follows_up(each, plan) for each in members if each.last_seen > plan.last_seen):
            plans.append(plan)
    for plan in sorted(plans, key=lambda each: (each.last_seen, each.id), reverse=True):
        text = f"I have this from {date.fromisoformat(plan.last_seen):%B %Y}: {_quoted(plan)}. What came of it?"
        yield _about(plan, text, "a plan whose outcome is unknown")


def _is_small(plan: Observation) -> bool:
    return plan.is_of_one_day or bool(_SMALL_PLAN.search(plan.value))


def _follows_up(later: Observation, plan: Observation) -> bool:
    """Return whether they share a name, or two long words."""
    shared = set(_WORD.findall(plan.value)[1:]) & set(_WORD.findall(later.value))
    return sum(2 if word[0].isupper() else len(word) > 4 for word in shared if word != plan.subject) >= 2


def _guesses(open_pages: list[list[Observation]]) -> Iterator[Question]:
    for members in open_pages:
        for claim in filter(_was_only_read, members):
            if claim.basis == Basis.INFERRED and claim.evidence_count == 1:
                text = f"Reading between your lines, I guessed: {_quoted(claim)}. How would you put it?"
                yield _about(claim, text, "inferred from one message")
                break


def _thin(open_pages: list[list[Observation]]) -> Iterator[Question]:
    alone = [members[0] for members in open_pages if len(members) == 1 and _was_only_read(members[0])]
    # What was said often, or at length, matters more to them.
    for claim in sorted(alone, key=lambda each: (each.evidence_count, len(each.value), each.id), reverse=True):
        if claim.basis == Basis.SAID and not _PLAN.match(claim.value):
            text = f"On {claim.page}, all I have is {_quoted(claim)}. What more would a close friend know?"
            yield _about(claim, text, "a thin page")


def _strangers(db: sqlite3.Connection, model: Model) -> Iterator[Question]:
    """Yield a question on each person whom the owner often writes to alone, and whom no claim names."""
    rows = db.execute(
        "SELECT recipients, count(*), min(session_id) FROM (SELECT recipients, session_id FROM messages"
        f" WHERE voice AND {PUBLIC.sql()} AND source_id IS NOT NULL ORDER BY id DESC LIMIT {_RECENT_MESSAGES})"
        f" WHERE recipients IS NOT NULL GROUP BY 1 HAVING count(*) >= {_FREQUENT_FROM} ORDER BY 2 DESC, 1"
    ).fetchall()
    if not rows:
        return
    told = "\n".join(f"{each.subject or ''} {each.value}" for each in model.active if not each.is_habit)
    named = set(_WORD.findall(people.fold(" ".join([told, *people.owner_aliases(db)]))))
    for recipients, _, first_conversation in rows:
        label, *others = json.loads(recipients) or [""]
        name = label.partition("<")[0].strip() or label.strip("<>")
        if others or not name[:1].isalpha() or name in ("assistant", "unknown"):
            continue
        first_names = {word for each in people.same_person(db, name) for word in _called(each)}
        if first_names.isdisjoint(named):
            named.update(first_names)
            name = clip(name, 60)
            text = f"You've written to {name} a lot, and I know nothing of them. How do you two know each other?"
            reason = "a frequent correspondent of whom nothing is known"
            yield Question(f"person_{first_conversation}", "relationships", name, text, reason=reason, subject=name)


def _called(identity: str) -> list[str]:
    """Return what a claim would call someone: a first name, or from treyes@example.org also the likely surname."""
    first = re.findall(r"[^\W_]+", identity)[:1]
    return first + [word[1:] for word in first if "@" in identity and len(word) > 4]


def _was_only_read(claim: Observation) -> bool:
    """What the owner told the interviewer was followed up then."""
    return claim.origin == Origin.AGENT and not any(each.message_kind in MessageKind.LIVE for each in claim.evidence)


def _quoted(claim: Observation) -> str:
    return f'"{clip(claim.value, _CLAIM_CHARS).rstrip(".")}"'


def _about(claim: Observation, text: str, reason: str) -> Question:
    key = f"thread_{claim.id}"
    return Question(key, claim.facet, claim.page, text, reason=reason, subject=claim.page, also=tuple(claim.also))

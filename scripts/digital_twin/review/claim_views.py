"""The portrait, subjects, inbox and contradictions as the page shows them: each claim with its receipts."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterable, Sequence
from typing import TypedDict

from digital_twin.context import about, correspondent
from digital_twin.errors import TwinError
from digital_twin.persona import claims, model, portrait
from digital_twin.review import verdicts
from digital_twin.store import clock
from digital_twin.store.audience import OWNER, PUBLIC
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home
from digital_twin.store.kinds import Origin, PortraitStatus
from digital_twin.today.items import Item

_RECEIPTS = 3


class Receipt(model.EvidenceView):
    time: str  # as its message has it. `date` is in UTC, and may be another day on the owner's clock.


class ShownClaim(model.StandaloneObservation):
    page: str
    page_key: str
    heard_at: str  # `last_seen`, with its time where that is known
    receipts: list[Receipt]


class ShownLine(portrait.LineView):
    by_owner: bool


class StruckLine(TypedDict):
    id: int
    text: str


class ShownSubject(about.Subject):
    key: str


class Portrait(TypedDict):
    lines: list[ShownLine]
    struck: list[StruckLine]
    subjects: list[ShownSubject]


class SubjectPage(TypedDict):
    subject: str
    claims: list[ShownClaim]
    before: dict[int, list[about.Earlier]]
    mentions: list[ShownClaim]
    correspondent: correspondent.Correspondent | None
    open: dict[str, list[Item]]


class Unseen(TypedDict):
    total: int
    observations: list[ShownClaim]


def portrait_of(home: Home) -> Portrait:
    """Return the portrait and the subjects as the owner's agent has them, which is without private claims."""
    with connect(home) as db, reading(db):
        known = claims.read(db, PUBLIC)
        struck = db.execute(
            f"SELECT id, value FROM observations WHERE status = ? AND {PUBLIC.sql()} ORDER BY id DESC",
            (PortraitStatus.STRUCK,),
        )
        return {
            "lines": [{**each.describe(), "by_owner": each.by_owner} for each in portrait.lines(db, known, PUBLIC)],
            "struck": [{"id": line_id, "text": text} for line_id, text in struck],
            "subjects": [{**each, "key": _key_of(each["name"])} for each in about.subjects_of(known)],
        }


def cited(home: Home, ids: Sequence[int]) -> list[ShownClaim]:
    with connect(home) as db, reading(db):
        return _by_id(db, ids)


def subject(home: Home, key: str) -> SubjectPage:
    with connect(home) as db, reading(db):
        names = [each["name"] for each in about.subjects_of(claims.read(db, OWNER))]
        name = next((each for each in names if _key_of(each) == key), None)
        if name is None:
            raise TwinError("Nothing is filed under this subject any more.")
        page = about.page(db, OWNER, name)
        return {
            "subject": page["subject"],
            "claims": _by_id(db, [each["id"] for each in page["claims"]]),
            "before": {each["id"]: each["before"] for each in page["claims"]},
            "mentions": _by_id(db, [each["id"] for each in page["mentions"]]),
            "correspondent": page["correspondent"],
            "open": page["open"],
        }


def unseen(home: Home) -> Unseen:
    """Return what the owner has not looked at, newest first, and counted habits last."""
    with connect(home) as db, reading(db):
        ids = verdicts.unreviewed(db)
        listed = [each for each in model.load(db, clock.today(), OWNER).active if each.id in ids]
        listed.sort(key=lambda each: (each.origin == Origin.MEASURED, -each.id))
        return {"total": len(listed), "observations": shown(db, listed[: verdicts.MOST_AT_ONCE])}


def contradictions(home: Home, most: int) -> list[list[ShownClaim]]:
    with connect(home) as db, reading(db):
        return [shown(db, pair) for pair in model.load(db, clock.today(), OWNER).contradictions()[:most]]


def shown(db: sqlite3.Connection, observations: Iterable[model.Observation]) -> list[ShownClaim]:
    described: list[ShownClaim] = []
    for each in observations:
        newest = receipts(db, each, _RECEIPTS)
        heard_at = next((one["time"] for one in newest if one["date"] == each.last_seen), each.last_seen)
        described.append(
            {
                **each.describe_alone(),
                "page": each.page,
                "page_key": _key_of(each.page),
                "heard_at": heard_at,
                "receipts": newest,
            }
        )
    return described


def receipts(db: sqlite3.Connection, observation: model.Observation, most: int) -> list[Receipt]:
    query = "SELECT coalesce(written_at, stored_at) FROM messages WHERE id = ?"
    newest = observation.receipts()[:most]
    return [{**each, "time": db.execute(query, (each["message_id"],)).fetchone()[0]} for each in newest]


def _key_of(subject_name: str) -> str:
    """Return what stands for a subject in the page's address. A browser's history would keep the name itself."""
    return hashlib.blake2b(subject_name.encode(), digest_size=8).hexdigest()


def _by_id(db: sqlite3.Connection, ids: Sequence[int]) -> list[ShownClaim]:
    return shown(db, model.some(db, clock.today(), OWNER, ids))

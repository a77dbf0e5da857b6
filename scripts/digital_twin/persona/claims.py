"""Read claims with their evidence and links, unscored. The prompt hook reads a few, so this imports little."""

from __future__ import annotations

import re
import sqlite3

from digital_twin.persona import sensitivity
from digital_twin.persona.dimensions import WORKING_FACETS
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import Basis, MessageKind, Origin, Share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import TypeVar

    _Claim = TypeVar("_Claim", bound="Claim")

_MESSAGE_START_CHARS = 600


class Evidence:
    __slots__ = ("day", "kind", "message_id", "message_kind", "message_start", "quote", "text_hash")

    def __init__(self, row: sqlite3.Row) -> None:
        self.message_id: int = row["message_id"]
        self.kind: str = row["kind"]
        self.quote: str = row["quote"]
        self.text_hash: int = row["text_hash"]
        self.day: str = row["day"]
        self.message_kind: str = row["message_kind"]
        self.message_start: str = row["message_start"]  # only to judge whether it was said in confidence


class Claim:
    def __init__(self, row: sqlite3.Row) -> None:
        self.id: int = row["id"]
        self.dimension: str = row["dimension"]
        self.facet: str = row["facet"]
        self.trait: str = row["trait"]
        self.value: str = row["value"]
        self.specificity: str = row["specificity"]
        self.context: str | None = row["context"]
        self.scope: str | None = row["scope"]  # of a rule that does not hold everywhere
        self.origin: str = row["origin"]
        self.status: str = row["status"]
        self.private = bool(row["private"])
        self.subject: str | None = row["subject"]
        self.also: list[str] = row["also"].split(", ") if row["also"] else []
        self.basis = _basis(row["basis"], self.origin)
        self.owner_share: str | None = row["owner_share"]
        self._agent_share: str | None = row["share"]
        self._share: str | None = self.owner_share
        # The day on which the owner last confirmed or edited it.
        self.vouched_on: str | None = None
        if self.origin == Origin.REVIEWED:
            self.vouched_on = (row["reviewed_at"] or row["created_at"])[:10]
        self.evidence: list[Evidence] = []  # newest first
        self.links: tuple[tuple[str, Claim], ...] = ()

    @property
    def page(self) -> str:
        """Return the name of its page. Until it is filed under a subject, that is its facet's."""
        return self.subject or self.facet.replace("_", " ")

    @property
    def wording(self) -> str:
        """Return all that a reader is shown of it, but its quotes."""
        return f"{self.id}\n{self.page}\n{self.trait}\n{self.value}\n{self.context or ''}"

    @property
    def is_marked(self) -> bool:
        """Return whether the agent or the owner has said who may be told."""
        return bool(self.owner_share or self._agent_share)

    @property
    def is_rule(self) -> bool:
        return self.origin == Origin.OWNER

    @property
    def is_habit(self) -> bool:
        return self.basis == Basis.COUNTED

    @property
    def is_of_one_day(self) -> bool:
        """Return whether it names a day of the year in which it was said, as news does and a lasting fact does not."""
        year = self.last_seen[:4]
        return re.search(rf"\b\d\d?\S* (?:\w+ )?{year}|{year}-\d\d-\d\d", self.value) is not None

    @property
    def last_seen(self) -> str:
        return max(self.evidence[0].day, self.vouched_on or "")

    @property
    def quotes(self) -> list[str]:
        """Return its quotes, newest first. Where the reader is given none, this is one empty text."""
        return list(dict.fromkeys(each.quote for each in self.evidence))

    @property
    def share(self) -> str:
        """Return who may be told: the owner's choice, or else the stricter of the agent's and the word list's."""
        if self._share is None:
            marked = self._agent_share or self._share_by_facet()
            self._share = Share.SENSITIVE if self._sign_of_sensitivity(marked) else marked
        return self._share

    @property
    def why_sensitive(self) -> str:
        """Return, for a claim that is sensitive, what follows "because"."""
        if self.owner_share:
            return "you marked it"
        if self._agent_share == Share.SENSITIVE:
            return "the agent marked it"
        return self._sign_of_sensitivity(self._agent_share or self._share_by_facet())

    def _sign_of_sensitivity(self, marked: str) -> str:
        if self.is_habit:
            cue = sensitivity.cue_in(self.value)  # Its examples are about anything.
            return cue and f'it has "{cue}"'
        if any(each.message_kind == MessageKind.HEALTH for each in self.evidence):
            return "it rests on a health record"
        if self.subject and self.subject.lower() == "health":
            return "it is filed under health"
        # A personal claim may only hint at what its quote says outright. A way of working stands without its quote.
        quotes = [] if marked == Share.WORK else self.quotes
        if cue := sensitivity.cue_in(" | ".join([self.page, self.trait, self.value, self.context or "", *quotes])):
            return f'it or its quote has "{cue}"'
        is_confided = any(sensitivity.is_confided(each.message_start) for each in self.evidence)
        return "it was said in confidence" if is_confided else ""

    def _share_by_facet(self) -> str:
        # Favourite words often tell of a person's life.
        is_of_working_self = self.facet in WORKING_FACETS and not self.trait.startswith("habit_pet_")
        return Share.WORK if is_of_working_self else Share.PERSONAL


def read(db: sqlite3.Connection, audience: Audience, ids: Iterable[int] | None = None) -> dict[int, Claim]:
    """Return those claims, or all, as far as the audience may know them. Those linked to them come too."""
    if ids is None:
        found = read_rows(db, audience, Claim, "status != 'rejected'")
    else:
        found = read_rows(db, audience, Claim, among(db, ids), few=True)
    allowed = {key: claim for key, claim in found.items() if audience.allows_claim(claim)}
    link(db, allowed, few=ids is not None)
    return allowed


def read_rows(
    db: sqlite3.Connection, audience: Audience, kind: type[_Claim], condition: str, *, few: bool = False
) -> dict[int, _Claim]:
    """Return the claims that meet the condition and have evidence. Of the audience, only privacy is heeded."""
    rows = db.execute(f"SELECT * FROM observations WHERE {condition} AND {audience.sql()} ORDER BY id")
    claims = {row["id"]: kind(row) for row in rows}
    of_them = f"e.observation_id IN ({_listed(claims)})" if few else "1"
    # CROSS JOIN keeps SQLite from starting at the far larger table of messages.
    evidence = db.execute(
        "SELECT e.*, substr(coalesce(m.written_at, m.stored_at), 1, 10) AS day, m.kind AS message_kind,"
        f" substr(m.text, 1, {_MESSAGE_START_CHARS}) AS message_start FROM evidence AS e"
        f" CROSS JOIN messages AS m ON m.id = e.message_id WHERE {of_them} AND {audience.sql('m')}"
    )
    for row in evidence:
        if claim := claims.get(row["observation_id"]):
            claim.evidence.append(Evidence(row))
    for claim in claims.values():
        claim.evidence.sort(key=lambda each: (each.day, each.message_id, each.kind), reverse=True)
        if any(each.kind == "owner" for each in claim.evidence):
            claim.evidence = _standing_evidence(claim)
    return {key: claim for key, claim in claims.items() if claim.evidence}


def link(db: sqlite3.Connection, claims: Mapping[int, Claim], *, few: bool = False) -> None:
    """Give the claims their links to each other."""
    from_them = f"from_id IN ({_listed(claims)})" if few else "1"
    for from_id, to_id, kind in db.execute(f"SELECT * FROM links WHERE {from_them} ORDER BY from_id, to_id"):
        newer, older = claims.get(from_id), claims.get(to_id)
        if newer is None or older is None:
            continue
        if kind == "supersedes":
            newer.links += ((kind, older),)
            older.links += (("superseded_by", newer),)
        elif newer.status == older.status == "active":
            newer.links += ((kind, older),)
            older.links += ((kind, newer),)


def rule_ids(db: sqlite3.Connection) -> list[int]:
    """Return the ids of what the owner stated outright, newest first."""
    rows = db.execute("SELECT id FROM observations WHERE origin = 'owner' AND status = 'active' ORDER BY id DESC")
    return [each for (each,) in rows]


def rules(db: sqlite3.Connection, audience: Audience) -> list[Claim]:
    """Return the rules that the audience may know, newest first, wherever they hold."""
    ids = rule_ids(db)
    known = read(db, audience, ids)
    return [known[each] for each in ids if each in known]


def _basis(stored: str | None, origin: str) -> str:
    if stored == Basis.COUNTED or origin == Origin.MEASURED:
        return Basis.COUNTED
    if origin == Origin.AGENT:
        return stored or Basis.INFERRED
    return Basis.SAID


def _standing_evidence(claim: Claim) -> list[Evidence]:
    """Leave out the wordings that an edit replaced, and confirmations that were stored in the twin's words."""
    stated = [each for each in claim.evidence if each.kind == "owner"]
    last_edit = max((each.message_id for each in stated if each.message_kind == MessageKind.CORRECTION), default=0)
    confirmations = [each for each in stated if each.message_kind == MessageKind.CHOICE]
    replaced = [each for each in stated if each.message_id < last_edit and each.quote != claim.value]
    standing = [each for each in claim.evidence if each not in confirmations and each not in replaced]
    if standing:
        return standing
    confirmations[0].quote = ""  # A claim that has nothing left but its confirmation still stands, without a quote.
    return confirmations[:1]


def among(db: sqlite3.Connection, ids: Iterable[int]) -> str:
    """Return a condition for those claims and the ones linked to them, unless rejected."""
    wanted = list(ids)
    listed = _listed(wanted)
    linked = db.execute(
        f"SELECT to_id FROM links WHERE kind != 'cites' AND from_id IN ({listed})"
        f" UNION ALL SELECT from_id FROM links WHERE kind != 'cites' AND to_id IN ({listed})"
    )
    return f"status != 'rejected' AND id IN ({_listed([*wanted, *(each for (each,) in linked)])})"


def _listed(ids: Iterable[int]) -> str:
    return ",".join(str(int(each)) for each in ids)

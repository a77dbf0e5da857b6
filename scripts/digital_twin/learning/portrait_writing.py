"""Check the portrait that the agent sends, and put it in place of the last one."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from digital_twin.errors import TwinError
from digital_twin.persona import claims, observations
from digital_twin.persona.claims import Claim
from digital_twin.persona.observations import ObservationFields, comparable
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import Origin, PortraitStatus
from digital_twin.store.ledger import Ledger
from digital_twin.text import squeeze, whole_number

MAX_LINES = 30
MAX_LINE_CHARS = 200
MAX_CHARS = 2400
MAX_CITES = 12


class _Sent(NamedTuple):
    text: str
    cites: list[int]


def replace(db: sqlite3.Connection, sent: Sequence[object], ledger: Ledger) -> int:
    """Store the lines and return how many, or raise with every fault. Those that the owner edited stay."""
    if not 0 < len(sent) <= MAX_LINES:
        raise TwinError(f"A portrait has 1 to {MAX_LINES} lines; this has {len(sent):,}.")
    lines = list(map(_read, sent))
    known = claims.read(db, PUBLIC, {each for line in lines for each in line.cites[:MAX_CITES]})
    struck = _wordings(db, PortraitStatus.STRUCK)
    faults = [
        f"Line {number} {fault}"
        for number, line in enumerate(lines, 1)
        if (fault := _fault(line, known, struck, ledger))
    ]
    if (chars := sum(len(line.text) for line in lines)) > MAX_CHARS:
        faults.append(f"It has {chars:,} characters: shorten it to {MAX_CHARS:,}.")
    if faults:
        raise TwinError(f"Nothing was changed. Mend the portrait and send the whole call again. {' '.join(faults)}")

    db.execute("DELETE FROM observations WHERE status = ? AND origin = ?", (PortraitStatus.LINE, Origin.AGENT))
    present = _wordings(db, PortraitStatus.LINE)
    for line in lines:
        if comparable(line.text) not in present:
            present.add(comparable(line.text))
            _insert(db, line, known[line.cites[0]].facet)
    meta.touch_model(db)
    return len(present)


def _read(sent: object) -> _Sent:
    fields = sent if isinstance(sent, dict) else {"text": sent}
    text, cites = fields.get("text"), fields.get("cites") or []
    ids = [whole_number(str(each)) or 0 for each in (cites if isinstance(cites, list) else [cites])]
    return _Sent(squeeze(sanitize(text)) if isinstance(text, str) else "", list(dict.fromkeys(ids)))


def _fault(line: _Sent, known: Mapping[int, Claim], struck: set[str], ledger: Ledger) -> str:
    if not 0 < len(line.text) <= MAX_LINE_CHARS:
        return f"needs a `text` of 1 to {MAX_LINE_CHARS} characters."
    if not line.cites:
        return "cites nothing: give the ids of the observations that it rests on as `cites`, or leave it out."
    if len(line.cites) > MAX_CITES:
        return f"cites more than {MAX_CITES} observations: keep those that it rests on most."
    if comparable(line.text) in struck:
        return "was struck by the owner: leave it out."
    if ledger.has("claim", comparable(line.text)):
        return "is something that the owner had the twin forget: leave it out."
    for each in line.cites:
        claim = known.get(each)
        if claim is None:
            return f"cites #{each}, which is rejected, withheld or unknown: drop that id and what rests on it."
        if claim.status != "active":
            return f"cites #{each}, which has been replaced: cite what holds now."
        if claim.is_habit:
            return f"cites #{each}, a counted habit: leave it out, since the brief tells of those itself."
    return ""


def _wordings(db: sqlite3.Connection, status: str) -> set[str]:
    return {comparable(text) for (text,) in db.execute("SELECT value FROM observations WHERE status = ?", (status,))}


def _insert(db: sqlite3.Connection, line: _Sent, facet: str) -> None:
    line_id = meta.new_id(db, "observations")
    fields = ObservationFields(facet, f"line_{line_id}", line.text, "general")
    observations.insert(db, line_id, fields, status=PortraitStatus.LINE)
    db.executemany("INSERT INTO links VALUES (?, ?, 'cites')", ((line_id, each) for each in line.cites))

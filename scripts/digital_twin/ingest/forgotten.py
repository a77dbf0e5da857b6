"""Keep what was forgotten from coming back with an import."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import islice

from digital_twin.forgetting.select import is_forgotten_person
from digital_twin.importers.entries import Entry
from digital_twin.ingest import overlap
from digital_twin.ingest.staging import StagedRow
from digital_twin.sessions.live_message import sanitize
from digital_twin.store.ledger import Ledger, person_item

_PROBES = 300
_TELLING_RUN = 3


def is_in(ledger: Ledger, entry: Entry) -> bool:
    """Return whether an entry holds a forgotten phrase, is from a forgotten person, or is to such people alone."""
    if ledger.has_message("", entry.time, entry.text) and sanitize(entry.text) != entry.text:
        return True  # It was forgotten before redaction knew its secret, and would no longer be recognised.
    alone_with_them = entry.recipients and all(is_forgotten_person(ledger, each) for each in entry.recipients)
    fields = (entry.text, entry.heading, entry.speaker, *(entry.fact or ()))
    return bool(alone_with_them) or is_forgotten_person(ledger, entry.speaker) or any(map(ledger.mentions, fields))


def without_labels(ledger: Ledger, entry: Entry) -> Entry:
    """Return the entry without a title or recipient that was forgotten."""
    if not ledger:
        return entry
    named = entry.recipients and tuple(each for each in entry.recipients if not _is_label(ledger, each))
    title = None if _is_label(ledger, entry.title or "") else entry.title
    return entry._replace(title=title, recipients=named)


def are_all_forgotten(ledger: Ledger, labels: Collection[str]) -> bool:
    return bool(labels) and all(is_forgotten_person(ledger, label) for label in labels)


def was_said_near(ledger: Ledger, row: StagedRow, shifts: set[int]) -> bool:
    """Return whether a row was forgotten, allowing for these shifts and, if its text is long, for summer time."""
    if not ledger:
        return False
    changes = (0, *overlap.SUMMER_TIME) if len(row.text) >= overlap.TELLING_CHARS else (0,)
    return _was_said(ledger, row, {shift + change for shift in shifts for change in changes})


def renamed_people(ledger: Ledger, rows: Iterable[StagedRow], shifts: set[int]) -> set[int]:
    """Return the speakers whose words show them to be a forgotten person, whatever they are now called."""
    texts: dict[int, set[str]] = {}
    for row in rows:
        if any(ledger.has(*person_item(overlap.shifted(row.time or "", shift), row.text)) for shift in shifts):
            texts.setdefault(row.who, set()).add(row.text)
    return {who for who, said in texts.items() if len(said) > 1 or len(max(said)) >= overlap.TELLING_CHARS}


def shifts_of(ledger: Ledger, rows: Iterable[StagedRow], count: int) -> set[int]:
    """Return the shifts in time at which a chat's rows were forgotten, for when too little is stored to tell.

    The ledger can only be asked about one time after another, so some short runs of rows stand for the rest.
    """
    found = {0}
    remaining = iter(rows)
    passed_over = max(count // _PROBES - _TELLING_RUN, 0)
    while run := list(islice(remaining, _TELLING_RUN)):
        longest = max(run, key=lambda row: len(row.text))
        is_run_telling = len({row.text for row in run}) >= max(min(count, _TELLING_RUN), 2)
        for shift in overlap.SHIFTS:
            if shift in found or not _was_said(ledger, longest, [shift]):
                continue
            is_whole_run = is_run_telling and all(_was_said(ledger, row, [shift]) for row in run)
            if is_whole_run or len(longest.text) >= overlap.TELLING_CHARS:
                found.add(shift)
        next(islice(remaining, passed_over, passed_over), None)
    return found


def _is_label(ledger: Ledger, label: str) -> bool:
    return ledger.mentions(label) or is_forgotten_person(ledger, label)


def _was_said(ledger: Ledger, row: StagedRow, shifts: Iterable[int]) -> bool:
    """Return whether the row's words were forgotten at its time, after any of the shifts."""
    return any(ledger.has_message("", overlap.shifted(row.time or "", shift), row.text) for shift in shifts)

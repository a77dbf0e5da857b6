"""Import paths, and read remembered ones again."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from digital_twin.errors import TwinError
from digital_twin.forgetting.select import is_forgotten_person
from digital_twin.importers import registry, walk
from digital_twin.importers.entries import Entry, Options, OwnerHint, UnsettledDates
from digital_twin.importers.files import File
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest import find_owner, inbox, staging
from digital_twin.ingest.options import FORGOTTEN, ImportCallbacks, Report, Settings
from digital_twin.ingest.selection import Selection
from digital_twin.ingest.writer import Writer
from digital_twin.learning.derived import refresh_derived
from digital_twin.portable.dump_format import opens_a_dump
from digital_twin.recall import index
from digital_twin.sessions import people, sources, state
from digital_twin.sessions.keys import is_valid
from digital_twin.sessions.live_message import MAX_MESSAGE_CHARS
from digital_twin.store import meta
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger
from digital_twin.text import whole_characters

_RECORDS_PER_PROGRESS = 1000
_ROWS = "rows"


class Refreshed(NamedTuple):
    report: Report  # on the sources that have changed
    gone: list[str]  # the paths of those that no longer exist


def ingest(
    home: Home,
    paths: Sequence[str],
    settings: Settings,
    callbacks: ImportCallbacks,
    *,
    dry_run: bool = False,
    voice: bool = True,
) -> Report:
    """Import files and folders, and report what came of it.

    One bad path, file or record does not stop the rest: it is named in the report.
    """
    report = Report()
    with connect(home) as db:
        for path in dict.fromkeys(os.path.abspath(os.path.expanduser(path)) for path in paths):
            job = _Job(home, db, path, _with_remembered(db, path, settings), callbacks, report)
            job.run(dry_run=dry_run, voice=voice, may_disown=bool(settings.me))
        if not dry_run:
            _update_derived_data(home, db, callbacks)
    return report


def ingest_rows(home: Home, file: File, settings: Settings) -> Report:
    """Import rows that are no file on disk. Their source is known by the label of the file's container."""
    report, callbacks = Report(), ImportCallbacks()
    with connect(home) as db:
        job = _Job(home, db, file.container.label, settings, callbacks, report)
        job.take_in([walk.Found(file, _ROWS)], None, dry_run=False, voice=True, may_disown=False)
        if report.own or report.others or report.corrected:
            _update_derived_data(home, db, callbacks)
    return report


def refresh(home: Home, callbacks: ImportCallbacks, *, dry_run: bool = False) -> Refreshed:
    """Import again each remembered source that has changed."""
    report = Report()
    gone = []
    with connect(home) as db:
        for row in sources.imported(db):
            if not os.path.isabs(row.path):
                continue  # It was pushed, or its path was forgotten: there is nothing to read again.
            if not os.path.exists(row.path):
                gone.append(row.path)
            elif walk.fingerprint(row.path, _own_folders(home)) != row.fingerprint:
                job = _Job(home, db, row.path, Settings(**json.loads(row.options)), callbacks, report)
                job.run(dry_run=dry_run, voice=True, may_disown=False)
        if not dry_run:
            _update_derived_data(home, db, callbacks)
    return Refreshed(report, gone)


def _update_derived_data(home: Home, db: sqlite3.Connection, callbacks: ImportCallbacks) -> None:
    refresh_derived(home, db)
    # Now, so that an agent's first search does not wait for it. Without FTS5, searching says so itself.
    with suppress(TwinError):
        index.catch_up(home, partial(callbacks.progress, "indexed"))


class _Job:
    def __init__(
        self,
        home: Home,
        db: sqlite3.Connection,
        path: str,
        settings: Settings,
        callbacks: ImportCallbacks,
        report: Report,
    ) -> None:
        self.home = home
        self.db = db
        self.path = path
        self.settings = settings
        self.callbacks = callbacks
        self.report = report
        self.seen: dict[str, bool] = {}
        self.ledger = Ledger(home)
        self.hints: dict[str, set[OwnerHint]] = {}
        self.is_delivered = not os.path.isabs(path) or inbox.holds(home, path)  # by a program, unseen by the owner

    def run(self, *, dry_run: bool, voice: bool, may_disown: bool) -> None:
        if not os.path.isfile(self.path) and not os.path.isdir(self.path):
            self._note_problem(self.path, "There is no such file or folder. Check the path.")
            return
        excluded = _own_folders(self.home)
        fingerprint = walk.fingerprint(self.path, excluded)
        self.take_in(walk.walk(self.path, excluded), fingerprint, dry_run=dry_run, voice=voice, may_disown=may_disown)

    def take_in(
        self, files: Iterable[walk.Found], fingerprint: str | None, *, dry_run: bool, voice: bool, may_disown: bool
    ) -> None:
        """Stage the files, find the owner among their speakers, and store their messages."""
        problems = len(self.report.problems)
        with staging.scratch(self.home) as staged:
            self._stage(staged, files)
            aliases = people.owner_aliases(self.db)
            optional = [_ROWS] if self.is_delivered else []
            found = find_owner.identify(staged, self.settings, aliases, self.hints, self.callbacks, optional)
            for cause in found.unresolved.values():
                self._note_problem(self.path, cause)
            for speaker, who in staged.speakers.items():
                if speaker.format in found.unresolved:
                    self.report.skipped["you were not found among its speakers"] += staged.said[who]
            read = sorted({speaker.format for speaker in staged.speakers} - set(found.unresolved))
            if not read:
                return
            signatures = Signatures(meta.get(self.db, MetaKey.SIGNATURES, []))
            for text in staged.mails_by(found.speakers):
                signatures.observe(text)
            source_id = None if dry_run else self._remember(read, found.aliases, signatures, voice)
            writer = Writer(self.db, source_id, self.report, self.callbacks, may_disown=may_disown)
            selection = Selection(self.db, staged, found, self.settings, self.report, self.ledger)
            for conversation in selection.conversations(signatures):
                writer.write(conversation, whole=self.settings.covers(None))
            writer.flush()
        if source_id:
            with writing(self.db):
                sources.mark_read(self.db, source_id, fingerprint if len(self.report.problems) == problems else None)

    def _stage(self, staged: staging.Staging, files: Iterable[walk.Found]) -> None:
        for number, found in enumerate(files):
            if found.fault:
                self._note_problem(found.file.label, found.fault)
            elif found.file.suffix == ".json" and _is_dump(found.file):
                self._note_problem(
                    found.file.label, "It is a dump of a whole twin. Import it alone, into an empty home."
                )
            elif found.format is None:
                self.report.skipped[f"file: {found.reason}"] += 1
            else:
                self.report.formats[found.format] += 1
                self._stage_file(staged, number, found, found.format)
        staged.seal()

    def _stage_file(self, staged: staging.Staging, number: int, found: walk.Found, name: str) -> None:
        options = Options(self.settings.date_order, (*self.settings.me, *people.owner_aliases(self.db)))
        label = found.file.label
        try:
            for item in registry.importer(name).read(found.file, options):
                if isinstance(item, OwnerHint):
                    self.hints.setdefault(name, set()).add(item)
                elif not isinstance(item, Entry):
                    self.report.skipped[item.reason] += 1
                elif reason := self._reason_to_skip(item):
                    self.report.skipped[reason] += 1
                else:
                    entry = inbox.without_assumed_owner(item) if self.is_delivered else item
                    staged.add(name, number, label, _without_forgotten(self.ledger, entry))
                    if staged.count % _RECORDS_PER_PROGRESS == 0:
                        self.callbacks.progress("read", staged.count)
        except UnsettledDates as error:
            if self.settings.date_order is None and (order := self.callbacks.date_order(label, error.example)):
                self.settings.date_order = order
                self._stage_file(staged, number, found, name)
            else:
                self._note_problem(label, str(error))
        except walk.READ_ERRORS as error:
            self._note_problem(label, walk.explain(error))

    def _reason_to_skip(self, entry: Entry) -> str:
        if len(entry.text) > MAX_MESSAGE_CHARS:
            return f"longer than {MAX_MESSAGE_CHARS:,} characters"
        if entry.session_key and self._was_seen(entry.session_key):
            return "in a session that the twin already saw"
        if self.ledger and _names_forgotten(self.ledger, entry):
            return FORGOTTEN
        return ""

    def _was_seen(self, key: str) -> bool:
        if key not in self.seen:
            has_state = is_valid(key) and state.exists(self.home, key)
            self.seen[key] = has_state and state.load(self.home, key).paused != state.OUTSIDE
        return self.seen[key]

    def _remember(self, read: list[str], aliases: list[str], signatures: Signatures, voice: bool) -> int:
        # --mine vouches for what is in the inbox now, not for what a refresh will find there.
        settings = replace(self.settings, mine=False) if self.is_delivered else self.settings
        with writing(self.db):
            path = "(forgotten)" if self.ledger.mentions(self.path) else whole_characters(self.path)
            source_id = sources.remember(self.db, path, ", ".join(read), asdict(settings))
            people.add_owner_aliases(self.db, aliases)
            meta.put(self.db, MetaKey.SIGNATURES, signatures.learned())
            if not voice:
                sources.set_voice(self.db, source_id, None, None, on=False)
        return source_id

    def _note_problem(self, where: str, cause: str) -> None:
        self.report.note_problem(whole_characters(where), whole_characters(cause))


def _names_forgotten(ledger: Ledger, entry: Entry) -> bool:
    alone_with_them = entry.recipients and all(is_forgotten_person(ledger, each) for each in entry.recipients)
    fields = (entry.text, entry.heading, entry.speaker, entry.external_id, *(entry.fact or ()))
    return bool(alone_with_them) or is_forgotten_person(ledger, entry.speaker) or any(map(ledger.mentions, fields))


def _without_forgotten(ledger: Ledger, entry: Entry) -> Entry:
    if not ledger:
        return entry
    named = entry.recipients and tuple(each for each in entry.recipients if not ledger.mentions(each))
    return entry._replace(title=None if ledger.mentions(entry.title) else entry.title, recipients=named)


def _is_dump(file: File) -> bool:
    with suppress(*walk.READ_ERRORS):  # A damaged member of a zip is reported when it is read.
        return opens_a_dump(file.head)
    return False


def _with_remembered(db: sqlite3.Connection, path: str, given: Settings) -> Settings:
    """Add the settings that the path was last imported with.

    What was once said about a source still holds, but for the dates that narrowed it.
    """
    row = sources.find(db, whole_characters(path))
    before = Settings(**json.loads(row.options)) if row else Settings()
    return replace(
        given,
        me=list(given.me or before.me),
        date_order=given.date_order or before.date_order,
        private=given.private or before.private,
    )


def _own_folders(home: Home) -> list[str]:
    """Return the folders that an import skips. Nothing that the twin wrote may come back as the owner's writing."""
    return [os.path.realpath(folder) for folder in (home.root, *home.data_folders)]

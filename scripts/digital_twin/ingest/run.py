"""Import paths, and read remembered ones again."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from digital_twin.errors import TwinError
from digital_twin.forgetting.select import is_forgotten_person
from digital_twin.importers import registry, walk
from digital_twin.importers.entries import TURNS, BadFile, Entry, Options, OwnerHint, UnsettledDates
from digital_twin.importers.files import File
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest import find_owner, forgotten, inbox, staging
from digital_twin.ingest.guard import Guard, Overtaken
from digital_twin.ingest.mending.leftovers import Reading
from digital_twin.ingest.mending.mender import Mender
from digital_twin.ingest.options import FORGOTTEN, OWNER_NOT_FOUND, ImportCallbacks, Report, Settings
from digital_twin.ingest.reworded import Item, Reworded
from digital_twin.ingest.selection import Selection
from digital_twin.ingest.writer import Writer
from digital_twin.learning.derived import refresh_derived
from digital_twin.portable.dump_format import opens_a_dump
from digital_twin.recall import index
from digital_twin.sessions import people, session_table, sources, state
from digital_twin.sessions.keys import is_valid
from digital_twin.sessions.live_message import MAX_MESSAGE_CHARS
from digital_twin.store import meta
from digital_twin.store.database import connect
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger
from digital_twin.text import whole_characters
from digital_twin.today.report import refresh_tally

_RECORDS_PER_PROGRESS = 1000
_ROWS = "rows"
_SEEN_LIVE = "in a session that the twin already saw"


class Refreshed(NamedTuple):
    report: Report  # on the sources that have changed
    gone: list[str]  # the paths of those that no longer exist
    uploaded: list[str]  # the names of those that were dropped on the page, and so cannot be read again


class _Asked(NamedTuple):
    """What holds for this import only, unlike `Settings`."""

    dry_run: bool = False
    voice: bool = True
    may_disown: bool = False
    hides_stored: bool = False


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
    asked = _Asked(dry_run=dry_run, voice=voice, may_disown=bool(settings.me), hides_stored=settings.private)
    absolute = dict.fromkeys(os.path.abspath(os.path.expanduser(path)) for path in paths)
    if settings.public:
        with connect(home) as db:
            for path in absolute:
                sources.require_publishable(home, db, whole_characters(path))
    for path in absolute:
        with connect(home) as db:
            remembered = _with_remembered(db, path, settings)
        _Job(home, path, remembered, asked, callbacks, report).run()
    if not dry_run:
        _update_derived_data(home, callbacks)
    return report


def ingest_rows(home: Home, file: File, settings: Settings) -> Report:
    """Import rows that are no file on disk. Their source is known by the label of the file's container."""
    report, callbacks = Report(), ImportCallbacks()
    with connect(home) as db:
        settings = replace(settings, public=_with_remembered(db, file.container.label, settings).public)
    job = _Job(home, file.container.label, settings, _Asked(hides_stored=settings.private), callbacks, report)
    job.take_in(lambda: [walk.Found(file, _ROWS)], None)
    if report.own or report.others or report.corrected or report.made_private:
        _update_derived_data(home, callbacks)
    return report


def ingest_file(home: Home, source: str, file: File, settings: Settings, callbacks: ImportCallbacks) -> Report:
    """Import an export that has no path, as the source of that name."""
    report = Report()
    asked = _Asked(hides_stored=settings.private)
    with connect(home) as db:
        # Another file may have had this name, so who the owner is, and the order of dates, are not carried over.
        settings = replace(_with_remembered(db, source, settings), me=[], date_order=None)
    _Job(home, source, settings, asked, callbacks, report).take_in(partial(walk.walk_file, file), None)
    _update_derived_data(home, callbacks)
    return report


def refresh(home: Home, callbacks: ImportCallbacks, *, dry_run: bool = False) -> Refreshed:
    """Import again each remembered source that has changed, and mend those that earlier importers read."""
    report = Report()
    gone = []
    with connect(home) as db:
        paths = [source.path for source in sources.imported(db)]
    for path in paths:
        with connect(home) as db:
            row = sources.find(db, path)
        if row is None:
            continue
        is_a_path = os.path.isabs(path)  # Otherwise it was pushed or uploaded, or its name has been forgotten.
        if is_a_path and os.path.exists(path):
            if row.can_be_mended or walk.fingerprint(path, _own_folders(home)) != row.fingerprint:
                _Job(home, path, Settings.remembered(row.options), _Asked(dry_run=dry_run), callbacks, report).run()
        elif row.is_outdated:
            _mend_without_files(home, path, report, dry_run=dry_run)
        elif is_a_path:
            gone.append(path)
    if not dry_run:
        _update_derived_data(home, callbacks)
    uploaded = [path.removeprefix(sources.UPLOADED) for path in paths if path.startswith(sources.UPLOADED)]
    return Refreshed(report, gone, uploaded)


def _mend_without_files(home: Home, path: str, report: Report, *, dry_run: bool) -> None:
    while True:
        with suppress(Overtaken), connect(home) as db:
            guard = Guard(home, db)
            if source := sources.find(db, path):
                guard.source_id = None if dry_run else source.id
                Mender(home, db, source, Settings.remembered(source.options)).finish(None, guard, report)
            return


def _update_derived_data(home: Home, callbacks: ImportCallbacks) -> None:
    with connect(home) as db:
        refresh_derived(home, db)
    # Now, so that an agent's first search does not wait for it. Without FTS5, searching says so itself.
    with suppress(TwinError):
        index.catch_up(home, partial(callbacks.progress, "indexed"))
        refresh_tally(home)


class _Job:
    """The import of one path. It begins again if an erasure or a restore comes between its transactions."""

    def __init__(
        self, home: Home, path: str, settings: Settings, asked: _Asked, callbacks: ImportCallbacks, report: Report
    ) -> None:
        self.home = home
        self.path = path
        self.settings = settings
        self.asked = asked
        self.callbacks = callbacks
        self.report = report
        self.seen: dict[str, bool] = {}
        self.hints: dict[str, set[OwnerHint]] = {}
        # By a program, unseen by the owner.
        self.is_delivered = inbox.holds(home, path) if os.path.isabs(path) else not path.startswith(sources.UPLOADED)
        self.had_source = False
        self.begun: dict[str, tuple[str, str]] = {}  # as in `Writer`
        self.forgotten_too: set[Item] = set()  # as `Reworded` has learned

    def run(self) -> None:
        if not os.path.isfile(self.path) and not os.path.isdir(self.path):
            self._note_problem(self.path, "There is no such file or folder. Check the path.")
            return
        excluded = _own_folders(self.home)
        self.take_in(partial(walk.walk, self.path, excluded), walk.fingerprint(self.path, excluded))

    def take_in(self, files: Callable[[], Iterable[walk.Found]], fingerprint: str | None) -> None:
        before = deepcopy(vars(self.report))
        while True:
            with suppress(Overtaken), connect(self.home) as self.db:
                self.guard = Guard(self.home, self.db)
                self.ledger = Ledger(self.home)
                self.ledger.assume(self.forgotten_too)
                if self._was_source_forgotten():
                    self._note_problem(self.path, "You had it forgotten while it was being imported, so that stopped.")
                else:
                    self._attempt(files, fingerprint)
                return
            vars(self.report).update(deepcopy(before))

    def _was_source_forgotten(self) -> bool:
        path = whole_characters(self.path)
        has_source = sources.find(self.db, path) is not None
        self.had_source |= has_source
        return self.had_source and not has_source and self.ledger.has("source", path)

    def _erased_conversations(self) -> set[str]:
        """Return those that it had begun to store, and that the owner then forgot. A restore only loses them."""
        return {
            staged_key
            for staged_key, (key, uuid) in self.begun.items()
            if session_table.by_key(self.db, key) is None and self.ledger.has("uuid", uuid)
        }

    def _attempt(self, files: Callable[[], Iterable[walk.Found]], fingerprint: str | None) -> None:
        """Stage the files, find the owner among their speakers, store their messages, and mend older ones."""
        problems = len(self.report.problems)
        source = sources.find(self.db, whole_characters(self.path))
        mender = Mender(self.home, self.db, source, self.settings) if source and source.can_be_mended else None
        self.is_old_home = any(each.was_read_by_earlier_importers for each in sources.imported(self.db))
        self.reading = mender.reading if mender else Reading()
        with staging.scratch(self.home) as staged:
            self._stage(staged, files())
            aliases = people.owner_aliases(self.db)
            optional = [_ROWS] if self.is_delivered else []
            found = find_owner.identify(staged, self.settings, aliases, self.hints, self.callbacks, optional)
            for cause in found.unresolved.values():
                self._note_problem(self.path, cause)
            for speaker, who in staged.speakers.items():
                if speaker.format in found.unresolved:
                    self.report.skipped[OWNER_NOT_FOUND] += staged.said[who]
                if speaker.own is None and who not in found.speakers:
                    self.reading.other_people.add(speaker.name)
            self.reading.ownerless.update(found.unresolved)
            if read := sorted({speaker.format for speaker in staged.speakers} - set(found.unresolved)):
                self._store(staged, found, read, mender)
        if source and mender:
            self.guard.source_id = None if self.asked.dry_run else source.id
            mender.finish(files(), self.guard, self.report)
        if source_id := self.guard.source_id:
            with self.guard.writing():
                sources.mark_read(self.db, source_id, fingerprint if len(self.report.problems) == problems else None)

    def _store(self, staged: staging.Staging, found: find_owner.Owners, read: list[str], mender: Mender | None) -> None:
        asked = self.asked
        signatures = Signatures(meta.get(self.db, MetaKey.SIGNATURES, []))
        for text in staged.mails_by(found.speakers):
            signatures.observe(text)
        if not asked.dry_run:
            self.guard.source_id = self._remember(read, found.aliases, signatures)
            self.had_source = True
        selection = Selection(self.db, staged, found, self.settings, self.report, self.ledger)
        writer = Writer(
            self.db,
            self.guard,
            self.report,
            self.callbacks,
            may_disown=asked.may_disown,
            hides_stored=asked.hides_stored,
            whole=self.settings.covers(None),
        )
        try:
            for conversation in selection.conversations(signatures, self._erased_conversations()):
                writer.write(mender.watch(conversation) if mender else conversation)
            writer.flush()
        finally:
            self.begun.update(writer.begun)

    def _stage(self, staged: staging.Staging, files: Iterable[walk.Found]) -> None:
        known_before = len(self.forgotten_too)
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
        if len(self.forgotten_too) > known_before:
            self._keep_forgotten()
            raise Overtaken  # A copy or a quotation may have been staged before its original was met.
        staged.seal()

    def _keep_forgotten(self) -> None:
        """Teach the ledger, so that it still knows them when the original is no longer in any export."""
        if not self.asked.dry_run:
            with self.guard.writing():
                self.ledger.add([], self.forgotten_too)

    def _stage_file(self, staged: staging.Staging, number: int, found: walk.Found, name: str) -> None:
        options = Options(self.settings.date_order, (*self.settings.me, *people.owner_aliases(self.db)))
        label = found.file.label
        reworded = Reworded(self.ledger, found.file, self.forgotten_too, is_old_home=self.is_old_home)
        try:
            for item in registry.importer(name).read(found.file, options):
                if isinstance(item, OwnerHint):
                    self.hints.setdefault(name, set()).add(item)
                elif not isinstance(item, Entry):
                    self.report.skipped[item.reason] += 1
                elif reason := self._reason_to_skip(item, reworded):
                    self.report.skipped[reason] += 1
                    if reason == _SEEN_LIVE:
                        self.reading.seen_live.add(staging.conversation_key(name, item, label))
                    if reason == FORGOTTEN and item.own is not True and (item.own is None or item.address):
                        staged.left_out.setdefault(staging.conversation_key(name, item, label), set()).add(item.speaker)
                else:
                    if item.title and is_forgotten_person(self.ledger, item.title):
                        staged.forgotten_titles.add(staging.conversation_key(name, item, label))
                    if item.kind in TURNS:
                        self.reading.with_turns.add(label)
                    entry = inbox.without_assumed_owner(item) if self.is_delivered else item
                    staged.add(name, number, label, forgotten.without_labels(self.ledger, entry))
                    if staged.count % _RECORDS_PER_PROGRESS == 0:
                        self.callbacks.progress("read", staged.count)
        except UnsettledDates as error:
            if self.settings.date_order is None and (order := self.callbacks.date_order(label, error.example)):
                self.settings.date_order = order
                self._stage_file(staged, number, found, name)
            else:
                self.reading.refused.add(label)
                self._note_problem(label, str(error))
        except walk.READ_ERRORS as error:
            if isinstance(error, BadFile) and name != "git":
                self.reading.refused.add(label)
            else:
                self.reading.damaged.add(label)
            self._note_problem(label, walk.explain(error))

    def _reason_to_skip(self, entry: Entry, reworded: Reworded) -> str:
        if len(entry.text) > MAX_MESSAGE_CHARS:
            return f"longer than {MAX_MESSAGE_CHARS:,} characters"
        if entry.session_key and self._was_seen(entry.session_key):
            return _SEEN_LIVE
        if self.ledger and (reworded.was_forgotten(entry) or forgotten.is_in(self.ledger, entry)):
            return FORGOTTEN
        return ""

    def _was_seen(self, key: str) -> bool:
        if key not in self.seen:
            has_state = is_valid(key) and state.exists(self.home, key)
            self.seen[key] = has_state and state.load(self.home, key).paused != state.OUTSIDE
        return self.seen[key]

    def _remember(self, read: list[str], aliases: list[str], signatures: Signatures) -> int:
        # --mine vouches for what is in the inbox now, not for what a refresh will find there.
        settings = replace(self.settings, mine=False) if self.is_delivered else self.settings
        with self.guard.writing():
            # Files with a forgotten name share a source, and a source is published as a whole.
            nameless = "(forgotten, published)" if settings.public else "(forgotten)"
            path = nameless if self.ledger.mentions(self.path) else whole_characters(self.path)
            source_id = sources.remember(self.db, path, ", ".join(read), asdict(settings))
            people.add_owner_aliases(self.db, aliases)
            meta.put(self.db, MetaKey.SIGNATURES, signatures.learned())
            if not self.asked.voice:
                sources.set_voice(self.db, source_id, None, None, on=False)
        return source_id

    def _note_problem(self, where: str, cause: str) -> None:
        self.report.note_problem(whole_characters(where), whole_characters(cause))


def _is_dump(file: File) -> bool:
    with suppress(*walk.READ_ERRORS):  # A damaged member of a zip is reported when it is read.
        return opens_a_dump(file.head)
    return False


def _with_remembered(db: sqlite3.Connection, path: str, given: Settings) -> Settings:
    """Add the settings that the path was last imported with.

    What was once said about a source still holds, but for the dates that narrowed it.
    """
    row = sources.find(db, whole_characters(path))
    before = Settings.remembered(row.options) if row else Settings()
    return replace(
        given,
        me=list(given.me or before.me),
        date_order=given.date_order or before.date_order,
        private=given.private or before.private,
        public=(given.public or before.public) and not given.private,
    )


def _own_folders(home: Home) -> list[str]:
    """Return the folders that an import skips. Nothing that the twin wrote may come back as the owner's writing."""
    return [os.path.realpath(folder) for folder in (home.root, *home.data_folders)]

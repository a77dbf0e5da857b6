"""The knowledge base: keep its index in step with its files, search it, read from it and write to it."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
from collections.abc import Sequence
from itertools import count
from typing import TypedDict

from digital_twin import markdown
from digital_twin.errors import TwinError
from digital_twin.knowledge import extract, folders, passage_table, save, wiki
from digital_twin.knowledge.folders import OUTPUTS, RAW, WIKI, Document, Folder
from digital_twin.knowledge.save import EarlierOutput, Saved
from digital_twin.knowledge.wiki import WikiReport
from digital_twin.recall import search as recall
from digital_twin.recall.excerpts import excerpt
from digital_twin.recall.filters import Filters
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import audit, clock, files
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.ledger import WITHHELD, Ledger
from digital_twin.text import clip, squeeze, take_within, whole_characters

PLACES = tuple(save.PLACES)
PAGE_CHARS = 8000
HIT_CHARS = 600
MAX_WRITTEN_CHARS = 500_000
_MOST_DRAWN_ON = 200


class FolderStatus(TypedDict):
    name: str
    path: str
    documents: int
    missing: bool


class UnreadableFile(TypedDict):
    file: str
    why: str


class SyncReport(TypedDict):
    folders: list[FolderStatus]
    read: int
    removed: int
    unreadable: list[UnreadableFile]


class KnowledgeHit(TypedDict):
    file: str
    heading: str
    text: str


class _Continued(TypedDict, total=False):
    next_offset: int


class DocumentPage(_Continued):
    file: str
    text: str


class Overview(WikiReport, _Continued):
    outputs: list[str]


def sync(home: Home) -> SyncReport:
    """Bring the index in step with the files.

    Each document has a transaction of its own. What a racing process leaves behind, the next call puts right.
    """
    with connect(home) as db:
        with reading(db):
            searched = _searched(home, db)
            indexed = passage_table.indexed(db)
        missing = [folder for folder in searched if folder.is_added and not folder.is_present]
        present = {each.name: each for folder in searched for each in folder.documents()}
        # An unplugged disk has deleted nothing.
        away = tuple(f"{folder.name}/" for folder in missing)
        ledger = Ledger(home)
        present = {name: each for name, each in present.items() if not _is_forgotten(ledger, name)}
        gone = [name for name in indexed if name not in present and not name.startswith(away)]
        for name in gone:
            with writing(db):
                passage_table.discard(db, name)
        faults = {}
        changed = 0
        for name, document in present.items():
            fingerprint = _fingerprint(document)
            if name in indexed and indexed[name].fingerprint == fingerprint:
                faults[name] = indexed[name].fault
            else:
                faults[name] = _index(db, document, fingerprint, ledger)
                changed += 1
    return {
        "folders": [
            {
                "name": folder.name,
                "path": folder.path,
                "documents": sum(name.startswith(f"{folder.name}/") and not fault for name, fault in faults.items()),
                "missing": folder in missing,
            }
            for folder in searched
        ],
        "read": changed,
        "removed": len(gone),
        "unreadable": [{"file": name, "why": fault} for name, fault in faults.items() if fault],
    }


def add_folder(home: Home, given: str) -> SyncReport:
    """Search one more folder from now on. It is only ever read."""
    path = _real(given)
    if not given or not os.path.isdir(path) or whole_characters(path) != path:
        raise TwinError(f"{given!r} is not a folder that can be read. Check the path.")
    if folders.is_personal(path):
        raise TwinError("That is a twin's memory or private work, which is never shared. Add its wiki or raw notes.")
    with connect(home) as db, writing(db):
        added = passage_table.folders(db)
        if path not in added.values():
            for folder in _searched(home, db):
                if files.is_within(path, folder.path) or files.is_within(folder.path, path):
                    raise TwinError(f"It overlaps {folder.path}, which is searched already. Choose a separate folder.")
            base = os.path.basename(path) or "folder"
            names = (base if number == 1 else f"{base}-{number}" for number in count(1))
            name = next(each for each in names if each not in (RAW, WIKI, OUTPUTS, *added))
            passage_table.set_folders(db, {**added, name: path})
            audit.note(db, "owner", "added knowledge folder", name)
    return sync(home)


def remove_folder(home: Home, given: str) -> SyncReport:
    """Stop searching a folder, given by its path or its cited name. Its files stay as they are."""
    with connect(home) as db, writing(db):
        added = passage_table.folders(db)
        name = next((name for name, path in added.items() if path == _real(given)), given)
        if added.pop(name, None) is None:
            raise TwinError(f"{given!r} is not an added folder. `twin knowledge` lists them.")
        passage_table.set_folders(db, added)
        audit.note(db, "owner", "removed knowledge folder", name)
    return sync(home)


def search(home: Home, query: str, k: int) -> list[KnowledgeHit]:
    """Return the `k` passages that best match the query, after a sync."""
    searched = sync(home)["folders"]
    if not query.strip() or not any(folder["documents"] or folder["missing"] for folder in searched):
        return []
    with connect(home) as db:
        return [
            {
                "file": hit["external_id"] or "",
                "heading": passage_table.heading(db, hit["id"]),
                "text": excerpt(hit["text"], query, HIT_CHARS),
            }
            for hit in recall.search(db, query, k, Filters(kinds=[passage_table.KIND]))
            if hit["kind"] == passage_table.KIND
        ]


def earlier_outputs(home: Home, request: str, k: int) -> list[EarlierOutput]:
    ledger = Ledger(home)
    fitting = [each for each in save.fitting_outputs(home, request, k) if not _is_forgotten(ledger, each["file"])]
    return [{**each, "title": ledger.withhold(sanitize(each["title"]))} for each in fitting]


def read(caller: Caller, file: str | None = None, offset: int = 0) -> DocumentPage | Overview:
    """Return a page of the file with this cited name. Without one, return the wiki report and the latest outputs."""
    if not file:
        return _overview(caller.home, offset)
    name, _, relative = file.removeprefix("workspace/").partition("/")
    folder = next((each for each in _readable(caller.home) if each.name == name), None)
    if folder and folder.is_added and not folder.is_present:
        raise TwinError(f"The folder {name} is missing at the moment. Ask the owner to bring it back.")
    document = folder and (folder.find(relative) or folder.find(f"{relative}.md"))
    ledger = Ledger(caller.home)
    if not document or _is_forgotten(ledger, document.name):
        raise TwinError(f"There is no {clip(file, 100)!r}. Name a file as it was cited, such as wiki/kiln.md.")
    text = _without_forgotten(ledger, document)
    if offset > len(text):
        raise TwinError(f"{document.name} has only {len(text):,} characters. Give a smaller offset.")
    end = offset + PAGE_CHARS
    page: DocumentPage = {"file": document.name, "text": text[offset:end]}
    if end < len(text):
        page["next_offset"] = end
    return page


def write(caller: Caller, place: str, name: str, text: str, drew_on: Sequence[str] = ()) -> Saved:
    """Save a text in the workspace, stamped with the day and what it drew on."""
    caller.require_can_store()
    caller.home.require()
    if not text.strip() or len(text) > MAX_WRITTEN_CHARS or len(drew_on) > _MOST_DRAWN_ON:
        raise TwinError(f"Give a text of up to {MAX_WRITTEN_CHARS:,} characters, and up to {_MOST_DRAWN_ON} sources.")
    if sanitize(name) != name:
        raise TwinError("That name looks like a credential. Choose another.")
    cited = [clip(sanitize(each), 500) for each in drew_on if each.strip()]
    stamped = markdown.stamped(sanitize(markdown.plain(text)), clock.today().isoformat(), cited)
    return save.save(caller.home, place, name, stamped)


def wiki_report(home: Home) -> WikiReport:
    return wiki.report(home, [folder for folder in _readable(home) if folder.name not in (RAW, WIKI)])


def tend_wiki(home: Home) -> WikiReport:
    """Update the index page, and return the wiki report."""
    home.require()
    with save.lock(home):
        wiki.keep_index(home)
    return wiki_report(home)


def _searched(home: Home, db: sqlite3.Connection) -> list[Folder]:
    added = (Folder(name, path, is_added=True) for name, path in passage_table.folders(db).items())
    return [folders.workspace_folder(home, RAW), folders.workspace_folder(home, WIKI), *added]


def _readable(home: Home) -> list[Folder]:
    with connect(home) as db:
        return [*_searched(home, db), folders.workspace_folder(home, OUTPUTS)]


def _real(given: str) -> str:
    return os.path.realpath(os.path.expanduser(given))


def _is_forgotten(ledger: Ledger, name: str) -> bool:
    """Return whether the file was forgotten as a source, or its own name holds a forgotten phrase."""
    return ledger.has("source", name) or ledger.mentions(os.path.splitext(name.partition("/")[2])[0])


def _without_forgotten(ledger: Ledger, document: Document) -> str:
    """Return the document's text as an agent may read it. The file is the owner's, and is not changed."""
    text = extract.text(document)
    if not ledger:
        return text
    forgotten_lines = {
        squeeze(line)
        for passage in extract.passages_of(document, text)
        if passage_table.is_forgotten(ledger, document.name, passage)
        for line in passage[1].splitlines()
        if line.strip()
    }
    for line in sorted(forgotten_lines, key=len, reverse=True):
        text = re.sub(r"(?<!\S)" + r"\s+".join(map(re.escape, line.split())) + r"(?!\S)", WITHHELD, text)
    return ledger.withhold(text)


def _without_forgotten_names(ledger: Ledger, report: WikiReport) -> WikiReport:
    def kept(names: list[str]) -> list[str]:
        return [name for name in names if not _is_forgotten(ledger, name)]

    links = [each for each in report["broken_links"] if kept([each["page"]]) and not ledger.mentions(each["link"])]
    return {
        "undigested": kept(report["undigested"]),
        "broken_links": links,
        "orphans": kept(report["orphans"]),
        "pages": kept(report["pages"]),
    }


def _overview(home: Home, offset: int) -> Overview:
    """Return the same stretch of each list, so that one offset pages through them all."""
    newest_first = sorted(folders.workspace_folder(home, OUTPUTS).documents(), key=lambda each: -each.status.st_mtime)
    ledger = Ledger(home)
    outputs = [each.name for each in newest_first if not _is_forgotten(ledger, each.name)]
    report = _without_forgotten_names(ledger, wiki_report(home))
    end = _page_end([report["undigested"], report["broken_links"], report["orphans"], report["pages"], outputs], offset)
    overview: Overview = {
        "undigested": report["undigested"][offset:end],
        "broken_links": report["broken_links"][offset:end],
        "orphans": report["orphans"][offset:end],
        "pages": report["pages"][offset:end],
        "outputs": outputs[offset:end],
    }
    if end is not None:
        overview["next_offset"] = end
    return overview


def _page_end(lists: Sequence[Sequence[object]], offset: int) -> int | None:
    """Return the offset at which some list has used its share of a page, or None if the rest of each fits."""
    ends = []
    for items in lists:
        rest = items[offset:]
        fitting = len(take_within(PAGE_CHARS // len(lists), rest))
        if fitting < len(rest):
            ends.append(offset + max(fitting, 1))
    return min(ends, default=None)


def _fingerprint(document: Document) -> str:
    """A PDF that could not be read is tried again once pdftotext is installed."""
    status = document.status
    can_read = document.suffix != ".pdf" or bool(shutil.which("pdftotext"))
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {can_read:d}"


def _index(db: sqlite3.Connection, document: Document, fingerprint: str, ledger: Ledger) -> str:
    """Returns why it could not be read, if so."""
    try:
        found, fault = extract.passages_of(document, extract.text(document)), ""
    except TwinError as error:
        found, fault = [], str(error)
    kept = [
        passage
        for passage in found
        if not any(map(ledger.mentions, passage)) and not passage_table.is_forgotten(ledger, document.name, passage)
    ]
    with writing(db):
        passage_table.store(db, document, fingerprint, kept, fault)
    return fault

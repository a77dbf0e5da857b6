"""The knowledge base: keep its index in step with its files, search it, read from it and write to it."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Sequence
from itertools import count
from typing import Any

from digital_twin import markdown
from digital_twin.errors import TwinError
from digital_twin.knowledge import extract, passage_table, save, wiki
from digital_twin.knowledge import folders as shelves
from digital_twin.knowledge.folders import OUTPUTS, RAW, WIKI, Document, Shelf
from digital_twin.recall import search as recall
from digital_twin.recall.excerpts import excerpt
from digital_twin.recall.filters import Filters
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import audit, clock
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.ledger import Ledger
from digital_twin.text import clip, take_within, whole_characters

PLACES = tuple(save.PLACES)
PAGE_CHARS, HIT_CHARS, MAX_WRITTEN_CHARS = 8000, 600, 500_000
_MOST_DRAWN_ON = 200


def sync(home: Home) -> dict[str, Any]:
    """Each document has a transaction of its own. What a racing process leaves behind, the next call puts right."""
    with connect(home) as db:
        with reading(db):
            searched, indexed = _searched(home, db), passage_table.indexed(db)
        missing = [shelf for shelf in searched if shelf.is_added and not shelf.is_present]
        present = {each.name: each for shelf in searched for each in shelf.documents()}
        # An unplugged disk has deleted nothing.
        away = tuple(f"{shelf.name}/" for shelf in missing)
        ledger = Ledger(home)
        present = {name: each for name, each in present.items() if not ledger.mentions(name)}
        gone = [name for name in indexed if name not in present and not name.startswith(away)]
        for name in gone:
            with writing(db):
                passage_table.discard(db, name)
        faults, changed = {}, 0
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
                "name": shelf.name,
                "path": shelf.path,
                "documents": sum(name.startswith(f"{shelf.name}/") and not fault for name, fault in faults.items()),
                "missing": shelf in missing,
            }
            for shelf in searched
        ],
        "read": changed,
        "removed": len(gone),
        "unreadable": [{"file": name, "why": fault} for name, fault in faults.items() if fault],
    }


def add_folder(home: Home, folder: str) -> dict[str, Any]:
    path = _real(folder)
    if not folder or not os.path.isdir(path) or whole_characters(path) != path:
        raise TwinError(f"{folder!r} is not a folder that can be read. Check the path.")
    if shelves.is_personal(path):
        raise TwinError("That is a twin's memory or private work, which is never shared. Add its wiki or raw notes.")
    with connect(home) as db, writing(db):
        added = passage_table.folders(db)
        if path not in added.values():
            for shelf in _searched(home, db):
                if shelves.is_within(path, _real(shelf.path)) or shelves.is_within(_real(shelf.path), path):
                    raise TwinError(f"It overlaps {shelf.path}, which is searched already. Choose a separate folder.")
            base = os.path.basename(path) or "folder"
            names = (base if number == 1 else f"{base}-{number}" for number in count(1))
            name = next(each for each in names if each not in (RAW, WIKI, OUTPUTS, *added))
            passage_table.set_folders(db, {**added, name: path})
            audit.note(db, "owner", "added knowledge folder", name)
    return sync(home)


def remove_folder(home: Home, folder: str) -> dict[str, Any]:
    """By its path, or the name that it is cited under. Its files stay as they are."""
    with connect(home) as db, writing(db):
        added = passage_table.folders(db)
        name = next((name for name, path in added.items() if path == _real(folder)), folder)
        if added.pop(name, None) is None:
            raise TwinError(f"{folder!r} is not an added folder. `twin knowledge` lists them.")
        passage_table.set_folders(db, added)
        audit.note(db, "owner", "removed knowledge folder", name)
    return sync(home)


def search(home: Home, query: str, k: int) -> list[dict[str, str]]:
    folders = sync(home)["folders"]
    if not query.strip() or not any(folder["documents"] or folder["missing"] for folder in folders):
        return []
    with connect(home) as db:
        return [
            {
                "file": hit["external_id"],
                "heading": passage_table.heading(db, hit["id"]),
                "text": excerpt(hit["text"], query, HIT_CHARS),
            }
            for hit in recall.search(db, query, k, Filters(kinds=[passage_table.KIND]))
            if hit["kind"] == passage_table.KIND
        ]


def earlier_outputs(home: Home, request: str, k: int) -> list[dict[str, Any]]:
    return [{**each, "title": sanitize(each["title"])} for each in save.fitting_outputs(home, request, k)]


def read(caller: Caller, file: str | None = None, offset: int = 0) -> dict[str, Any]:
    """A page of a document or an output, by its cited name. Without one, the wiki report and the latest outputs."""
    if not file:
        outputs = sorted(shelves.own(caller.home, OUTPUTS).documents(), key=lambda each: -each.status.st_mtime)
        return _bounded({**wiki_report(caller.home), "outputs": [each.name for each in outputs]}, offset)
    name, _, relative = file.removeprefix("workspace/").partition("/")
    shelf = next((each for each in _readable(caller.home) if each.name == name), None)
    if shelf and shelf.is_added and not shelf.is_present:
        raise TwinError(f"The folder {name} is missing at the moment. Ask the owner to bring it back.")
    document = shelf and (shelf.find(relative) or shelf.find(f"{relative}.md"))
    if not document:
        raise TwinError(f"There is no {clip(file, 100)!r}. Name a file as it was cited, such as wiki/kiln.md.")
    text = extract.text(document)
    if offset > len(text):
        raise TwinError(f"{document.name} has only {len(text):,} characters. Give a smaller offset.")
    end = offset + PAGE_CHARS
    return {"file": document.name, "text": text[offset:end], **({"next_offset": end} if end < len(text) else {})}


def write(caller: Caller, place: str, name: str, text: str, drew_on: Sequence[str] = ()) -> dict[str, Any]:
    caller.require_can_store()
    caller.home.require()
    if not text.strip() or len(text) > MAX_WRITTEN_CHARS or len(drew_on) > _MOST_DRAWN_ON:
        raise TwinError(f"Give a text of up to {MAX_WRITTEN_CHARS:,} characters, and up to {_MOST_DRAWN_ON} sources.")
    if sanitize(name) != name:
        raise TwinError("That name looks like a credential. Choose another.")
    cited = [clip(sanitize(each), 500) for each in drew_on if each.strip()]
    stamped = markdown.stamped(sanitize(markdown.plain(text)), clock.today().isoformat(), cited)
    return save.save(caller.home, place, name, stamped)


def wiki_report(home: Home) -> dict[str, Any]:
    return wiki.report(home, [shelf for shelf in _readable(home) if shelf.name not in (RAW, WIKI)])


def tend_wiki(home: Home) -> dict[str, Any]:
    home.require()
    with save.lock(home):
        wiki.keep_index(home)
    return wiki_report(home)


def _searched(home: Home, db: sqlite3.Connection) -> list[Shelf]:
    added = (Shelf(name, path, is_added=True) for name, path in passage_table.folders(db).items())
    return [shelves.own(home, RAW), shelves.own(home, WIKI), *added]


def _readable(home: Home) -> list[Shelf]:
    with connect(home) as db:
        return [*_searched(home, db), shelves.own(home, OUTPUTS)]


def _real(folder: str) -> str:
    return os.path.realpath(os.path.expanduser(folder))


def _bounded(lists: dict[str, list[Any]], offset: int) -> dict[str, Any]:
    """The same stretch of each list, so that one offset pages through them all."""
    rests = {name: items[offset:] for name, items in lists.items()}
    fits = ((len(take_within(PAGE_CHARS // len(lists), rest)), len(rest)) for rest in rests.values())
    length = min((max(shown, 1) for shown, left in fits if shown < left), default=None)
    more = {"next_offset": offset + length} if length else {}
    return {**{name: rest[:length] for name, rest in rests.items()}, **more}


def _fingerprint(document: Document) -> str:
    """A PDF that could not be read is tried again once pdftotext is installed."""
    status, can_read = document.status, document.suffix != ".pdf" or bool(shutil.which("pdftotext"))
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {can_read:d}"


def _index(db: sqlite3.Connection, document: Document, fingerprint: str, ledger: Ledger) -> str:
    """Returns why it could not be read, if so."""
    try:
        found, fault = extract.headed_passages(document), ""
    except TwinError as error:
        found, fault = [], str(error)
    kept = [passage for passage in found if not any(map(ledger.mentions, passage))]
    with writing(db):
        passage_table.store(db, document, fingerprint, kept, fault)
    return fault

"""The wiki's upkeep: what is not digested yet, what links nowhere, and the index page."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypedDict
from urllib.parse import quote, unquote

from digital_twin import markdown
from digital_twin.errors import TwinError
from digital_twin.knowledge import folders
from digital_twin.knowledge.folders import RAW, WIKI, Document, Folder
from digital_twin.recall.words import fold
from digital_twin.store import files
from digital_twin.store.home import Home

INDEX = "wiki/index.md"
_START = "<!-- twin wiki rewrites this list; write above or below it -->"
_END = "<!-- end of the list -->"
# Only lines of the list's own shape are ever replaced, so whatever the owner wrote between the marks stays.
_LISTING = re.compile(rf"{re.escape(_START)}\n((?:(?!{re.escape(_START)}).)*?){re.escape(_END)}", re.DOTALL)
_ENTRY = re.compile(r"^- \[[^\[\]\n]*\]\([^\s():]+\)\n", re.MULTILINE)
_NEW_INDEX = "---\nwritten_by: twin\n---\n\n# Index\n"
_INLINE_CODE = re.compile(r"`[^`\n]*`")
_WIKI_LINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")
_MARKDOWN_LINK = re.compile(
    r"\]\( ?(?:<([^<>\n]{1,500})>|((?:[^()\"\n]|\([^()\n]{0,100}\)){1,500})(?:\"[^\"\n]{0,200}\")?\))"
    r"|^ {0,3}\[[^\[\]^\n]+\]: +(\S+)(?: +\".*)?$",
    re.MULTILINE,
)
_ELSEWHERE = re.compile(r"[a-z][a-z\d+.-]*:|/", re.IGNORECASE)


class BrokenLink(TypedDict):
    page: str
    link: str


class WikiReport(TypedDict):
    undigested: list[str]
    broken_links: list[BrokenLink]
    orphans: list[str]
    pages: list[str]


class _Names:
    """Finds a file as a [[link]] names it: by the end of its path, in any case, with or without its suffix."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._names: dict[str, list[str]] = {}
        for document in documents:
            for spelling in (document.name, posixpath.splitext(document.name)[0]):
                parts = _loosely(spelling).split("/")
                for start in range(len(parts)):
                    self._names.setdefault("/".join(parts[start:]), []).append(document.name)

    def find(self, target: str, page: str) -> str | None:
        """Return the target's cited name. A page named after the note that it digests means the note, not itself."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(page), target))
        spellings = (beside, target.removeprefix("workspace/"))
        found = [name for spelling in spellings for name in self._names.get(_loosely(spelling), ())]
        return min(found, key=lambda name: name == page, default=None)


def report(home: Home, others: Iterable[Folder] = ()) -> WikiReport:
    """Return what needs upkeep, and write nothing. Links may also lead to the `others`."""
    in_wiki, raw = (list(folders.workspace_folder(home, name).files()) for name in (WIKI, RAW))
    names = _Names([*in_wiki, *raw, *(each for folder in others for each in folder.files())])
    raw_names = _Names(raw)
    pages = list(_pages(in_wiki))
    broken: list[BrokenLink] = []
    linked: set[str | None] = set()
    used_at: dict[str, int] = {}
    for page, note in pages:
        links = {link: _follow(names, page, *link) for link in _links(without_listing(note.body))}
        broken += [{"page": page.name, "link": target} for (target, _), name in links.items() if name is None]
        linked.update(name for name in links.values() if name != page.name)
        if page.name.lower() == INDEX:
            continue
        drew_on = (raw_names.find(_target(item.strip("[]")), page.name) for item in note.items("drew_on"))
        for name in filter(None, (*links.values(), *drew_on)):
            used_at[name] = max(used_at.get(name, 0), page.status.st_mtime_ns)
    listed = [page.name for page, _ in pages if page.name.lower() != INDEX]
    return {
        "undigested": [
            each.name
            for each in raw
            if each.suffix in folders.READABLE and used_at.get(each.name, -1) < each.status.st_mtime_ns
        ],
        "broken_links": broken,
        "orphans": [name for name in listed if name not in linked],
        "pages": listed,
    }


def keep_index(home: Home) -> None:
    """Rewrite the index page's list of pages, and keep whatever the owner wrote there."""
    documents = list(folders.workspace_folder(home, WIKI).files())
    index = next((each for each in documents if each.name.lower() == INDEX), None)
    if index and index.status.st_size >= markdown.MAX_BYTES:
        raise TwinError(f"{INDEX} is over {markdown.MAX_BYTES >> 20} MiB. Move some of it to other pages.")
    entries = "".join(
        f"- [{re.sub(r'[][]', '', note.title(page.stem))}]({quote(page.name.partition('/')[2])})\n"
        for page, note in _pages(documents)
        if page is not index
    )
    old = markdown.read_text(index.path) if index else _NEW_INDEX
    new, found = _LISTING.subn(lambda block: f"{_START}\n{entries}{_END}{_owners_part(block)}", old, count=1)
    if not found:
        new = f"{old.rstrip()}\n\n{_START}\n{entries}{_END}\n"
    if new != old:
        files.write_atomically(index.path if index else os.path.join(home.workspace, WIKI, "index.md"), new.encode())


def without_listing(body: str) -> str:
    return _LISTING.sub(_owners_part, body)


def _owners_part(block: re.Match[str]) -> str:
    written = _ENTRY.sub("", block[1]).strip()
    return written and f"\n\n{written}"


def _pages(documents: Iterable[Document]) -> Iterator[tuple[Document, markdown.Note]]:
    for document in documents:
        if document.suffix in folders.MARKDOWN:
            with suppress(OSError):
                yield document, markdown.read(document.path)


def _links(body: str) -> Iterator[tuple[str, bool]]:
    """Each target, and whether it is a [[link]]. Code holds none."""
    prose = _INLINE_CODE.sub("", "\n".join(line for line, is_code in markdown.lines(body) if not is_code))
    for written in _WIKI_LINK.findall(prose):
        if target := _target(written):
            yield target, True
    for groups in _MARKDOWN_LINK.findall(_WIKI_LINK.sub("", prose)):
        target = unquote("".join(groups).partition("#")[0]).strip()
        if target and not _ELSEWHERE.match(target):
            yield target, False


def _follow(names: _Names, page: Document, target: str, is_wiki_link: bool) -> str | None:
    if not is_wiki_link and os.path.exists(os.path.normpath(os.path.join(os.path.dirname(page.path), target))):
        return posixpath.normpath(posixpath.join(posixpath.dirname(page.name), target))
    return names.find(target, page.name)


def _target(written: str) -> str:
    return re.split(r"\\?\||#", written)[0].strip()


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", fold(name))

"""The folders that hold knowledge and outputs. A file is cited as its folder's name, then its path in that folder."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from digital_twin.store import files
from digital_twin.store.home import Home
from digital_twin.text import whole_characters

RAW = "raw"
WIKI = "wiki"
OUTPUTS = "outputs"
MARKDOWN = frozenset({".md", ".markdown", ".mdown", ".mkd"})
TEXT = MARKDOWN | {".txt", ".text", ".rst", ".org"}
READABLE = TEXT | {".html", ".htm", ".docx", ".pdf"}
_CLUTTER = frozenset({"__MACOSX", "node_modules"})


class Document(NamedTuple):
    name: str  # as it is cited
    path: str
    status: os.stat_result

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()


class Folder(NamedTuple):
    name: str
    path: str
    is_added: bool = False

    @property
    def is_present(self) -> bool:
        return os.path.isdir(self.path) and os.access(self.path, os.R_OK | os.X_OK)

    def documents(self) -> Iterator[Document]:
        return (each for each in self.files() if each.suffix in READABLE)

    def files(self) -> Iterator[Document]:
        root = os.path.realpath(self.path)
        if self._excludes(root):
            return
        for parent, subfolders, names in os.walk(root):
            subfolders[:] = sorted(
                name for name in subfolders if not _is_clutter(name) and not self._excludes(os.path.join(parent, name))
            )
            place = (self.name, *PurePath(parent).relative_to(root).parts)
            is_workspace = os.path.basename(parent) == "workspace"
            for name in sorted(names):
                path = os.path.join(parent, name)
                cited = "/".join((*place, name))
                if _is_clutter(name) or whole_characters(cited) != cited:
                    continue
                if (is_workspace or os.path.islink(path)) and not self.holds(path):
                    continue
                if document := _document(cited, path):
                    yield document

    def find(self, relative: str) -> Document | None:
        parts = relative.split("/")
        path = os.path.join(self.path, *parts)
        if "\0" in relative or any(map(_is_clutter, parts)) or not self.holds(path):
            return None
        document = _document(f"{self.name}/{relative}", path)
        return document if document and document.suffix in READABLE else None

    def holds(self, path: str) -> bool:
        """Return whether the path, with its links followed, is still in this folder."""
        real = os.path.realpath(path)
        return files.is_within(real, self.path) and not self._excludes(real)

    def _excludes(self, real: str) -> bool:
        return (self.is_added or self.name != OUTPUTS) and is_personal(real)


def workspace_folder(home: Home, name: str) -> Folder:
    return Folder(name, os.path.join(home.workspace, name))


def is_personal(real: str) -> bool:
    """Return whether it is among any twin's data, other than the raw notes and the wiki, which may be shared."""
    path = PurePath(real)
    for parent in path.parents:
        first, *rest = (part.lower() for part in path.parts[len(parent.parts) :])
        is_kept = first in ("db", "model", "transcripts") or (
            first == "workspace" and rest and rest[0] not in (RAW, WIKI)
        )
        if is_kept and Home(parent).initialised:
            return True
    return False


def _document(name: str, path: str) -> Document | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return Document(name, path, status) if stat.S_ISREG(status.st_mode) else None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER

"""Which commit first wrote a passage of a document.

`git blame` names whoever touched a line last, so mending a typo or wrapping a paragraph again would make it theirs.
Runs of words are traced instead, from one pass over the history.
"""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from digital_twin.importers.entries import BadFile
from digital_twin.importers.formats.git import commits
from digital_twin.importers.formats.git.commits import Commit
from digital_twin.importers.formats.git.repository import Repository

MAX_TRACED_CHARS = 100 * 2**20
_CHARS_TO_HOLD_A_LINE = 150
_RUN = 4
_TELLING_LINE_CHARS = 30
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_]+")  # a character, in scripts without spaces
_MARKUP = re.compile(r"\]\([^()]*\)|<[^<>]*>|&#?\w+;")  # a link's target, a tag, an entity
_PATCHES = ("--patch", "--unified=0", "--text", "--no-prefix", "--root", "--find-renames", "--ignore-submodules")

Run = tuple[str, ...]


class Writers:
    """The lines that were ever added to the files that a pathspec names, each with the commit that first held it."""

    def __init__(self, repository: Repository, pathspec: str) -> None:
        self._first: dict[str, Commit] = {}
        self._added: dict[str, dict[str, Commit]] = {}  # by path, oldest first
        self._chars = 0
        self._take_in(
            repository.log(
                commits.FORMAT, *_PATCHES, "--full-history", "--date-order", "--reverse", "HEAD", "--", pathspec
            )
        )

    def of(self, path: str) -> Document:
        return Document(self._added.get(path, {}))

    def _take_in(self, log: Iterator[str]) -> None:
        commit, path, in_header = None, "", False
        for item in commits.parse(log):
            if isinstance(item, Commit):
                commit = item
            elif item.startswith("diff --git "):
                in_header = True
            elif item.startswith("@@"):
                in_header = False
            elif in_header and item.startswith(("rename from ", "+++ ")):
                path = _path(item.removeprefix("rename from ").removeprefix("+++ "))
            elif in_header and item.startswith("rename to "):
                earlier = self._added.get(path, {})
                self._added[_path(item.removeprefix("rename to "))] = dict(earlier)
            elif not in_header and item.startswith("+") and commit:
                self._add(path, item[1:].strip(), commit)

    def _add(self, path: str, line: str, commit: Commit) -> None:
        lines = self._added.setdefault(path, {})
        if line in lines:
            return
        # A line that is moved here from another document keeps its writer.
        lines[line] = self._first.setdefault(line, commit) if len(line) >= _TELLING_LINE_CHARS else commit
        self._chars += len(line) + _CHARS_TO_HOLD_A_LINE
        if self._chars > MAX_TRACED_CHARS:
            raise BadFile(
                f"Its repository's documents have over {MAX_TRACED_CHARS >> 20} MiB of history, which is the limit. "
                "Copy yours out of the repository, and import the copies."
            )


class Document:
    def __init__(self, lines: dict[str, Commit]) -> None:
        self._runs: dict[Run, Commit] = {}
        self._short_lines: dict[Run, Commit] = {}
        self.commits = Counter(lines.values())
        before: list[str] = []
        last = None
        for line, commit in lines.items():
            words = _words(line)
            if len(words) < _RUN:
                self._short_lines.setdefault(tuple(words), commit)
            joined = [*before, *words] if commit is last else words
            for run in _runs(joined):
                self._runs.setdefault(run, commit)
            before, last = joined[1 - _RUN :], commit

    def writers(self, text: str) -> Counter[Commit | None]:
        """Count a passage's runs of words by the commit that first held them. None stands for no commit."""
        words = _words(text)
        if len(words) >= _RUN:
            return Counter(self._runs.get(run) or self._short_lines.get(run[1:]) for run in _runs(words))
        whole = tuple(words)
        holding = (commit for run, commit in self._runs.items() if whole in (run[: len(whole)], run[-len(whole) :]))
        return Counter([self._short_lines.get(whole) or next(holding, None)])


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub(" ", text).lower())


def _runs(words: list[str]) -> Iterator[Run]:
    return zip(*(words[start:] for start in range(_RUN)))


def _path(printed: str) -> str:
    """Undo the quoting that git gives a path with unusual characters."""
    printed = printed.rstrip("\n").removesuffix("\t")
    if printed.startswith('"'):
        printed = codecs.decode(printed[1:-1].encode(), "unicode_escape").encode("latin-1").decode(errors="replace")
    return unicodedata.normalize("NFC", printed)

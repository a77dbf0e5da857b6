"""The commit messages of a git repository."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress

from digital_twin.importers.commit_heading import CommitHeading
from digital_twin.importers.entries import COMMIT, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.git import commits, messages
from digital_twin.importers.formats.git.authors import Authors
from digital_twin.importers.formats.git.repository import EVERY_BRANCH, History

_COMMITS_WITH_FILES = 2000  # the newest, since listing files is far slower than reading messages
_MOST_FILES = 8


def recognises(file: File) -> bool:
    return isinstance(file, History)


def read(file: File, options: Options) -> Iterator[Item]:
    assert isinstance(file, History)
    repository = file.repository
    authors = Authors(repository, options.names)
    # Every clone has the same first commit, wherever it lies.
    first = repository.answer("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") or repository.root
    title = os.path.basename(repository.root.removesuffix(".git").rstrip(os.sep))
    changed = _changed_files(file)
    for commit in commits.parse(repository.log(commits.FORMAT, *EVERY_BRANCH, "--", *file.paths)):
        if isinstance(commit, str):
            continue
        author = commit.author
        if commit.parents > 1:
            yield Skipped("merge commit")
        elif commit.is_by_program:
            yield Skipped("commit that an agent or a bot wrote or co-wrote")
        elif not (text := messages.typed_text(commit)):
            yield Skipped("commit message that git or another program made")
        elif not authors.include_owner and not file.is_named:
            yield Skipped("commit in a repository where you were not found (name yourself with --me)")
        elif authors.include_owner and authors.has_owners_name(author) and not authors.is_owner(author):
            yield Skipped("commit under your name from another address (add that with --me)")
        else:
            # Rebasing and cherry-picking change a commit's hash, but not its author, date and words.
            digest = hashlib.sha256(f"{author.written_address.lower()} {text}".encode()).hexdigest()[:20]
            heading = CommitHeading(
                messages.pull_request(commit), messages.trailer_keys(commit), changed.get(commit, ())
            )
            yield Entry(
                COMMIT,
                author.name,
                text,
                commit.time,
                own=_is_own(authors, author),
                conversation=first,
                title=title,
                uid=f"{commit.time}#{digest}",
                address=author.address or None,
                heading=heading.written(),
            )


def _changed_files(history: History) -> dict[commits.Commit, tuple[str, ...]]:
    """Return the first few files of the newest commits. A partial clone may not know them."""
    options = (commits.FORMAT, "--name-only", "--no-renames", f"--max-count={_COMMITS_WITH_FILES}")
    changed: dict[commits.Commit, list[str]] = {}
    files: list[str] = []
    with suppress(BadFile):
        for item in commits.parse(history.repository.log(*options, *EVERY_BRANCH, "--", *history.paths)):
            if not isinstance(item, str):
                files = changed[item] = []
            elif item.strip() and len(files) < _MOST_FILES:
                files.append(item.strip())
    return {commit: tuple(names) for commit, names in changed.items()}


def _is_own(authors: Authors, author: commits.Author) -> bool | None:
    """Return None to have the import ask who the owner is, or remember the address that --me gave."""
    if not authors.include_owner or authors.has_owners_address(author._replace(written_address="")):
        return None
    return authors.is_owner(author)

"""The commit messages of a git repository."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator

from digital_twin.importers.entries import COMMIT, Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.git import commits, messages
from digital_twin.importers.formats.git.authors import Authors
from digital_twin.importers.formats.git.repository import EVERY_BRANCH, History


def recognises(file: File) -> bool:
    return isinstance(file, History)


def read(file: File, options: Options) -> Iterator[Item]:
    assert isinstance(file, History)
    repository = file.repository
    authors = Authors(repository, options.names)
    # Every clone has the same first commit, wherever it lies.
    first = repository.answer("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") or repository.root
    title = os.path.basename(repository.root.removesuffix(".git").rstrip(os.sep))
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
            )


def _is_own(authors: Authors, author: commits.Author) -> bool | None:
    """Return None to have the import ask who the owner is, or remember the address that --me gave."""
    if not authors.include_owner or authors.has_owners_address(author._replace(written_address="")):
        return None
    return authors.is_owner(author)

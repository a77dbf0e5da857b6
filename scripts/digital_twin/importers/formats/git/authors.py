"""Find the owner among a repository's authors."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable

from digital_twin.importers.formats.git.commits import Author, is_program
from digital_twin.importers.formats.git.repository import EVERY_BRANCH, Repository

_VAULT_MARKS = (".obsidian", "logseq", ".foam", "dendron.yml")


class Authors:
    """An address settles who the owner is. A name counts where it fits one address, or where nobody else writes."""

    def __init__(self, repository: Repository, names: Iterable[str]) -> None:
        self._repository = repository
        self._names = {_fold(re.sub(r".*<(.+)>$", r"\1", name)) for name in names}
        lines = set(repository.log("--format=%aN%x00%aE%x00%an%x00%ae", *EVERY_BRANCH, "--"))
        everyone = (Author(*line.rstrip("\n").split("\0")) for line in lines)
        self._people = [author for author in everyone if not is_program(author)]
        self.are_one_without_remote = len(set(map(_identity, self._people))) == 1 and not repository.answer("remote")
        self._own = self._find_owner()

    @property
    def include_owner(self) -> bool:
        return bool(self._own)

    def is_owner(self, author: Author) -> bool:
        return _identity(author) in self._own

    def has_owners_name(self, author: Author) -> bool:
        return not self._names.isdisjoint(map(_fold, (author.name, author.written_name)))

    def has_owners_address(self, author: Author) -> bool:
        return not self._names.isdisjoint(_addresses(author))

    def _find_owner(self) -> set[str]:
        user = _fold(self._repository.answer("config", "user.email"))
        by_address = {_identity(each) for each in self._people if self.has_owners_address(each)}
        by_name = {_identity(each) for each in self._people if self.has_owners_name(each)}
        by_user = {_identity(each) for each in self._people if user and user in _addresses(each)}
        if _fold(self._repository.answer("config", "user.name")) in self._names:
            by_name |= by_user
        everyone = set(map(_identity, self._people))
        if is_vault(self._repository.root):
            # Each device that syncs a vault may commit under an address of its own.
            return everyone if self.are_one_without_remote else by_address | by_name | by_user
        if by_address:
            return by_address | (by_name & by_user)
        if len(by_name) == 1 or by_name == everyone:
            return by_name
        return by_name & by_user if by_name else by_user


def is_vault(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in _VAULT_MARKS)


def _addresses(author: Author) -> set[str]:
    return {_fold(author.address), _fold(author.written_address)}


def _identity(author: Author) -> str:
    return _fold(author.address or author.name)


def _fold(identity: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", identity).casefold().split())

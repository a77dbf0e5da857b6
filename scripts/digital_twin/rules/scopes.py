"""Where a rule holds. A scope is stored as `project:PATH`, `writing:KIND` or `person:NAME`; none means everywhere."""

from __future__ import annotations

import os

from digital_twin.errors import TwinError
from digital_twin.store.audience import place_mark
from digital_twin.text import squeeze

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Protocol, TypeVar

    class Rule(Protocol):
        @property
        def id(self) -> int: ...

        @property
        def value(self) -> str: ...

        @property
        def scope(self) -> str | None: ...

    _Rule = TypeVar("_Rule", bound=Rule)

PROJECT, WRITING, PERSON = "project", "writing", "person"
CODE = "code"
LETTER = "letter"  # any writing for people, before its kind is known
CHOICES = "project, project:FOLDER, code, commit, mail, chat, prose, speech, person:NAME or everywhere"

_FOR_PEOPLE = ("mail", "chat", "prose", "speech")
_KINDS = {CODE: "work on code", "commit": "commit messages", **{kind: kind for kind in _FOR_PEOPLE}}
_MAX_CHARS = 1000


def parse(text: str, folder: str) -> str | None:
    """Return the scope as it is stored. `folder` is where the owner is working, and is empty in the twin's home."""
    kind, _, name = (part.strip() for part in text.partition(":"))
    kind = kind.lower()
    if kind == WRITING:
        kind, name = name.lower(), ""
    if len(text) <= _MAX_CHARS and text.isprintable():
        if kind == "everywhere" and not name:
            return None
        if kind in _KINDS and not name:
            return f"{WRITING}:{kind}"
        if kind == PERSON and name:
            return f"{PERSON}:{squeeze(name)}"
        if kind == PROJECT:
            return f"{PROJECT}:{_project(os.path.join(folder, os.path.expanduser(name)))}"
    raise TwinError(f"A scope is {CHOICES}.")


def parts(scope: str | None) -> tuple[str, str]:
    """Return its kind and what it names. Both are empty for a rule that holds everywhere."""
    kind, _, name = (scope or "").partition(":")
    return kind, name


def describe(scope: str | None) -> str:
    kind, name = parts(scope)
    if kind == PROJECT:
        return f"only in the project {name}"
    if kind == PERSON:
        return f"only when writing to {name}"
    return f"only for {_KINDS.get(name, name)}" if kind else "everywhere"


def worded(rule: Rule) -> str:
    """Return the rule as a reader is told it, so that none is passed on without its scope."""
    return f"{rule.value} ({describe(rule.scope)})" if rule.scope else rule.value


def in_force(
    rules: Iterable[_Rule], places: list[int], writing: str = "", is_recipient: Callable[[str], bool] | None = None
) -> list[_Rule]:
    """Return the rules that hold in the project with those `projects.marks`, for that writing and that recipient.

    While the writing or the recipient is not known, a rule for any of them stays in.
    """
    is_for_people = writing == LETTER or writing in _FOR_PEOPLE

    def holds(kind: str, name: str) -> bool:
        if kind == PROJECT:
            return not is_for_people and place_mark(name) in places
        if kind == PERSON:
            return is_recipient is None or is_recipient(name)
        if (kind, name) == (WRITING, CODE):
            return not is_for_people
        return not kind or writing in ("", name) or (writing == LETTER and name in _FOR_PEOPLE)

    return [rule for rule in rules if holds(*parts(rule.scope))]


def can_meet(one: str | None, other: str | None) -> bool:
    """Return whether rules of these two scopes can be in force at once."""
    if not one or not other or one.casefold() == other.casefold():
        return True
    if is_about_code(one) != is_about_code(other):
        return False
    (kind, name), (other_kind, other_name) = parts(one), parts(other)
    if kind == other_kind == PROJECT:
        return name.startswith(other_name + os.sep) or other_name.startswith(name + os.sep)
    return kind != other_kind or is_about_code(one)


def is_about_code(scope: str | None) -> bool:
    kind, name = parts(scope)
    return kind == PROJECT or (kind == WRITING and name not in _FOR_PEOPLE)


def _project(folder: str) -> str:
    from digital_twin.rules import projects

    if not os.path.isabs(folder) or not projects.marks(folder):
        raise TwinError("There is no project here. Name its whole path, as in project:/srv/shop, or use `code`.")
    if not os.path.isdir(folder):
        raise TwinError(f"There is no folder {folder}. Name where the project is now, or use the scope `code`.")
    return projects.root_of(folder)

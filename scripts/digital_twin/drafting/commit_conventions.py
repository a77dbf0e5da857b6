"""Count how the owner writes commit messages in one repository."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from digital_twin.text import count_words

_PREFIX = re.compile(r"(?:[\w./,*-]+(?:\([^()]*\))?!?: |\[[^\]]+\] |:\w+: )")
_TYPED_PREFIX = re.compile(r"(\w+)\(([^()]*)\)")
_MOST_NAMED = 8
_PAST_WITHOUT_ED = frozenset({"made", "wrote", "rewrote", "built", "kept", "got", "took", "did", "threw", "broke"})
# A subject that opens with none of these may be a noun phrase, or in another language. It has no mood that is counted.
_VERBS = frozenset(
    [
        "add",
        "allow",
        "avoid",
        "bump",
        "change",
        "check",
        "clean",
        "correct",
        "create",
        "delete",
        "disable",
        "document",
        "drop",
        "enable",
        "ensure",
        "fix",
        "handle",
        "implement",
        "improve",
        "include",
        "make",
        "mention",
        "merge",
        "move",
        "prevent",
        "refactor",
        "release",
        "remove",
        "rename",
        "replace",
        "return",
        "revert",
        "run",
        "set",
        "show",
        "simplify",
        "skip",
        "support",
        "switch",
        "test",
        "tweak",
        "update",
        "upgrade",
        "use",
        "write",
    ]
)


def prefix_of(message: str) -> str:
    found = _PREFIX.match(message)
    return found[0].strip() if found else ""


def without_prefix(message: str) -> str:
    return message[len(prefix_of(message)) :].lstrip()


def body_of(message: str) -> str:
    return message.partition("\n")[2].strip()


def sentences(messages: Sequence[str], trailers: Sequence[str]) -> list[str]:
    """Return the conventions of the messages, each with its count. `trailers` has a key for each use of one."""
    subjects = [message.partition("\n")[0] for message in messages]
    total = len(subjects)
    lengths = sorted(map(len, subjects))
    bare = list(map(without_prefix, subjects))
    return [
        *_prefixes(subjects),
        f"Subjects have about {median(lengths):.0f} characters, and nine in ten at most {lengths[total * 9 // 10]}.",
        f"After any prefix, {sum(each[:1].islower() for each in bare)} of {total} begin in lower case and "
        f"{sum(each[:1].isupper() for each in bare)} with a capital. "
        f"{sum(each.endswith('.') for each in bare)} end with a full stop.",
        *_moods(bare),
        _bodies(messages),
        *([f"Trailers, which the examples leave out: {_most_used(trailers)}."] if trailers else []),
    ]


def _prefixes(subjects: list[str]) -> list[str]:
    prefixes = list(filter(None, map(prefix_of, subjects)))
    share = f"{len(prefixes)} of {len(subjects)} subjects have a prefix"
    scoped = list(filter(None, map(_TYPED_PREFIX.match, prefixes)))
    if len(scoped) * 4 <= len(prefixes):
        return [f"{share}. The most used: {_most_used(prefixes)}." if prefixes else f"{share}."]
    types = [re.split(r"[(!:]", each)[0] or each for each in prefixes]
    return [
        f"{share}, {len(scoped)} of them as type(scope):. Types: {_most_used(types)}.",
        f"Scopes: {_most_used([each[2] for each in scoped])}.",
    ]


def _moods(subjects: list[str]) -> list[str]:
    moods = list(filter(None, (_mood(each.lower().partition(" ")[0]) for each in subjects)))
    return [f"Of {len(moods)} that open with a common English verb: {_most_used(moods)}."] if moods else []


def _mood(word: str) -> str:
    def is_verb_with(ending: str) -> bool:
        stem = word.removesuffix(ending)
        return stem != word and not _VERBS.isdisjoint({stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y"})

    if word in _VERBS:
        return "imperative"
    if word in _PAST_WITHOUT_ED or is_verb_with("ed"):
        return "past tense"
    if is_verb_with("ing"):
        return "-ing form"
    return "third person" if is_verb_with("s") else ""


def _bodies(messages: Sequence[str]) -> str:
    bodies = list(filter(None, map(body_of, messages)))
    share = f"{len(bodies)} of {len(messages)} have a body"
    if not bodies:
        return f"{share}."
    width = median(max(map(len, body.splitlines())) for body in bodies)
    return f"{share}, of about {median(map(count_words, bodies)):.0f} words in lines of up to {width:.0f} characters."


def _most_used(items: Sequence[str]) -> str:
    return ", ".join(f"{item} ({count})" for item, count in Counter(items).most_common(_MOST_NAMED))

"""Read a prompt as an engineer types it: a request, often with code and logs pasted in."""

from __future__ import annotations

import json
import os
import re

from digital_twin.recall import english, words

with open(os.path.join(os.path.dirname(__file__), "coding_words.json"), "rb") as _file:
    _LISTS = json.load(_file)
_PROGRAMMING = " ".join(_LISTS["programming"]).split()
_EVERYDAY = " ".join(_LISTS["everyday"]).split()
# People state their views of "money", but their code says "price".
_IDEA_OF = {english.stem(name): english.stem(idea) for idea, names in _LISTS["ideas"].items() for name in names.split()}

_READ_CHARS = 6000  # from each end: a request stands before what was pasted, or after it
_LOGGED = re.compile(r'\d\d:\d\d:\d\d|\b(?:INFO|DEBUG|WARN)|^\s*(?:at \S+ ?\(|File ")')
_CODE = re.compile(r"^(?:\t|    |\+|-  |@@)|[;{}]$| = |\):$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")


class CodingPrompt:
    """The terms of its request, and of each line of its code. Logs and paths mention everything, and are left out."""

    def __init__(self, typed: str, pasted: list[str]) -> None:
        self.request: list[str] = []
        self.code = [_names(line) for line in _lines("\n".join(pasted))]
        is_fenced = False
        for line in _lines(typed):
            is_fenced ^= line.count("```") % 2 == 1
            if is_fenced or _CODE.search(line):
                self.code.append(_names(line))
            else:
                self.request += _terms(line)
        said = set(self.request)
        is_technical = self.code or english.stems_among(_PROGRAMMING, said)
        self.is_about_the_owner = not is_technical and not said.isdisjoint(english.stems("first_person"))


def common(terms: set[str]) -> set[str]:
    """Return those of the terms that turn up in prompts about anything."""
    return english.stems_among([*_PROGRAMMING, *_EVERYDAY, *english.listed("attitude")], terms) | empty(terms)


def empty(terms: set[str]) -> set[str]:
    """Return those of the terms that say nothing, even beside others."""
    listed = [word for name in ("stop", "framing", "small_talk") for word in english.listed(name)]
    return english.stems_among(listed, terms) | {term for term in terms if _is_letter_or_small_number(term)}


def _is_letter_or_small_number(term: str) -> bool:
    return term.isascii() and len(term) <= (2 if term.isdigit() else 1)


def _lines(text: str) -> list[str]:
    if len(text) > 2 * _READ_CHARS:
        skipped_fences = text.count("```", _READ_CHARS, -_READ_CHARS)
        text = "\n".join([text[:_READ_CHARS], "```" * (skipped_fences % 2), text[-_READ_CHARS:]])
    lines = text.splitlines()
    if len(lines) == 1:  # That is the request, whatever it quotes.
        return lines
    return [line for line in lines if not _LOGGED.search(line)]


def _names(line: str) -> list[str]:
    """Numbers, hashes and numbered names are many in code, and say nothing."""
    return [term for term in _terms(line) if not any(map(str.isdigit, term))]


def _terms(line: str) -> list[str]:
    """`unitPrice` is two words, but `GraphQL` is one, so such a name is read both ways."""
    names = [name for name in line.split() if not (name.count("/") > 1 or name.startswith("```"))]
    whole = " ".join(name for name in names if _HUMP.search(name))
    terms = list(map(english.stem, words.split(f"{_HUMP.sub(' ', ' '.join(names))} {whole}", asking=True)))
    return terms + [_IDEA_OF[term] for term in terms if term in _IDEA_OF]

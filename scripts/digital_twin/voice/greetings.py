"""Return the set phrases around a message: its greeting, its sign-off, and how it addresses the reader."""

from __future__ import annotations

import re

from digital_twin.text import count_words
from digital_twin.voice import wordlists

_READ_CHARS = 4000
_LINE_CHARS = 80
_NAME_WORDS = 3
_TITLED_NAME_WORDS = 5
_CLAUSE_END = re.compile(r"[,!?:;，、！：。،]+|\.+(?=\s|$)")
_SENTENCE_END = re.compile(r"(?<=[.!?,])\s+|(?<=[。！？])")
_JAPANESE_OPENING = re.compile(r"\S{1,12} ?(?:様|さん|さま|先生)[、へ]?")


def greeting(text: str) -> str | None:
    """Return the greeting as written, with the name: "Sehr geehrter Herr Braun," or "hey tom"."""
    line = text[:_READ_CHARS].strip().partition("\n")[0].strip()
    if _JAPANESE_OPENING.fullmatch(line):
        return line
    found = wordlists.pattern("greetings").match(line, line.startswith("¡"))
    if found is None:
        return None
    start = found.end()
    for end in _CLAUSE_END.finditer(line, start):
        name = line[start : end.start()].split()
        if end[0] == "." and name and name[-1].lower() in wordlists.listed("titles"):
            continue
        rest = line[end.end() :]
        if not name and _is_name(rest) and rest.strip()[0].isupper():
            return line
        if not name or _is_name(" ".join(name)):
            return line[: end.end()]
        break
    if _is_name(line[start:]):
        return line
    # In "hey tom are you around", one unknown word before a common one is the name.
    after = line[start:].split()
    is_named = len(after) > 1 and _is_name(after[0]) and after[1].lower() in wordlists.listed("common")
    return line[: line.index(after[0], start) + len(after[0]) if is_named else start]


def sign_off(text: str) -> str | None:
    """Return the sign-off as written, with the name line if there is one."""
    lines = [line.strip() for line in text[-_READ_CHARS:].splitlines() if line.strip()]
    for first in range(max(1, len(lines) - 3), len(lines)):
        names = lines[first + 1 :]
        if _is_closing(lines[first]) and all(_is_name(line) and not _is_closing(line) for line in names):
            return "\n".join(lines[first:])
    if not lines:
        return None
    parts = [part for part in _SENTENCE_END.split(lines[-1]) if part]
    for taken in (1, 2):
        if len(parts) > taken and _is_closing(ending := " ".join(parts[-taken:])):
            return ending
    is_signed = len(lines) > 1 and lines[-2].endswith((".", "!", "?")) and text.rstrip().endswith("\n\n" + lines[-1])
    return lines[-1] if is_signed and _is_name(lines[-1]) and lines[-1][-1].isalpha() else None


def form_of_address(text: str, language: str) -> str | None:
    """Return the pronoun, such as "Sie" or "du". None if the language has only one, or the text does not show it."""
    forms = wordlists.languages().get(language, {}).get("address")
    if forms is None:
        return None
    text = text[:_READ_CHARS]
    # German "Sie" differs from "sie" only by its capital, which says nothing at the start of a sentence.
    formal = sum(
        language != "de" or (found[0][0].isupper() and text[: found.start()].rstrip()[-1:] not in ".!?")
        for found in wordlists.pattern("formal", language).finditer(text)
    )
    familiar = len(wordlists.pattern("familiar", language).findall(text))
    return None if formal == familiar else forms.split("|")[familiar > formal]


def bare(formula: str, kind: str) -> str | None:
    """Return the set words of one of the `greetings` or `sign_offs`, without the name."""
    found = wordlists.pattern(kind).search(formula)
    return found[0] if found else None


def _is_closing(line: str) -> bool:
    found = wordlists.pattern("sign_offs").match(line)
    if found is None or len(line) > _LINE_CHARS:
        return False
    return not count_words(line[found.end() :]) or _is_name(line[found.end() :].lstrip(",.!"))


def _is_name(text: str) -> bool:
    words = wordlists.words(text)
    has_title = any(word in wordlists.listed("titles") for word in words)
    if not 0 < count_words(text) <= (_TITLED_NAME_WORDS if has_title else _NAME_WORDS):
        return False
    if len(text) > _LINE_CHARS or re.search(r"[\d?？]", text):
        return False
    everyday = wordlists.listed("common", "en") - wordlists.listed("titles")
    is_capitalised = all(word[0].isupper() for word in wordlists.WORD.findall(text))
    return has_title or is_capitalised or (len(words) <= 2 and everyday.isdisjoint(words))

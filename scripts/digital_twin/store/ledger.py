"""What was forgotten, as salted fingerprints in files outside the database, so that nothing brings it back.

Each file of `db/forgotten/` is named for its salt and holds a fingerprint a line, so two homes' files can be joined.
Phrases have a file of their own, because every prompt is checked against them.
"""

from __future__ import annotations

import os
import re
from binascii import crc32
from functools import cached_property

from digital_twin.errors import TwinError
from digital_twin.store import files, phrases
from digital_twin.store.home import Home
from digital_twin.text import unspaced_ranges

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

_PHRASES = ".phrases"
_ITEMS = ".items"
# A phrase's line is its number of words, its cue and its fingerprint. A leading "2 " says that the words are those of
# `phrases.spellings`. Without it they are those of `tokens`, which must never change, as no fingerprint can be remade.
_PHRASE_LINE = r"(2 )?(\d+) (\d+) (\w+)"
WITHHELD = "[forgotten]"
_UNSPACED = unspaced_ranges(korean=True, rare_ideographs=False)
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])"  # Vowel signs are no letters to `re`.
_TOKEN = f"[{_UNSPACED}]|[a-z](?:\\+\\+|#)|{_LETTER}+|[\u2600-\u27bf\U0001f000-\U0001faff]"
_CUE_BITS = 0x3FF  # Enough to pass over most words unhashed, too few to give the first word away.


def folder(home: Home) -> str:
    return os.path.join(home.db, "forgotten")


def is_unfinished(home: Home) -> bool:
    return os.path.exists(unfinished_path(home))


def unfinished_path(home: Home) -> str:
    return os.path.join(home.db, "erasure.json")


def tokens(text: str) -> list[str]:
    """Return the words of a text, as the first release fingerprinted them."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKC", text)
    return re.findall(_TOKEN, text.casefold())


class _Phrases:
    """The phrases that were fingerprinted with one salt, and split into words in one way."""

    def __init__(self, salt: str, *, of_spellings: bool) -> None:
        self._salt = salt
        self._runs = phrases.runs if of_spellings else _runs_of_tokens
        self._lengths_by_cue: dict[int, set[int]] = {}
        self._fingerprints: set[str] = set()

    def add(self, length: int, cue: int, fingerprint: str) -> None:
        self._lengths_by_cue.setdefault(cue, set()).add(length)
        self._fingerprints.add(fingerprint)

    def are_in(self, text: str) -> bool:
        runs = self._runs(text, lambda first: self._lengths_by_cue.get(_cue(self._salt, first), ()))
        return any(_fingerprint(self._salt, run) in self._fingerprints for run in runs)


class Ledger:
    """Recognises what was forgotten: an item by its parts, such as ("uuid", U), and a phrase inside any text."""

    def __init__(self, home: Home) -> None:
        self._folder = folder(home)
        self._salts = sorted({name.partition(".")[0] for name in _file_names(self._folder)})

    def __bool__(self) -> bool:
        return bool(self._salts)

    def has(self, *parts: str) -> bool:
        return any(_fingerprint(salt, parts) in self._items for salt in self._salts)

    def has_message(self, uuid: str, time: str | None, text: str) -> bool:
        return bool(self) and any(self.has(*item) for item in message_items(uuid, time, text))

    def mentions(self, text: str | None) -> bool:
        """Return whether the text holds a forgotten phrase."""
        if not text or not self or not self._phrases:
            return False
        return any(each.are_in(text) for each in self._phrases)

    def withhold(self, text: str) -> str:
        """Return the text with a mark in place of each line, or else paragraph, that holds a forgotten phrase."""
        for parting in ("(\n)", r"(\n\s*\n)"):
            if not self.mentions(text):
                return text
            text = "".join(WITHHELD if self.mentions(part) else part for part in re.split(parting, text))
        return WITHHELD if self.mentions(text) else text

    def refuse(self, *texts: str) -> None:
        """Raise if any of the texts holds a forgotten phrase."""
        if any(map(self.mentions, texts)):
            raise TwinError("That holds something that you had the twin forget. `twin forget --lift` allows it again.")

    def add(self, texts: Iterable[str], items: Iterable[tuple[str, ...]]) -> None:
        """Ban phrases and items. The caller holds the erasure lock, and makes a new Ledger afterwards."""
        salt = self._salts[0] if self._salts else os.urandom(16).hex()
        spellings = {words for text in texts for words in phrases.spellings(text)}
        self._extend(salt + _PHRASES, (_phrase_line(salt, words) for words in spellings))
        self._extend(salt + _ITEMS, (_fingerprint(salt, parts) for parts in items))

    def assume(self, items: Iterable[tuple[str, ...]]) -> None:
        """Take items as forgotten for as long as this object lasts, if anything is."""
        self._items.update(_fingerprint(salt, parts) for parts in items for salt in self._salts[:1])

    def absorb(self, other_folder: str) -> None:
        """Take in another ledger's files, as from a backup."""
        for name in _file_names(other_folder):
            self._extend(name, _lines(os.path.join(other_folder, name)))

    @cached_property
    def _items(self) -> set[str]:
        return {line for salt in self._salts for line in _lines(os.path.join(self._folder, salt + _ITEMS))}

    @cached_property
    def _phrases(self) -> list[_Phrases]:
        groups: dict[tuple[str, bool], _Phrases] = {}
        for salt in self._salts:
            for line in _lines(os.path.join(self._folder, salt + _PHRASES)):
                if found := re.fullmatch(_PHRASE_LINE, line):
                    mark, length, cue, fingerprint = found.groups()
                    group = groups.setdefault((salt, bool(mark)), _Phrases(salt, of_spellings=bool(mark)))
                    group.add(int(length), int(cue), fingerprint)
        return list(groups.values())

    def _extend(self, name: str, lines: Iterable[str]) -> None:
        path = os.path.join(self._folder, name)
        files.write_atomically(path, "".join(f"{line}\n" for line in sorted({*_lines(path), *lines})).encode())
        files.sync_folder(self._folder)


def message_items(uuid: str, time: str | None, text: str) -> list[tuple[str, ...]]:
    """Return the items by which a message is recognised.

    A later export may give it another UUID, so it is also known by its time and words. That needs a time of day or a
    long text, or else a forgotten "ok" would ban every other.
    """
    items: list[tuple[str, ...]] = [("uuid", uuid)]
    time = time or ""
    words = " ".join(text.split())
    if len(time) > len("YYYY-MM-DD") or len(words) > 40:
        items.append(("said", time[: len("YYYY-MM-DDTHH:MM")], words))
    return items


def person_item(time: str, text: str) -> tuple[str, ...]:
    """Return the item that marks a message as a forgotten person's, by which they are known under a new name."""
    return "said by a person", time[: len("YYYY-MM-DDTHH:MM")], " ".join(text.split())


def _file_names(ledger_folder: str) -> list[str]:
    if not os.path.isdir(ledger_folder):
        return []
    return [name for name in os.listdir(ledger_folder) if name.endswith((_PHRASES, _ITEMS))]


def _runs_of_tokens(text: str, lengths_after: Callable[[str], Iterable[int]]) -> Iterator[tuple[str, ...]]:
    words = tokens(text)
    for start, word in enumerate(words):
        for length in lengths_after(word):
            yield tuple(words[start : start + length])


def _phrase_line(salt: str, words: tuple[str, ...]) -> str:
    return f"2 {len(words)} {_cue(salt, words[0])} {_fingerprint(salt, words)}"


def _fingerprint(salt: str, parts: Iterable[str]) -> str:
    from hashlib import blake2b

    return blake2b("\0".join(parts).encode(errors="replace"), key=salt.encode()[:64], digest_size=12).hexdigest()


def _cue(salt: str, word: str) -> int:
    return crc32((salt + word).encode(errors="replace")) & _CUE_BITS


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="ascii", errors="replace") as file:
            return file.read().splitlines()
    except FileNotFoundError:
        return []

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
from digital_twin.store import files
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_PHRASES, _ITEMS = ".phrases", ".items"
# Scripts that put no spaces between words, and Korean, which joins particles to them, go a character at a time.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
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
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKC", text)
    return re.findall(_TOKEN, text.casefold())


class Ledger:
    """An item is named by its parts, such as ("uuid", U). A phrase is recognised inside any text, word by word."""

    def __init__(self, home: Home) -> None:
        self._folder = folder(home)
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        self._salts = sorted({name.partition(".")[0] for name in names if name.endswith((_PHRASES, _ITEMS))})

    def __bool__(self) -> bool:
        return bool(self._salts)

    def has(self, *parts: str) -> bool:
        return any(_fingerprint(salt, parts) in self._items for salt in self._salts)

    def has_message(self, uuid: str, time: str | None, text: str) -> bool:
        return bool(self) and any(self.has(*item) for item in message_items(uuid, time, text))

    def mentions(self, text: str | None) -> bool:
        if not text or not self or not self._phrases:
            return False
        words = tokens(text)
        return any(
            _fingerprint(salt, words[start : start + length]) in fingerprints
            for salt, by_cue in self._phrases.items()
            for start, word in enumerate(words)
            for length, fingerprints in by_cue.get(_cue(salt, word), {}).items()
        )

    def refuse(self, *texts: str) -> None:
        if any(map(self.mentions, texts)):
            raise TwinError("That holds something that you had the twin forget. `twin forget --lift` allows it again.")

    def add(self, phrases: Iterable[str], items: Iterable[tuple[str, ...]]) -> None:
        """The caller holds the erasure lock, and makes a new Ledger afterwards."""
        salt = self._salts[0] if self._salts else os.urandom(16).hex()
        spelled = filter(None, map(tokens, phrases))
        self._extend(salt + _PHRASES, (f"{len(w)} {_cue(salt, w[0])} {_fingerprint(salt, w)}" for w in spelled))
        self._extend(salt + _ITEMS, (_fingerprint(salt, parts) for parts in items))

    def absorb(self, other_folder: str) -> None:
        """Take in another ledger's files, as from a backup."""
        for name in os.listdir(other_folder) if os.path.isdir(other_folder) else []:
            if name.endswith((_PHRASES, _ITEMS)):
                self._extend(name, _lines(os.path.join(other_folder, name)))

    @cached_property
    def _items(self) -> set[str]:
        return {line for salt in self._salts for line in _lines(os.path.join(self._folder, salt + _ITEMS))}

    @cached_property
    def _phrases(self) -> dict[str, dict[int, dict[int, set[str]]]]:
        phrases: dict[str, dict[int, dict[int, set[str]]]] = {}
        for salt in self._salts:
            for line in _lines(os.path.join(self._folder, salt + _PHRASES)):
                if found := re.fullmatch(r"(\d+) (\d+) (\w+)", line):
                    phrases.setdefault(salt, {}).setdefault(int(found[2]), {}).setdefault(int(found[1]), set()).add(
                        found[3]
                    )
        return phrases

    def _extend(self, name: str, lines: Iterable[str]) -> None:
        path = os.path.join(self._folder, name)
        files.write_atomically(path, "".join(f"{line}\n" for line in sorted({*_lines(path), *lines})).encode())
        files.sync_folder(self._folder)


def message_items(uuid: str, time: str | None, text: str) -> list[tuple[str, ...]]:
    """A later export may give the message another UUID. Its time keeps a forgotten "ok" from banning every other."""
    words = " ".join(text.split())
    is_telling = len(time or "") > 10 or len(words) > 40
    return [("uuid", uuid), *([("said", (time or "")[:16], words)] if is_telling else [])]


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

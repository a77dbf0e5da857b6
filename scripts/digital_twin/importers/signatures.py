"""Learn the signature blocks and disclaimers that end many of the owner's mails, and drop them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator

from digital_twin.importers.mail_phrases import pattern, phrases

_REPEATS = 3
_MAX_LINES = 30
_MAX_COUNTED = 100_000
_MAX_LEARNED = 2000
_CONTACT = re.compile(r"\w@\w|https?://|www\.|\d(?:[ ().-]{0,2}\d){7}|\w [|•·] \w")
_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")


class Signatures:
    def __init__(self, known: Iterable[str]) -> None:
        self._known = dict.fromkeys(known)
        self._counts: dict[str, tuple[int, int]] = {}  # an ending's count, and the last mail that had it

    def observe(self, text: str) -> None:
        """One letter sent to several people counts once."""
        lines, mail = _last_lines(text)[1], hash(text)
        for size, ending in _endings(lines):
            count, last_mail = self._counts.get(ending, (0, 0))
            if mail != last_mail:
                self._counts[ending] = (count + 1, mail)
                if count + 1 == _REPEATS and _signature_size(lines, size):
                    self._known[ending] = None
        if len(self._counts) > _MAX_COUNTED:
            repeated = [item for item in self._counts.items() if item[1][0] > 1]
            self._counts = dict(repeated[-_MAX_COUNTED // 2 :])

    def strip(self, text: str) -> str:
        starts, lines = _last_lines(text)
        repeated = max((size for size, ending in _endings(lines) if ending in self._known), default=0)
        size = _signature_size(lines, repeated) if repeated else 0
        return text[: starts[-size]].rstrip() if size else text

    def learned(self) -> list[str]:
        """Hashes, from which no text can be read."""
        return list(self._known)[-_MAX_LEARNED:]


def _last_lines(text: str) -> tuple[list[int], list[str]]:
    """Where the last lines that are not blank start, and those lines."""
    starts: list[int] = []
    lines: list[str] = []
    end = len(text)
    while end > 0 and len(lines) < _MAX_LINES:
        start = text.rfind("\n", 0, end) + 1
        if line := " ".join(text[start:end].split()):
            starts.insert(0, start)
            lines.insert(0, line)
        end = start - 1
    return starts, lines


def _endings(lines: list[str]) -> Iterator[tuple[int, str]]:
    digest = hashlib.blake2b(digest_size=8)
    for size, line in enumerate(reversed(lines), 1):
        digest.update(line.encode(errors="replace") + b"\n")
        yield size, digest.hexdigest()


def _signature_size(lines: list[str], repeated: int) -> int:
    """How many of the last `repeated` lines are a signature. A sign-off and the name under it are not."""
    end = len(lines)
    first = max([end - repeated, *(index + 1 for index, line in enumerate(lines) if _is_sign_off(line))])
    telling = next((index for index in range(first, end) if _is_boilerplate(lines, index)), end)
    start = telling
    while start > first and _is_label(lines[start - 1]):
        start -= 1
    signed_off = start > 0 and (_is_sign_off(lines[start - 1]) or lines[start - 1].endswith(","))
    if start < telling and (signed_off or lines[start].isalpha()):
        start += 1
    if telling < end:
        return end - start
    is_name_and_title = end - start >= (2 if signed_off else 3) and all(line[0].isupper() for line in lines[start:])
    return end - start if is_name_and_title else 0


def _is_sign_off(line: str) -> bool:
    return line.lower().rstrip(",.!。 ") in phrases("sign_off")


def _is_label(line: str) -> bool:
    """A name, a job title, a street or a rule."""
    is_sentence = line.endswith(_SENTENCE_ENDS) and not line.istitle()
    return len(line) < 70 and line.count(" ") < 8 and not is_sentence and not line.endswith((",", ":"))


def _is_boilerplate(lines: list[str], index: int) -> bool:
    line = lines[index]
    if _CONTACT.search(line) and not (line.count(" ") >= 4 and line.endswith(_SENTENCE_ENDS)):
        return True
    # A wrapped disclaimer may give itself away only on its next line.
    wrapped = len(line) > 55 and not line.endswith(_SENTENCE_ENDS)
    return bool(pattern("%disclaimer%").search(" ".join(lines[index : index + 1 + wrapped]).lower()))

"""Find the header lines that a mail program puts above an earlier mail, by their shape and in any language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from digital_twin.importers.mail_phrases import pattern, phrases

ADDRESS = re.compile(r"[\w.+-]@[\w-]")
DATE = re.compile(r"(?<![\da-z])(?:19|20)\d\d(?![\d@])|\d[./-]\d\d?[./-]\d\d")
CLOCK = re.compile(r"\d[:h]\d\d|(?<![\d.])\d\d?\.\d\d(?![\d.])")
_FIELD = re.compile(r"([^\W\d][^:：\d]{0,23}?) ?[:：](?!//)")
_BANNER = re.compile(r"[-_=—–─]{4,}$|[-_=—–─]{3,}.*[-_=—–─]{3,}$")
_WORD = re.compile(r"[^\W\d]{3,}")
_ROLES = ("from", "date", "subject", "other_headers")
_MAX_FIELDS = 12
_MAX_WRAPPED_LINES = 200  # of one list of recipients
_MAX_GAP = 4  # lines between two fields that are neither a field nor such a list
_SENDER_LINES = 4


class Run(NamedTuple):
    start: int
    end: int  # the line after its last


class _Field(NamedTuple):
    line: int
    label: str
    role: str  # one of _ROLES, or empty in an unknown language


class HeaderRuns:
    """Looks at a text's `lines`, and at their `plain` forms: in lower case, with single spaces."""

    def __init__(self, lines: Sequence[str], plain: Sequence[str]) -> None:
        self._lines = lines
        self._plain = plain
        self._fields: dict[int, _Field | None] = {}

    def at(self, index: int) -> Run | None:
        """Return the run whose first field is on this line, with the sender and date that stand above it."""
        if self._field(index) is None:
            return None
        fields = self._fields_from(index)
        if len(fields) < 2:
            return None
        stamp = self._stamp_above(index)
        if not self._are_headers(fields, is_stamped=stamp is not None):
            return None
        start = index
        if stamp is not None and all(field.role != "from" for field in fields):
            start = self._sender_start(stamp)
        elif fields[0].role == "from" and stamp == index - 1 and self._lines[stamp][:1].isspace():
            start = stamp
        return Run(self._with_letterhead(start), self._end(fields))

    def _field(self, index: int) -> _Field | None:
        if index not in self._fields:
            self._fields[index] = self._read_field(index)
        return self._fields[index]

    def _read_field(self, index: int) -> _Field | None:
        line = self._plain[index]
        if ":" not in line and "：" not in line:
            role = _role(line) if len(line) < 12 else ""  # A table of headers may put each label on its own line.
            return _Field(index, line, role) if role else None
        found = _FIELD.match(line)
        if not (found and _role(found[1])) and "   " in self._lines[index].strip():
            # The sender and date may fill a column to the left of the fields.
            beside = pattern(r"\s{3}(%other_headers%|%subject%) ?:").search(self._lines[index][:200].lower())
            found = beside or found
        return _Field(index, found[1], _role(found[1])) if found else None

    def _fields_from(self, first: int) -> list[_Field]:
        fields: list[_Field] = []
        gap = 0
        labels: set[str] = set()
        for index in range(first, min(first + _MAX_WRAPPED_LINES, len(self._plain))):
            line = self._plain[index]
            if field := self._field(index):
                if field.label in labels:
                    break
                labels.add(field.label)
                fields.append(field)
                gap = 0
            elif line.startswith(">") or (not line and any(each.role == "subject" for each in fields)):
                break
            elif line and not (fields[-1].role == "other_headers" and _lists_people(line)):
                gap += 1
            if gap > _MAX_GAP or len(fields) == _MAX_FIELDS:
                break
        return fields

    def _are_headers(self, fields: list[_Field], *, is_stamped: bool) -> bool:
        """Say whether these fields head a mail. A timetable's "From: Leeds" and "To: York" are not enough."""
        first = self._plain[fields[0].line]
        by_role = {field.role: self._plain[field.line] for field in reversed(fields)}
        known = sum(1 for field in fields if field.role)
        if "from" in by_role:
            sender = by_role["from"]
            names_a_sender = known > 1 and (ADDRESS.search(sender) or _is_stamp(sender))
            is_telling = "subject" in by_role or names_a_sender or _is_stamp(by_role.get("date", ""))
        else:
            is_addressed = ADDRESS.search(first) or first == f"{fields[0].label}:"
            is_table = is_stamped and known > 1 and first == fields[0].label
            is_telling = is_table or ("subject" in by_role and known + bool(is_stamped or is_addressed) > 2)
        if fields[0].role and is_telling:
            return True
        close = [self._plain[field.line] for field in self._unbroken(fields)]
        if len(close) < 3:
            return False
        is_dated = is_stamped or any(map(_is_stamp, close[1:]))
        return is_dated and bool(ADDRESS.search(first) or (fields[0].role == "other_headers" and is_stamped))

    def _unbroken(self, fields: list[_Field]) -> list[_Field]:
        """Return the first fields, as far as only blank lines and lists of addresses part them."""
        for count, (field, following) in enumerate(zip(fields, fields[1:]), 1):
            if any(line and "@" not in line for line in self._plain[field.line + 1 : following.line]):
                return fields[:count]
        return fields

    def _stamp_above(self, index: int) -> int | None:
        """Return the line on which a date with a time of day starts, just above a run or beside it."""
        above = [each for each in range(index - 1, max(index - 12, -1), -1) if self._plain[each]][:_SENDER_LINES]
        for each in above:
            line = self._plain[each]
            if line.startswith(">") or (line.endswith((".", "?", "!")) and not line.endswith(".m.")):
                return None
            if DATE.search(line) and CLOCK.search(f"{line} {self._plain[each + 1]}"):
                return each
        return None

    def _sender_start(self, stamp: int) -> int:
        """Return where the sender's name starts: on the date's line, or above it."""
        start = stamp
        line = self._plain[stamp]
        is_named = ADDRESS.search(line) or (not line[0].isdigit() and len(_WORD.findall(line)) > 2)
        is_wrapped = line.startswith(("<", "on "))
        if is_named and not is_wrapped:
            return start
        while start > max(stamp - _SENDER_LINES, 0) and self._plain[start - 1]:
            start -= 1
            if not self._plain[start].startswith("<") and not _FIELD.match(self._plain[start]):
                break
        return start

    def _with_letterhead(self, start: int) -> int:
        """Return the start of a banner above a run, or of the indented lines that an indented run continues."""
        is_indented = self._lines[start].startswith(("\t", "    "))
        for index in range(start - 1, max(start - 8, -1), -1):
            line = self._plain[index]
            if _BANNER.match(line):
                return index
            if not is_indented and line:
                break
            if is_indented and not self._lines[index].startswith(("\t", "    ")):
                break
            if line:
                start = index
        return start

    def _end(self, fields: list[_Field]) -> int:
        known = [field for field in fields if field.role]
        last = known[-1] if len(known) > 1 else fields[0]
        for field in fields:
            if field.line == last.line + 1:
                last = field
        end = last.line + 1
        is_value_below = self._plain[last.line] == last.label
        is_wrapped = len(self._plain[last.line]) > 65 and not any(self._plain[end + 1 : end + 2])
        return end + 1 if is_value_below or is_wrapped else end


@lru_cache(maxsize=256)
def _role(label: str) -> str:
    return next((role for role in _ROLES if label in phrases(role)), "")


def _is_stamp(line: str) -> bool:
    return bool(DATE.search(line) and CLOCK.search(line))


def _lists_people(line: str) -> bool:
    return "@" in line or ";" in line or line.count(",") > 1

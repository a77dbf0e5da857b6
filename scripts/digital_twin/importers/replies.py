"""Part what a mail's sender wrote from what they quoted or forwarded. In doubt, it is not theirs."""

from __future__ import annotations

import re
from typing import NamedTuple

from digital_twin.importers.mail_phrases import pattern, phrases

_LOOKED_AT_CHARS = 400  # No client's own line is longer, and the limit keeps every pattern here linear.
_HEADER_BLOCK_LINES = 8
_SHORT_SIGNATURE_LINES = 8
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2068\u2069\u0307*"))
_ADDRESS = re.compile(r"[\w.+-]@[\w-]")
_DATE = re.compile(r"(?<![\da-z])(?:19|20)\d\d(?![\d@])|\d[./-]\d\d?[./-]\d\d")
_CLOCK = re.compile(r"\d[:h]\d\d")
_FIELD = re.compile(r"([^\W\d][^:：\d]{0,23}?) ?[:：](?!//)")
_RULE = re.compile(r"[-_=—–─]{4,}")


class Reply(NamedTuple):
    own: str
    history: str  # what follows a forward marker or a block of headers
    quotes_others: bool


def split(text: str, *, is_mail: bool = True) -> Reply:
    """Part a text into its sender's own words and the history under them, without quotations or a signature.

    Outside mail, "-- " is as likely to be a rule as the start of a signature.
    """
    lines = text.split("\n")
    plain = [" ".join(line[:_LOOKED_AT_CHARS].translate(_INVISIBLE).lower().split()) for line in lines]
    filled = [index for index, line in enumerate(plain) if line]
    dropped: set[int] = set()
    end = len(lines)
    for place, index in enumerate(filled):
        line = plain[index]
        ahead = [plain[each] for each in filled[place : place + _HEADER_BLOCK_LINES]]
        is_quote_next = len(ahead) > 1 and ahead[1].startswith(">")
        if line.startswith(">") or _is_spilled_quote(lines, index):
            dropped.add(index)
        elif _starts_history(line) or _is_header_block(ahead):
            end = index
            break
        elif (start := _attribution_start(plain, index, is_quote_next)) is not None:
            if not is_quote_next:
                end = start
                break
            dropped.update(range(start, index + 1))
    kept = []
    for index in range(end):
        if index in dropped:
            kept.append("")
        elif not _is_footer(plain[index]):
            kept.append(lines[index])
    own = _without_signature(kept, is_mail)
    while own and (not own[-1].strip() or _RULE.fullmatch(own[-1].strip())):
        own.pop()
    tidy = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in own)).strip("\ufeff \n")
    return Reply(own=tidy, history="\n".join(lines[end:]).strip(), quotes_others=bool(dropped) or end < len(lines))


def _is_spilled_quote(lines: list[str], index: int) -> bool:
    """Say whether a line is the end of the quoted line above it.

    Some clients wrap a long quoted line, and leave its last words without a mark.
    """
    if not 0 < index < len(lines) - 1:
        return False
    before, line, after = lines[index - 1 : index + 2]
    is_unfinished = len(before) > 60 and not before.rstrip().endswith(("?", ".", "!", ":"))
    return before.startswith(">") and after.startswith(">") and is_unfinished and len(line) < 40


def _starts_history(line: str) -> bool:
    return bool(
        pattern(r"[-_=—– ]*%history%[-_=—–:： ]*$").match(line)
        or ("--" in line and pattern(r"-- ?%history%(?: |-|$)|--begin pgp (?:message|signature)").search(line))
        # Yahoo's plain text runs the quoted mail on from its attribution.
        or ("@" in line and _DATE.search(line) and pattern(r"> ?%wrote% ?: ?\S").search(line))
    )


def _is_header_block(lines: list[str]) -> bool:
    """Say whether these lines are the headers of an earlier mail.

    A timetable's "From: Leeds" and "To: York" are not enough. The language need not be a known one.
    """
    if not _FIELD.match(lines[0]):
        return False
    fields: dict[str, str] = {}
    unbroken = 0  # how many lines in a row, from the first, are fields
    for count, line in enumerate(lines):
        if field := _FIELD.match(line):
            fields.setdefault(field[1], line)
            if unbroken == count:
                unbroken += 1
    sender = _header_line(fields, "from")
    sent = _header_line(fields, "date")
    subject = _header_line(fields, "subject")
    other = _header_line(fields, "other_headers")
    if sender and lines[0] in (sender, sent, subject, other):
        is_stamped = _DATE.search(sent) and _CLOCK.search(sent)
        return bool(subject or is_stamped or (_ADDRESS.search(sender) and (sent or other)))
    is_dated = any(_DATE.search(line) and _CLOCK.search(line) for line in lines[1:unbroken])
    return unbroken >= 3 and is_dated and bool(_ADDRESS.search(lines[0]))


def _header_line(fields: dict[str, str], kind: str) -> str:
    return next((line for label, line in fields.items() if label in phrases(kind)), "")


def _attribution_start(plain: list[str], last: int, is_quote_next: bool) -> int | None:
    """Return the first line of an "On Monday, Ana wrote:" that ends at `last`, however it was wrapped."""
    if not plain[last].endswith((":", "：", "--")) and not (is_quote_next and _ends_in_verb(plain[last])):
        return None
    start = _wrapped_from(plain, last)
    whole = " ".join(plain[start : last + 1])
    has_verb = pattern(r"(?<![a-z])(?<!\bi )%wrote%(?![a-z])").search(whole)
    date, clock, address = (bool(each.search(whole)) for each in (_DATE, _CLOCK, _ADDRESS))
    if has_verb:
        is_certain = address or (date and clock) or ((date or clock) and _ends_in_verb(whole))
        is_likely = date or clock or whole.count(" ") < 4 or whole.startswith("on ")
    else:
        is_certain = address and date and (clock or whole.rstrip(":： ").endswith((">", ")")))
        is_likely = address or (date and clock)
    if is_certain or (is_quote_next and is_likely):
        return start
    return None


def _wrapped_from(plain: list[str], last: int) -> int:
    """Return the line that holds an attribution's date, if a client wrapped it from there. Otherwise `last`."""
    if _DATE.search(plain[last]):
        return last
    for earlier in range(last - 1, max(last - 4, -1), -1):
        line = plain[earlier]
        if not line or line.startswith(">") or line.endswith((".", "!", "?", "。", ":")):
            break
        if _DATE.search(line):
            return earlier if len(line) >= 25 else last
    return last


def _ends_in_verb(line: str) -> bool:
    return bool(pattern(r"%wrote%$").search(line.rstrip(":：-. ")[-20:]))


def _is_footer(line: str) -> bool:
    footer = pattern(r"%footer%(?: [^ ,]+){0,3}? ?%device%(?![a-z])(.*)").match(line)
    if footer is None:
        return line in phrases("whole_footer")
    if line.startswith("get "):
        return line.startswith("get outlook for ")
    return footer[1].count(" ") <= 3 or bool(pattern("%excuse%").search(footer[1]))


def _without_signature(lines: list[str], is_mail: bool) -> list[str]:
    remaining = sum(1 for line in lines if line.strip())
    for index, line in enumerate(lines):
        if line.strip():
            remaining -= 1
        if line.rstrip() != "--":
            continue
        is_standard_mark = is_mail and line != "--"  # The standard one ends in a space.
        if is_standard_mark or remaining <= _SHORT_SIGNATURE_LINES:
            return lines[:index]
    return lines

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
    """Outside mail, "-- " is as likely to be a rule as the start of a signature."""
    lines = text.split("\n")
    plain = [" ".join(line[:_LOOKED_AT_CHARS].translate(_INVISIBLE).lower().split()) for line in lines]
    filled = [index for index, line in enumerate(plain) if line]
    dropped: set[int] = set()
    end = len(lines)
    for place, index in enumerate(filled):
        line, ahead = plain[index], [plain[each] for each in filled[place : place + _HEADER_BLOCK_LINES]]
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
    kept = [
        "" if index in dropped else lines[index]
        for index in range(end)
        if index in dropped or not _is_footer(plain[index])
    ]
    own = _without_signature(kept, is_mail)
    while own and (not own[-1].strip() or _RULE.fullmatch(own[-1].strip())):
        own.pop()
    tidy = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in own)).strip("\ufeff \n")
    return Reply(tidy, "\n".join(lines[end:]).strip(), bool(dropped) or end < len(lines))


def _is_spilled_quote(lines: list[str], index: int) -> bool:
    """Some clients wrap a long quoted line, and leave its last words without a mark."""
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
    """A timetable's "From: Leeds" and "To: York" are not enough. The language need not be a known one."""
    if not _FIELD.match(lines[0]):
        return False
    fields: dict[str, str] = {}
    unbroken = 0
    for count, line in enumerate(lines):
        if field := _FIELD.match(line):
            fields.setdefault(field[1], line)
            unbroken += unbroken == count
    sender, sent, subject, other = (
        next((line for label, line in fields.items() if label in phrases(kind)), "")
        for kind in ("from", "date", "subject", "other_headers")
    )
    if sender and lines[0] in (sender, sent, subject, other):
        is_stamped = _DATE.search(sent) and _CLOCK.search(sent)
        return bool(subject or is_stamped or (_ADDRESS.search(sender) and (sent or other)))
    is_dated = any(_DATE.search(line) and _CLOCK.search(line) for line in lines[1:unbroken])
    return unbroken >= 3 and is_dated and bool(_ADDRESS.search(lines[0]))


def _attribution_start(plain: list[str], last: int, is_quote_next: bool) -> int | None:
    """The first line of an "On Monday, Ana wrote:" that ends at `last`, however it was wrapped."""
    if not plain[last].endswith((":", "：", "--")) and not (is_quote_next and _ends_in_verb(plain[last])):
        return None
    start = last
    if not _DATE.search(plain[last]):
        for earlier in range(last - 1, max(last - 4, -1), -1):
            line = plain[earlier]
            if not line or line.startswith(">") or line.endswith((".", "!", "?", "。", ":")):
                break
            if _DATE.search(line):
                start = earlier if len(line) >= 25 else last
                break
    whole = " ".join(plain[start : last + 1])
    has_verb = pattern(r"(?<![a-z])(?<!\bi )%wrote%(?![a-z])").search(whole)
    date, clock, address = (bool(each.search(whole)) for each in (_DATE, _CLOCK, _ADDRESS))
    if has_verb:
        is_certain = address or (date and clock) or ((date or clock) and _ends_in_verb(whole))
        is_likely = date or clock or whole.count(" ") < 4 or whole.startswith("on ")
    else:
        is_certain = address and date and (clock or whole.rstrip(":： ").endswith((">", ")")))
        is_likely = address or (date and clock)
    return start if is_certain or (is_quote_next and is_likely) else None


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
        remaining -= bool(line.strip())
        if line.rstrip() == "--" and ((is_mail and line != "--") or remaining <= _SHORT_SIGNATURE_LINES):
            return lines[:index]
    return lines

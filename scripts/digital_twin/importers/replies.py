"""Part what a mail's sender wrote from what they quoted or forwarded. In doubt, it is not theirs."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from digital_twin.importers.header_runs import ADDRESS, CLOCK, DATE, HeaderRuns
from digital_twin.importers.mail_phrases import pattern, phrases

_LOOKED_AT_CHARS = 400  # No client's own line is longer, and the limit keeps every pattern here linear.
_SHORT_SIGNATURE_LINES = 8
_WRAPPED_AT_CHARS = 60
_SPILLED_LINES = 3
_LINES_UNDER_A_MARKER = 20
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2068\u2069\u0307*]")
_RULE = re.compile(r"[-_=—–─]{4,}")
_QUOTE_MARK = re.compile(r"^[ \t]*> ?", re.MULTILINE)
# What a list's archive leaves in place of an attachment, in any language: a banner, a few lines and a link.
_SCRUBBED = re.compile(
    r"^-{4,20} .{1,40} -{4,20}\n(?:.{1,200}\n){1,7}?(?i:url) ?: <?http\S{1,200}/attachments/\d{8}/.*", re.MULTILINE
)
_SENTENCE_ENDS = ("?", ".", "!", ":", "。", "？", "！")


class Reply(NamedTuple):
    own: str
    history: str  # what follows a forward marker or a block of headers
    quotes_others: bool
    marked: str = ""  # the lines above the history that are marked as quoted, with their attribution


class Answered(NamedTuple):
    head: str  # the attribution or the header lines, which say who wrote it
    text: str


def split(text: str, *, is_mail: bool = True) -> Reply:
    """Part a text into its sender's own words and the history under them, without quotations or a signature.

    Outside mail, "-- " is as likely to be a rule as the start of a signature.
    """
    lines = (_SCRUBBED.sub("", text) if is_mail else text).split("\n")
    plain = _plain(lines)
    dropped, end = _quoted_lines(lines, plain)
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
    return Reply(
        own=tidy,
        history="\n".join(lines[end:]).strip(),
        quotes_others=bool(dropped) or end < len(lines),
        marked="\n".join(lines[index] for index in sorted(dropped) if index < end),
    )


def answered(reply: Reply) -> Answered:
    """Return the newest mail that a reply quotes, without the older ones that it quoted in turn."""
    lines = (reply.marked if reply.marked.strip("> \n") else reply.history).split("\n")
    head = lines[: _head_size(lines)]
    lines = lines[len(head) :]
    if next((line for line in lines if line.strip()), "").lstrip().startswith(">"):
        lines = _QUOTE_MARK.sub("", "\n".join(lines)).strip().split("\n")
        if not head:
            head = lines[: _head_size(lines)]
            lines = lines[len(head) :]
    return Answered("\n".join(head), split("\n".join(lines)).own)


def _plain(lines: list[str]) -> list[str]:
    plain = [" ".join(_INVISIBLE.sub("", line[:_LOOKED_AT_CHARS]).lower().split()) for line in lines]
    for index in range(1, len(plain)):
        line, before = plain[index], plain[index - 1]
        if line.startswith(">") and line.endswith(":") and before.count("<") > before.count(">"):
            plain[index] = f"<@{line}"  # It closes an address that was wrapped, and marks no quotation.
    return plain


def _quoted_lines(lines: list[str], plain: list[str]) -> tuple[set[int], int]:
    """Return the lines that are quoted among the sender's own, and the line on which the history starts."""
    runs = HeaderRuns(lines, plain)
    filled = [index for index, line in enumerate(plain) if line]
    dropped: set[int] = set()
    under_quotation = max((below for above, below in zip(filled, filled[1:]) if plain[above][0] == ">"), default=None)
    for index, following in zip(filled, [*filled[1:], None]):
        line = plain[index]
        is_quote_next = following is not None and plain[following].startswith(">")
        if _is_bracketed_attribution(line):
            return dropped, index
        if line.startswith(">"):
            dropped.update(range(index, _end_of_spill(lines, plain, index)))
        elif index in dropped:
            continue
        elif _starts_history(line) or _starts_invitation(line, plain[following] if following else ""):
            return dropped, index
        elif index == under_quotation and _RULE.fullmatch(line):
            return dropped, index  # A footer that came with the quotation.
        elif run := runs.at(index):
            return dropped, run.start
        elif (start := _attribution_start(plain, index, is_quote_next)) is not None:
            if not is_quote_next:
                return dropped, start
            dropped.update(range(start, index + 1))
    return dropped, len(lines)


def _head_size(lines: list[str]) -> int:
    """Return how many of a quotation's first lines only introduce it."""
    plain = _plain(lines)
    runs = HeaderRuns(lines, plain)
    size = 0
    for index, line in enumerate(plain[:_LINES_UNDER_A_MARKER]):
        if _is_bracketed_attribution(line):
            return index + 1
        if line.startswith(">"):
            break
        run = runs.at(index)
        if run and sum(map(bool, plain[size : run.start])) <= 1:  # A letterhead may stand above it.
            return run.end
        start = _attribution_start(plain, index, is_quote_next=True) if line else None
        if start is not None and not any(plain[size:start]):
            return index + 1
        if not any(plain[size:index]) and (_starts_history(line) or line.endswith("----")):
            size = index + 1
    return size


def _end_of_spill(lines: list[str], plain: list[str], quoted: int) -> int:
    """Return the line after a quoted one and its spill.

    Some clients wrap a long quoted line, and leave its last words without a mark.
    """
    end = quoted + 1
    while end < min(len(lines), quoted + 1 + _SPILLED_LINES) and plain[end] and not plain[end].startswith(">"):
        before = lines[end - 1].rstrip()
        is_quote_next = end + 1 < len(lines) and plain[end + 1].startswith(">")
        is_full = len(before) + len(plain[end].partition(" ")[0]) > _WRAPPED_AT_CHARS
        is_rewrapped = is_quote_next and before.count(">") > 1 and len(before) > _WRAPPED_AT_CHARS / 2
        if not (is_full or is_rewrapped) or before.endswith(_SENTENCE_ENDS):
            break
        if not is_quote_next and not lines[end].lstrip()[0].islower() and not _is_quote_near(plain, end):
            break
        end += 1
    return end


def _is_quote_near(plain: list[str], index: int) -> bool:
    """Say whether the quotation goes on within a few lines, with no blank one between."""
    ahead = takewhile(bool, plain[index + 1 : index + _SPILLED_LINES])
    return len(plain[index]) > _WRAPPED_AT_CHARS and any(line.startswith(">") for line in ahead)


def _is_bracketed_attribution(line: str) -> bool:
    """Say whether this is a ">>> Ana 03/13/24 10:00 >>>", under which nothing is marked."""
    return line.startswith(">>> ") and line.endswith(">>>") and bool(DATE.search(line))


def _starts_invitation(line: str, following: str) -> bool:
    """Say whether a line starts what a calendar or a meeting service adds to a mail."""
    if following.startswith("microsoft teams"):
        return bool(_RULE.fullmatch(line))
    return line.startswith("-::~:~::~") or ("zoom" in line and bool(pattern(r"%invitation%\.?$").search(line)))


def _starts_history(line: str) -> bool:
    return bool(
        pattern(r"[-_=—– ]*%history%[-_=—–:： ]*$").match(line)
        or ("--" in line and pattern(r"-- ?%history%(?: |-|$)|--begin pgp (?:message|signature)").search(line))
        # Yahoo's plain text runs the quoted mail on from its attribution.
        or ("@" in line and DATE.search(line) and pattern(r"> ?%wrote% ?: ?\S").search(line))
    )


def _attribution_start(plain: list[str], last: int, is_quote_next: bool) -> int | None:
    """Return the first line of an "On Monday, Ana wrote:" that ends at `last`, however it was wrapped."""
    is_announced = plain[last].endswith((":", "：", "--"))
    if not is_announced and not _ends_in_verb(plain[last]) and not plain[last].endswith(">"):
        return None
    start = _wrapped_from(plain, last)
    whole = " ".join(plain[start : last + 1])
    has_verb = bool(pattern(r"(?<![a-z])(?<!\bi )%wrote%(?![a-z])").search(whole))
    date, clock, address = (bool(each.search(whole)) for each in (DATE, CLOCK, ADDRESS))
    if has_verb:
        is_certain = address or (date and clock) or ((date or clock) and _ends_in_verb(whole))
        is_likely = date or clock or whole.count(" ") < 4 or whole.startswith("on ")
    else:
        is_certain = address and date and (clock or whole.rstrip(":： ").endswith((">", ")")))
        is_likely = address or (date and clock)
    if not is_announced:
        is_certain = date and clock and (address or (has_verb and not whole.endswith(".")))
        is_likely = is_likely and (has_verb or date)
    if is_certain or (is_quote_next and is_likely):
        return start
    return None


def _wrapped_from(plain: list[str], last: int) -> int:
    """Return the line that holds an attribution's date, if a client wrapped it from there. Otherwise `last`."""
    if DATE.search(plain[last]):
        return last
    for earlier in range(last - 1, max(last - 4, -1), -1):
        line = plain[earlier]
        if not line or line.startswith(">") or line.endswith((".", "!", "?", "。", ":")):
            break
        if DATE.search(line):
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

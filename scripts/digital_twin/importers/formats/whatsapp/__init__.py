"""WhatsApp's "Export chat", from Android or iOS."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from digital_twin.importers import chat
from digital_twin.importers.entries import CHAT, BadFile, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.whatsapp import bodies, headers

_ASSISTANT = "Meta AI"
_SELF = "You"
_MAX_NAME_CHARS = 100
_LOG_LEVELS = re.compile(r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)\b")
_QUOTATION_MARKS = re.compile('["“”„«»「」]')
_TITLES = [re.compile(re.escape(each).replace(r"\*", "(.+)"), re.IGNORECASE) for each in chat.phrases("whatsapp_title")]
_IOS_NOTICE_AFTER_COLON = re.compile(r"([^\n\u200e]{1,100}): \u200e(?!<)")
_FIRST_COLON = re.compile("^([^:：\n]+)[:：] ?")
# Neither a link nor a clock, which a notice may hold.
_COLON_WITHOUT_SPACE = re.compile(r"[^:：\n]{1,40}(?:：|:(?!\s|//|\d\d\b))")
_BAD_DATE = Skipped("impossible date, or one in another calendar")


def recognises(file: File) -> bool:
    layout = headers.find_layout(file)
    if layout is None:
        return False
    if file.basename == "_chat.txt" or _title(file.stem):
        return True
    before, *fields = layout.header.split("\r\n" + file.head.replace("\n", "\r\n"))
    rests = list(map(_spaced, fields[3::4])) if _lacks_spaces(file, layout) else fields[3::4]
    senders = [_name(rest.partition(": ")[0]) for rest in rests if ": " in rest]
    spoken = sum(1 for sender in senders if sender and not _LOG_LEVELS.search(sender))
    if spoken * 3 < len(fields) // 4 or spoken < (3 if file.suffix == ".md" else 1):
        return False
    return not before.strip() or (spoken > 1 and spoken * 5 > file.head.count("\n"))


def companions(file: File) -> Iterator[str]:
    if _title(chat.folders(file)[0]):
        yield "./"
    yield from (name for name in bodies.attachments(file) if name.strip("./"))


def read(file: File, options: Options) -> Iterator[Item]:
    layout = headers.find_layout(file)
    if layout is None:
        raise BadFile("No line starts with a date and a time, as those of a WhatsApp export do.")
    order = headers.date_order(file, layout, options.date_order)
    day_of = cache(lambda written: str(headers.read_date(written, order) or ""))
    clock_of = cache(headers.read_clock)
    title = _title(file.stem) or _title(chat.folders(file)[0])
    # The chat's own name may hold a colon, which a file name writes as "_".
    long_name = title.replace("_ ", ": ") + ": " if title and re.search("[:_] ", title) else None
    speakers: dict[str, bool | None] = {}
    lacks_spaces = _lacks_spaces(file, layout)
    for fields in headers.batches(file, layout):
        days, clocks = fields[1 + layout.time_first :: 4], fields[2 - layout.time_first :: 4]
        for mark, day, clock, rest in zip(fields[::4], days, clocks, fields[3::4]):
            if ":\u00a0" in rest and ": " not in rest.partition(":\u00a0")[0]:
                rest = rest.replace(":\u00a0", ": ", 1)
            if lacks_spaces or (": " not in rest and rest.partition(":")[0] in speakers):
                rest = _spaced(rest)
            sender, colon, body = rest.partition(": ")
            if long_name and rest.startswith(long_name):
                sender, body = long_name[:-2], rest[len(long_name) :]
            elif layout.is_ios and not mark and "\u200e" in body and (more := _IOS_NOTICE_AFTER_COLON.match(body)):
                long_name = long_name or (None if speakers else f"{sender}: {more[1]}: ")
                colon = ""
            name = _name(sender) if colon and day and len(sender) <= _MAX_NAME_CHARS else ""
            if not name:
                yield chat.NOTICE
                continue
            if not (day := day_of(day)):
                yield _BAD_DATE
                continue
            body = body.strip()
            entry = Entry(CHAT, name, body, day + clock_of(clock), None, "", title)
            if name[0] == "~" or name == _ASSISTANT:  # "~" marks the name that a stranger gave themselves.
                entry = entry._replace(own=False, address=name)
            if body and bodies.is_plain(body):
                speakers[name] = entry.own
                yield entry
                continue
            for item in bodies.items(entry, is_ios=layout.is_ios, has_attachment="\u200e" in mark):
                if isinstance(item, Entry):
                    speakers[name] = entry.own
                yield item
    yield from _owner(speakers, title)


def _lacks_spaces(file: File, layout: headers.Layout) -> bool:
    """Say whether most messages follow their sender's colon with no space."""
    rests = layout.header.split("\r\n" + file.head.replace("\n", "\r\n"))[4::4]
    without = sum(1 for rest in rests if _COLON_WITHOUT_SPACE.match(rest))
    spaced = sum(1 for rest in rests if rest.partition(":")[2][:1].isspace() and not _COLON_WITHOUT_SPACE.match(rest))
    return without > max(spaced, 1)


def _spaced(rest: str) -> str:
    return _FIRST_COLON.sub(r"\1: ", rest)


def _owner(speakers: dict[str, bool | None], title: str | None) -> Iterator[OwnerHint]:
    """A chat between two people is named after the other one."""
    people = [name for name in speakers if name != _ASSISTANT]
    others = [name for name in people if name.replace(":", "_").lstrip("~ ") != (title or "").replace(":", "_")]
    if _SELF in others:
        yield OwnerHint(_SELF)
    elif len(people) == 2 and len(others) == 1 and speakers[others[0]] is None:
        yield OwnerHint(others[0])


@lru_cache(maxsize=4096)
def _name(sender: str) -> str:
    """Empty where the colon was inside a notice, as in: Tomas created group "Trip: Oslo"."""
    if "\n" in sender or len(_QUOTATION_MARKS.findall(sender)) % 2:
        return ""
    return " ".join(unicodedata.normalize("NFC", sender.translate(headers.UNMARKED)).split())


def _title(file_name: str) -> str | None:
    bare = re.sub(r"(?: ?\(\d+\))?(?:\.zip)?$", "", unicodedata.normalize("NFC", file_name.translate(headers.UNMARKED)))
    return next((" ".join(match[1].split()) for title in _TITLES if (match := title.fullmatch(bare))), None)

"""The mail that a reply quotes, as a turn of its own. It is stored only where the original is missing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from digital_twin.importers import replies
from digital_twin.importers.entries import Entry
from digital_twin.importers.formats.mail.mime import Person
from digital_twin.importers.mail_phrases import pattern

SUFFIX = "#quoted"  # ends its external id, after the original's Message-ID where the reply gives that
_MAX_CHARS = 20_000
_ADDRESS = re.compile(r"(?<![\w./+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_AFTER_NAME = re.compile(r"[<\[(@/\d]|\s{3}")


def turn(
    entry: Entry, reply: replies.Reply, parent_id: str | None, sender: Person, recipients: Sequence[Person]
) -> Iterator[Entry]:
    """Yield the turn that an entry answers, unless its sender quotes themselves."""
    head, text = replies.answered(reply._replace(history=reply.history[:_MAX_CHARS], marked=reply.marked[:_MAX_CHARS]))
    author = _author(head, sender, recipients)
    if text and author != sender.label():
        yield entry._replace(
            speaker=author,
            text=text,
            time=just_before(entry.time),
            own=False,
            uid=entry.uid and entry.uid + SUFFIX,
            external_id=(parent_id or "") + SUFFIX,
            address=None,
            recipients=(sender.label(),),
        )


def just_before(time: str | None) -> str | None:
    """Return the time that a quoted turn is given. Its own has no zone, and could fall after the reply."""
    if time is None or len(time) < len("YYYY-MM-DDTHH:MM:SS"):
        return time
    return (datetime.fromisoformat(time[:19]) - timedelta(seconds=1)).isoformat() + time[19:]


def _author(head: str, sender: Person, recipients: Sequence[Person]) -> str:
    """Return the label of whoever the head names. Where it names nobody, a reply goes to the one it answers."""
    line, is_name_first = _author_line(head)
    people = [sender, *recipients]
    if found := _ADDRESS.search(line):
        address = found[0].lower()
        return next((each.label() for each in people if each.address == address), address)
    words = set(_WORD.findall(line.lower()))
    for person in people:
        name = set(_WORD.findall((person.name or person.address.partition("@")[0]).lower()))
        if name and name <= words:
            return person.label()
    if is_name_first:
        return _AFTER_NAME.split(line)[0].strip("\"'*> \t") or "quoted"
    return recipients[0].label() if recipients else "quoted"


def _author_line(head: str) -> tuple[str, bool]:
    """Return the part of a head that names the author, and whether it starts with their name."""
    lines = [line.strip("* \t")[:400] for line in head.split("\n") if line.strip()]
    for line in lines:
        if label := pattern(r"%from% ?[:：]").match(line.lower()):
            return line[label.end() :].strip(), True
    for place, line in enumerate(lines):
        if pattern(r"(?:%other_headers%|%subject%) ?(?:[:：]|$)").match(line.lower()):
            return " ".join(each for each in lines[:place] if "---" not in each), True
    return " ".join(lines), False

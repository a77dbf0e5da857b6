"""Questions and requests that nothing has answered yet: those put to the owner, and the owner's own."""

from __future__ import annotations

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from digital_twin.store.kinds import MessageKind
from digital_twin.text import clip
from digital_twin.today import asks, named_days, timeline
from digital_twin.today.items import ASKED, AWAITED, DAYS_LISTED, QUOTE_CHARS, Matter
from digital_twin.today.timeline import Identities, Message, Turn, shifted

_CROWD = 5  # recipients
_DAYS_OF_GRACE = 2  # before the owner's own question counts as waiting
_SUBJECT_CHARS = 60
_READ_FOR_DAYS = 2000  # characters
_OPENING_WORDS = 3
_NOBODY = ("forwarded", "quoted", "assistant", "unknown")  # speakers that importers make up
# "Re:", "AW:", "回复：" and the like, and a list's "[tag]".
_PREFIXES = re.compile(r"(?:\[[^\]]{0,40}\]\s*|[^\W\d]{1,8}(?:\[\d+\])? ?[:：]\s*)*")
_SALUTATION = re.compile(r"\s*(?:(?i:hi|hey|hello|dear) )?([A-Z][a-z]+) ?[,:-]")
_CALLED_IN_PASSING = re.compile(r"@(?<!\w@)\w+|, \w+\?")
_NAME_PART = re.compile(r"[^\W\d_]{3,}")


class Exchanges:
    """The mail and chat of the last weeks, by thread and by person."""

    def __init__(self, db: sqlite3.Connection, turns: Sequence[Turn], day: date) -> None:
        self._who = Identities(db)
        since = shifted(day, -DAYS_LISTED - 1).isoformat()
        self._threads: dict[int | str, list[Message]] = defaultdict(list)
        self._with: dict[str, list[Message]] = defaultdict(list)
        self._messages = timeline.read(db, [each.id for each in turns if each.time >= since])
        for message in self._messages:
            for key in _thread_keys(message):
                self._threads[key].append(message)
            for handle in self._who.of(*self._who.others_in(message)):
                self._with[handle].append(message)

        self._members: dict[int, set[str]] = defaultdict(set)  # of a conversation, besides the owner
        ids = [each.id for each in turns] if self._messages else []
        for session_id, listed in timeline.select(db, "DISTINCT session_id, recipients", ids, "own"):
            self._members[session_id].update(json.loads(listed or "[]"))
        self._written_to = self._who.of(*set().union(*self._members.values()))
        for message in self._messages:
            if not message.own and message.speaker not in _NOBODY:
                self._members[message.session_id].add(message.speaker)
        mails = [each for each in self._messages if each.kind == MessageKind.MAIL and not each.is_quoted]
        received = sum(not each.own and each.speaker not in _NOBODY for each in mails)
        # In an export of sent mail alone, every question of the owner's would look unanswered.
        self.lacks_received_mail = received * 2 < sum(each.own for each in mails)
        first_names = (_NAME_PART.search(name.lower()) for name in self._who.owner_names)
        self._first_names = {name[0] for name in first_names if name}

    def unanswered(self) -> Iterator[Matter]:
        """Yield the latest open ask of each person in each conversation."""
        seen = set()
        for message in reversed(self._messages):
            place = (message.session_id, message.own or message.speaker)
            if place in seen or not self._is_personal(message):
                continue
            if sentences := self._asks_in(message):
                seen.add(place)
                if not self._is_answered(message):
                    yield self._matter(message, sentences)

    def last_word(self, message: Message, *, own: bool) -> date | None:
        """Return the day of the latest message after this one to its people or, without `own`, from them."""
        later = [each for each in self._later_with_its_people(message) if each.own == own and not each.private]
        return max((each.day for each in later), default=None)

    def _is_personal(self, message: Message) -> bool:
        others = self._who.others_in(message)
        if not others or others[0] in _NOBODY or message.is_quoted or asks.sounds("robot", others[0]):
            return False
        if not message.own and not self._who.of(message.speaker) & self._written_to:
            return False
        if message.kind == MessageKind.CHAT:
            return not (message.own and self._is_group(message))
        if len(message.recipients) >= _CROWD or asks.sounds("bulk", message.text):
            return False
        if message.own:
            return not self.lacks_received_mail
        return bool(self._who.of(*message.recipients) & self._who.owner)

    def _is_group(self, message: Message) -> bool:
        return len(self._members[message.session_id]) > 1

    def _asks_in(self, message: Message) -> list[str]:
        if message.own:
            return list(filter(asks.needs_a_reply, asks.find(message.text)))
        if message.kind == MessageKind.CHAT:
            is_for_owner = not self._is_group(message) or self._names_owner(message.text)
            return asks.find(message.text) if is_for_owner else []
        sentences = asks.find(message.text)
        if len(message.recipients) == 1 or self._addresses_owner(message.text):
            return sentences
        # The first recipient is in To, where the others may only be copied.
        if self._who.of(message.recipients[0]) & self._who.owner and not _SALUTATION.match(message.text):
            return sentences
        return list(filter(self._addresses_owner, sentences))

    def _addresses_owner(self, text: str) -> bool:
        opening = " ".join(text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])
        return self._names_owner(" ".join([opening, *_CALLED_IN_PASSING.findall(text)]))

    def _names_owner(self, text: str) -> bool:
        return not self._first_names.isdisjoint(_NAME_PART.findall(text.lower()))

    def _is_answered(self, ask: Message) -> bool:
        for later in self._later_in_thread(ask):
            if later.speaker == "forwarded":
                if not ask.own and self._who.owner.isdisjoint(self._who.of(*later.recipients)):
                    return True  # The owner handed it on.
            elif later.speaker == ask.speaker or (later.own and ask.own):
                if asks.sounds("withdrawn", later.text[:200]):
                    return True
            elif later.own or ask.own or (ask.kind == MessageKind.MAIL and len(ask.recipients) > 1):
                return True
        # People often answer under a new subject. A question to the owner stays even so, as it costs more to miss.
        return any(
            later.own != ask.own and (ask.own or _may_share_a_subject(ask, later)) and not self._is_in_a_group(later)
            for later in self._later_with_its_people(ask)
        )

    def _is_in_a_group(self, message: Message) -> bool:
        return self._is_group(message) if message.kind == MessageKind.CHAT else len(message.recipients) >= _CROWD

    def _later_in_thread(self, ask: Message) -> Iterator[Message]:
        theirs = self._who.of(*self._who.others_in(ask))
        for key in _thread_keys(ask):
            for later in _after(ask, self._threads[key]):
                is_reply = later.session_id == ask.session_id or _subject(later) != later.heading.lower().strip()
                if is_reply or theirs & self._who.of(*self._who.others_in(later)):
                    yield later

    def _later_with_its_people(self, message: Message) -> Iterator[Message]:
        for handle in self._who.of(*self._who.others_in(message)):
            yield from _after(message, self._with[handle])

    def _matter(self, message: Message, sentences: Sequence[str]) -> Matter:
        return Matter(
            section=AWAITED if message.own else ASKED,
            id=f"m{message.id}",
            key=message.uuid,
            quote=clip(" … ".join(sentences), QUOTE_CHARS),
            day=message.day,
            first_listed=shifted(message.day, _DAYS_OF_GRACE if message.own else 0),
            last_listed=_last_day(message, " ".join(sentences)),
            message=message,
            people=self._who.others_in(message),
            subject=clip(message.heading, _SUBJECT_CHARS) if _subject(message) else None,
            in_touch_since=self.last_word(message, own=not message.own),
        )


def _last_day(message: Message, ask: str) -> date:
    """Return until when an ask is listed. One about a meeting or a meal is over with the day that was named for it."""
    usual = shifted(message.day, DAYS_LISTED)
    if asks.sounds("occasion", ask):
        named = named_days.latest(message.text[:_READ_FOR_DAYS], message.day)
        return min(named or usual, usual)
    return usual


def _subject(message: Message) -> str:
    """Return a mail's subject without its prefixes."""
    heading = " ".join(message.heading.lower().split()) if message.kind == MessageKind.MAIL else ""
    return _PREFIXES.sub("", heading, count=1)


def _may_share_a_subject(one: Message, other: Message) -> bool:
    """Chat has no subject, and neither has some mail, so nothing shows that those are about something else."""
    return _subject(one) in _subject(other) or _subject(other) in _subject(one)


def _thread_keys(message: Message) -> list[int | str]:
    return [message.session_id, *filter(None, [_subject(message)])]


def _after(message: Message, in_order: Sequence[Message]) -> Iterator[Message]:
    """Yield the later ones, the newest first."""
    for each in reversed(in_order):
        if (each.time, each.id) <= (message.time, message.id):
            return
        yield each

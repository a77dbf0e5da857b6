"""What an importer yields, and what it is told."""

from __future__ import annotations

from typing import NamedTuple, Union

from digital_twin.errors import TwinError

# Turns in a conversation. The owner must be found among their speakers, unless the file marks them.
CHAT, MAIL, SPEECH, POST, PROMPT = "chat", "mail", "speech", "post", "prompt"
COMMIT = "commit"
TURNS = frozenset({CHAT, MAIL, SPEECH, POST, PROMPT, COMMIT})
# Passages of documents, and facts about the owner.
PROSE, TABLE, EVENT, HEALTH = "prose", "table", "event", "health"

OWNER, ASSISTANT = "owner", "assistant"  # speakers, where the file gives no name


class Fact(NamedTuple):
    """A record that is lasting enough to be an observation, such as an allergy or a weekly class."""

    trait: str
    value: str


class Entry(NamedTuple):
    kind: str
    speaker: str
    text: str
    # ISO 8601, from `times`: UTC where the source has a zone, else as written. A day alone will do.
    time: str | None = None
    # True or False when the file settles it; False for whatever someone only forwarded or quoted.
    # None leaves it to the speaker's identity.
    own: bool | None = None
    # The same in every export of the conversation. Empty when the file is the conversation.
    conversation: str = ""
    title: str | None = None  # the conversation's
    # Unique within the format across every export. Without it, speaker, time and text identify the entry.
    uid: str | None = None
    external_id: str | None = None  # the source's own id, where that is not `uid`
    address: str | None = None  # what tells the speaker from a namesake: an e-mail address, a user id
    aliases: tuple[str, ...] = ()  # the speaker's other names and handles
    recipients: tuple[str, ...] | None = None  # None: the conversation's other speakers
    heading: str | None = None  # a mail's subject, a passage's place in its document
    private: bool = False
    fact: Fact | None = None
    session_key: str | None = None  # the live session that it was said in, which the twin may have seen already


class Skipped(NamedTuple):
    reason: str  # a few words that many records share, such as "system notice"; never the record's text


class OwnerHint(NamedTuple):
    """An identity that the file gives as its owner's. It is used when no name of the owner's matches."""

    identity: str
    or_else: tuple[str, ...] = ()  # With these, the owner is whoever alone is in every such hint.


Item = Union[Entry, Skipped, OwnerHint]


class Options(NamedTuple):
    date_order: str | None = None  # dmy or mdy, for dates that the file cannot settle
    names: tuple[str, ...] = ()  # the owner's: what --me gave, and their stored name and aliases


class BadFile(TwinError):
    """The file cannot be read, or read any further. Entries already yielded are kept."""


class UnsettledDates(BadFile):
    def __init__(self, example: str) -> None:
        super().__init__(f"The date {example} could be day first or month first. Say which: --date-order dmy or mdy.")
        self.example = example

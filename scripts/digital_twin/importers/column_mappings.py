"""How the tables that particular services export map onto the usual columns of messages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from digital_twin.importers import tables
from digital_twin.importers.entries import CHAT, POST


class Rule(NamedTuple):
    """A row is skipped for `reason` when the whole of a cell matches `pattern`, in any letter case."""

    column: str
    pattern: str
    reason: str


class Mapping(NamedTuple):
    marks: str = ""  # the header's names that tell it from other tables, as `tables.plain_name` gives them
    sign: str = ""  # what the file's name or start must hold as well, where the names are common ones
    # By the usual name of each column, the table's own names. The first with something in its cell counts.
    columns: tuple[tuple[str, str], ...] = ()
    kind: str = CHAT  # Every POST is the owner's.
    skip: tuple[Rule, ...] = ()
    escaped_quote: str = ""  # where it is not the doubled one of CSV
    replace: tuple[tuple[str, str], ...] = ()  # in the text
    quotation: str = r"^> .*\n?"
    is_mail: bool = False


ANY_MESSAGES = Mapping()
_OUTLOOK = Mapping(is_mail=True)
_MAPPINGS = (
    # Reddit's comments and posts, and the copies of them that have no text. The "ip" column is never read.
    Mapping(
        marks="permalink subreddit ip",
        columns=(("text", "body"), ("date", "date"), ("conversation", "subreddit"), ("heading", "title"), ("id", "id")),
        kind=POST,
        skip=(Rule("text", r"\[(deleted|removed)\]|\[ ?removed by \w+ ?\]", "deleted"),),
        replace=(("&gt;", ">"), ("&lt;", "<"), ("&amp;", "&"), ("&#x200B;", "")),
        # A quotation runs on to the next blank line. ">!" starts a spoiler.
        quotation=r"^ {0,3}>(?!!).*\n?(?:[ \t]*\S.*\n?)*",
    ),
    # Reddit's log of the addresses that the owner signed in from.
    Mapping(marks="date ip", sign="ip_logs", columns=(("date", "date"),), kind=POST),
    # LinkedIn's messages, shares and comments.
    Mapping(
        marks="conversationid from content ismessagedraft",
        columns=(
            ("speaker", "from"),
            ("text", "content"),
            ("date", "date"),
            ("conversation", "conversationid"),
            ("to", "to"),
            ("draft", "ismessagedraft"),
        ),
        skip=(Rule("draft", "(?!no$|false$|0$).+", "draft"),),
    ),
    Mapping(
        marks="date sharelink sharecommentary",
        columns=(("text", "sharecommentary"), ("date", "date")),
        kind=POST,
        replace=(('"\n"', "\n"),),
    ),
    Mapping(
        marks="date link message",
        sign="linkedin.com/",
        columns=(("text", "message"), ("date", "date")),
        kind=POST,
        escaped_quote='\\"',
    ),
    # WeChat, as WeChatMsg exports it. Its ids differ between backups, so none is used.
    Mapping(
        marks="type issender createtime strcontent",
        columns=(
            ("speaker", "remark nickname sender"),
            ("address", "sender"),
            ("text", "strcontent"),
            ("timestamp", "createtime"),
            ("own", "issender"),
            ("type", "type"),
        ),
        skip=(
            Rule("type", "1000[02]", "system notice"),
            Rule("type", r"(?!1(\.0+)?$).*", "picture, link or other attachment"),
        ),
    ),
)
_OUTLOOK_NAMES = {
    "heading": ["subject"],
    "text": ["body"],
    "speaker": ["from: (name)", "from: (address)"],
    "alias": ["from: (address)"],
    "to": ["to: (name)", "to: (address)"],
}
# Outlook translates its columns' names but keeps their order and shape: "From: (Name)", "From: (Address)" and so on.
_PERSON_COLUMN = re.compile(r"([^:：()（）]{1,30}?)\s*[:：]?\s*[(（][^()（）]{1,30}[)）]")


class Layout(NamedTuple):
    mapping: Mapping
    places: dict[str, list[int]]  # by the usual name of each column


def layout_of(header: Sequence[str], file_start: str) -> Layout | None:
    """Return how to read the messages under a header, or None if it is not one of messages."""
    plain = [tables.plain_name(name) for name in header]
    for mapping in _MAPPINGS:
        if set(mapping.marks.split()).issubset(plain) and mapping.sign in file_start:
            places = {
                column: [plain.index(name) for name in names.split() if name in plain]
                for column, names in mapping.columns
            }
            return Layout(mapping, places)
    usual = {column: [place] for column, place in tables.message_columns(tuple(header)).items()}
    if outlook := _outlook_places(header):
        return Layout(_OUTLOOK, {**usual, **outlook})
    return Layout(ANY_MESSAGES, usual) if tables.holds_messages(header) else None


def _outlook_places(header: Sequence[str]) -> dict[str, list[int]]:
    """Find the columns by their English names, in any order, or else by the order that Outlook gives them."""
    names = [name.casefold() for name in header]
    if "from: (name)" in names and "body" in names:
        return {
            column: [names.index(name) for name in wanted if name in names] for column, wanted in _OUTLOOK_NAMES.items()
        }
    people: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        if match := _PERSON_COLUMN.fullmatch(name):
            people.setdefault(match[1], []).append(place)
    groups = [places for places in people.values() if len(places) in (2, 3)]
    if len(groups) < 2 or groups[0][0] != 2 or not any(colon in header[groups[0][0]] for colon in ":："):
        return {}
    sender, recipient = groups[:2]
    return {"heading": [0], "text": [1], "speaker": sender[:2], "alias": [sender[1]], "to": recipient[:2]}

"""Discord's data package. It holds the owner's messages, and nobody else's."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import chain

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times
from digital_twin.importers.entries import CHAT, OWNER, BadFile, Entry, Item, Options
from digital_twin.importers.files import File

_FIELDS = ("id", "timestamp", "contents", "attachments")
_TITLE_ROWS = 10
_EPOCH_MS = 1_420_070_400_000
_MARKUP = re.compile(r"<(@[!&]?|#)(\d+)>|<a?(:\w+:)\d+>")
_DIRECT = re.compile(r"Direct Message with (.+?)(?:#0+)?")
_OTHER_PARTS = (
    "activity",
    "activities",
    "activities_e",
    "activities_w",
    "ads",
    "programs",
    "servers",
    "support_tickets",
)


def recognises(file: File) -> bool:
    if chat.opens_with(file, "["):
        return chat.has_keys(file.head, *(f"(?i:{name})" for name in _FIELDS))
    return any(map(_delimiter, file.head.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]))


def companions(file: File) -> Iterator[str]:
    yield "channel.json"
    if not re.fullmatch(r"c?\d+", chat.folders(file)[0]):
        return
    yield "../" if _beside(file, "../index.json") else "./"
    if folder := _account_folder(file):
        # The other folders' names are translated, so a complete package is claimed whole.
        is_complete = chat.beside(file, "../../README.txt", _mentions_discord)
        yield from ["../../"] if is_complete else (f"../../{name}" for name in (folder, "README.txt", *_OTHER_PARTS))


def read(file: File, options: Options) -> Iterator[Item]:
    account = _beside(file, f"../../{_account_folder(file) or 'account'}/user.json")
    channel, titles = _beside(file, "channel.json"), _beside(file, "../index.json")
    folder = chat.folders(file)[0]
    channel_id = chat.identifier(channel.get("id")) or (folder.lstrip("c") if folder.lstrip("c").isdigit() else "")
    people = [account, *(chat.mapping(each.get("user")) for each in chat.objects(account.get("relationships")))]
    names = {chat.identifier(each.get("id")): _name(each) for each in people}
    title = chat.string(titles.get(channel_id)) or chat.string(channel.get("name"))
    blank = Entry(
        kind=CHAT,
        speaker=_name(account) or OWNER,
        text="",
        own=True,
        conversation=channel_id,
        title=title or None,
        address=chat.identifier(account.get("id")) or None,
        recipients=_recipients(channel, title, names, chat.identifier(account.get("id"))),
    )
    records = (each for _, each in json_stream.values(file, "*")) if chat.opens_with(file, "[") else _rows(file)
    rows = ({key.strip().lower(): value for key, value in chat.mapping(each).items()} for each in records)
    for row in chat.in_true_order(rows, lambda row: str(row.get("timestamp"))[:19], lambda row: row.get("id")):
        yield from chat.guarded(_items, row, blank, names, titles)


def _items(row: Json, blank: Entry, names: dict[str, str], titles: Json) -> Iterator[Item]:
    def resolve(match: re.Match[str]) -> str:
        if match[1] == "#":
            return "#" + (chat.string(titles.get(match[2])).partition(" in ")[0] or "channel")
        return match[3] or "@" + (names.get(match[2]) or ("role" if match[1] == "@&" else "someone"))

    number = chat.identifier(row.get("id")).strip()
    time = times.from_iso(row["timestamp"]) or _time_in_id(number)
    entry = blank._replace(
        text=_MARKUP.sub(resolve, row["contents"] or "").strip(),
        time=time and (times.from_iso(time + "Z") or time),
        uid=number if number.isdigit() else None,  # A spreadsheet rounds ids to 1.225E+18.
    )
    return chat.without_quotes(entry)


def _time_in_id(number: str) -> str | None:
    """For a timestamp that a spreadsheet has rewritten. An id's high bits count milliseconds since 2015."""
    return times.from_epoch((int(number) >> 22) + _EPOCH_MS) if number.isdecimal() and len(number) > 15 else None


def _rows(file: File) -> Iterator[dict[str, str]]:
    lines = (line.replace("\0", "") for line in file.lines())
    header = next(filter(_delimiter, lines), "")
    try:
        rows = csv.reader(chain([header], lines), delimiter=_delimiter(header) or ",")
        names = next(rows)
        yield from (dict(zip(names, row)) for row in rows if "".join(row).strip())
    except csv.Error as error:
        raise BadFile(f"The CSV is broken ({error}). Export it again.") from None


def _delimiter(header: str) -> str | None:
    for delimiter in ",;\t|":
        if {cell.strip('" \n').lower() for cell in header[:200].split(delimiter)} >= set(_FIELDS):
            return delimiter
    return None


def _recipients(channel: Json, title: str, names: dict[str, str], owner: str) -> tuple[str, ...]:
    if direct := _DIRECT.fullmatch(title):
        return (direct[1],)
    listed = channel.get("recipients")
    others = [str(each) for each in listed if str(each) != owner] if owner and isinstance(listed, list) else []
    return tuple(names.get(each) or each for each in others)


def _name(user: Json) -> str:
    return chat.string(user.get("global_name")) or chat.string(user.get("username"))


def _account_folder(file: File) -> str | None:
    return next((name for name in chat.phrases("discord_account") if _beside(file, f"../../{name}/user.json")), None)


def _beside(file: File, relative: str) -> Json:
    return chat.mapping(chat.beside(file, relative, File.read_json))


def _mentions_discord(file: File) -> bool:
    return "discord" in file.head.lower()

"""Google Chat from Takeout: a folder for each conversation, and one that says whose account it is."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times, written_times
from digital_twin.importers.entries import CHAT, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File

_ACCOUNT = Skipped("description of an account")
_CLOCK = re.compile(r"(?<![\d.])(\d\d?) ?[:.h時时시] ?(\d\d?) ?(?:[:.分분]|min) ?(\d\d?)(?!\d)")
_OFFSET = re.compile(r"(?:UTC|GMT)[+-]\d")
_MORNING, _AFTERNOON = (
    re.compile(rf"(?<![^\W\d])(?:(?i:{half}\.?\s?m)|{chat.any_phrase(f'clock_{half}m')})(?![^\W\d])") for half in "ap"
)


def recognises(file: File) -> bool:
    if not chat.opens_with(file, "{"):
        return False
    if _is_account(file):
        return True
    return chat.has_keys(file.head, "messages", "creator", "created_date|updated_date", "topic_id|message_id|user_type")


def companions(file: File) -> Iterator[str]:
    if _is_account(file):
        yield "unsentmessages.json"
    elif file.near("group_info.json"):
        yield "./"
    else:
        yield from chat.named_files(file, "export_name")
    if chat.folders(file)[2] == "Google Chat":
        yield "../../"


def read(file: File, options: Options) -> Iterator[Item]:
    if _is_account(file):
        yield _ACCOUNT
        if address := _address(chat.mapping(chat.mapping(file.read_json()).get("user"))):
            yield OwnerHint(address)
        return
    group = chat.mapping(chat.beside(file, "group_info.json", File.read_json))
    for _, message in json_stream.values(file, "messages.*"):
        yield from chat.guarded(_items, message, group, chat.folders(file)[0])


def _items(message: Json, group: Json, folder: str) -> Iterator[Item]:
    if message.get("message_state") == "DELETED":
        yield chat.DELETED
        return
    creator, uid = chat.mapping(message.get("creator")), chat.string(message.get("message_id"))
    name, address = chat.string(creator.get("name")), _address(creator)
    is_person = bool(name or address) and creator.get("user_type", "Human") == "Human"
    members = chat.objects(group.get("members"))
    others = tuple(chat.string(each.get("name")) or _address(each) for each in members if _address(each) != address)
    entry = Entry(
        kind=CHAT,
        speaker=name or address or chat.UNKNOWN,
        text=chat.string(message.get("text")).strip(),
        time=_time(chat.string(message.get("created_date") or message.get("updated_date"))),
        own=None if is_person else False,
        conversation=uid.partition("/")[0] if "/" in uid else folder.rpartition(" ")[2],
        title=chat.string(group.get("name")) or None,
        uid=uid if "/" in uid else None,
        address=address or None,
        recipients=others if len(members) == 2 else None,
    )
    yield from chat.without_quotes(entry)


def _time(written: str) -> str | None:
    """Read a time that is written out in the account's language, and always in UTC."""
    clock = _CLOCK.search(written)
    if clock is None or _OFFSET.search(written):
        return written_times.read(written, None)
    day = written_times.read(written.replace(clock[0], " "), None)
    hour = int(clock[1])
    if _AFTERNOON.search(written):
        hour = hour % 12 + 12
    elif _MORNING.search(written):
        hour %= 12
    return day and times.from_iso(f"{day} {hour}:{clock[2]}:{clock[3]} UTC")


def _address(person: Json) -> str:
    return chat.string(person.get("email")).lower()


def _is_account(file: File) -> bool:
    return file.basename == "user_info.json" and chat.has_keys(file.head, "user", "email", "user_type|membership_info")

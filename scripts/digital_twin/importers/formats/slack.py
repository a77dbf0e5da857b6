"""A Slack workspace export: a folder for each conversation, with a file for each day."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times
from digital_twin.importers.entries import CHAT, Entry, Item, Options
from digital_twin.importers.files import File

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SPOKEN = (None, "", "thread_broadcast", "file_share", "me_message", "bot_message")
_ROOM_LISTS = ("channels", "groups", "dms", "mpims")
_OTHER_LISTS = (
    "users",
    "org_users",
    "integration_logs",
    "canvases",
    "lists",
    "file_conversations",
    "huddle_transcripts",
    "content_flags",
)
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_QUOTE = re.compile(r"(>>>|>)(?![_.]?<|:[(\[]) ?")
_OLD_UPLOAD = re.compile(r"<@[^<>]+> (?:uploaded|shared) (?:a file|an image): <[^<>]+>(?: and commented: )?")


class _User(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    mention: str
    is_bot: bool


def recognises(file: File) -> bool:
    if not chat.opens_with(file, "[") or not re.search(r'"ts"\s*:\s*"?\d{9}', file.head):
        return False
    is_message = _DAY.fullmatch(file.stem) or re.search(r'"type"\s*:\s*"message"', file.head)
    return bool(is_message) and file.stem not in _OTHER_LISTS and chat.has_keys(file.head, "user|bot_id|subtype")


def companions(file: File) -> Iterator[str]:
    yield from (f"../{name}.json" for name in (*_ROOM_LISTS, *_OTHER_LISTS))
    if _directory(file) or _room(file):
        yield from ("./", "../__uploads/")


def read(file: File, options: Options) -> Iterator[Item]:
    users, room = _directory(file), _room(file)
    messages = (message for _, message in json_stream.values(file, "*"))
    for message in chat.in_true_order(messages, lambda each: _stamp(each).partition(".")[0], _stamp):
        yield from chat.guarded(_items, message, users, room or {"name": chat.folders(file)[0]})


def _items(message: Json, users: dict[str, _User], room: Json) -> Iterator[Item]:
    if message.get("subtype") not in _SPOKEN or message.get("type", "message") != "message":
        yield chat.NOTICE
        return
    user_id, stamp = chat.string(message.get("user")), _stamp(message)
    user = users.get(user_id) or _user({"id": user_id, "profile": message.get("user_profile")})
    title = chat.string(room.get("name"))
    entry = Entry(
        kind=CHAT,
        speaker=user.name,
        text=_plain(_OLD_UPLOAD.sub("", message.get("text") or "", count=1), users),
        time=times.from_epoch(stamp),
        conversation=chat.identifier(room.get("id")) or title,
        title=title or None,
        uid=f"{user_id}:{stamp}" if stamp else None,
        address=user_id,
        aliases=user.aliases,
        recipients=_recipients(room, user_id, users),
    )
    # An app may post under any name, and even with a person's id.
    if user.is_bot or not user_id or message.get("bot_id") or message.get("subtype") == "bot_message":
        name = chat.string(message.get("username")) or user.name
        entry = entry._replace(speaker=f"{name} (bot)", own=False, address=None, aliases=())
    shares = [
        each
        for each in chat.objects(message.get("attachments"))
        if (each.get("is_share") or each.get("is_msg_unfurl")) and chat.string(each.get("text"))
    ]
    for number, share in enumerate(shares):
        author = chat.string(share.get("author_name")) or chat.SHARED
        yield chat.borrowed(entry, author, _plain(share["text"], users), number)
    if entry.text or not shares:
        yield from chat.without_quotes(entry, _QUOTE)


def _stamp(message: object) -> str:
    stamp = chat.mapping(message).get("ts")
    return f"{stamp:.6f}" if isinstance(stamp, float) else chat.identifier(stamp)


def _plain(text: str, users: dict[str, _User]) -> str:
    def resolve(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target[0] == "@":
            return "@" + (users[target[1:]].mention if target[1:] in users else label or target[1:])
        if target[0] == "#":
            return "#" + (label or target[1:])
        return label or ("@" + target[1:] if target[0] == "!" else target.removeprefix("mailto:"))

    return _MARKUP.sub(resolve, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _recipients(room: Json, sender: str, users: dict[str, _User]) -> tuple[str, ...] | None:
    members = room.get("members") if room.get("is_direct") else None
    if not isinstance(members, list):
        return None
    return tuple(users[each].name if each in users else str(each) for each in members if each != sender)


def _room(file: File) -> Json | None:
    folder = chat.folders(file)[0]
    lists = (chat.beside(file, f"../{name}.json", _rooms) or {} for name in _ROOM_LISTS)
    return next((rooms[folder] for rooms in lists if folder in rooms), None)


def _rooms(file: File) -> dict[str, Json]:
    is_direct = file.stem.lower() in ("dms", "mpims")
    rooms = chat.objects([room for _, room in json_stream.values(file, "*")])
    return {chat.identifier(room.get("name") or room.get("id")): {**room, "is_direct": is_direct} for room in rooms}


def _directory(file: File) -> dict[str, _User]:
    places = ("../users.json", "../org_users.json", "../../../org_users.json")
    return next(filter(None, (chat.beside(file, place, _users) for place in places)), {})


def _users(file: File) -> dict[str, _User]:
    """A name that two people share identifies neither, even if only one of them ever wrote."""
    records = (chat.mapping(record) for _, record in json_stream.values(file, "*"))
    users = {record["id"]: _user(record) for record in records if chat.string(record.get("id"))}
    people = [user for user in users.values() if not user.is_bot]
    uses = Counter(name for user in people for name in {each.casefold() for each in user.aliases})
    for user_id, user in users.items():
        unique = tuple(alias for alias in user.aliases if uses[alias.casefold()] < 2)
        if uses[user.name.casefold()] < 2:
            name = user.name
        elif unique:
            name = f"{user.name} ({unique[0]})"
        else:
            name = f"{user.name} ({user_id})"
        users[user_id] = user._replace(name=name, aliases=unique)
    return users


def _user(record: Json) -> _User:
    fields = {**record, **{key: value for key, value in chat.mapping(record.get("profile")).items() if value}}
    real, shown, handle, email = (
        chat.string(fields.get(key)) for key in ("real_name", "display_name", "name", "email")
    )
    is_slackbot = record["id"] == "USLACKBOT"
    fallback = handle or ("Slackbot" if is_slackbot else record["id"]) or chat.UNKNOWN
    aliases = tuple(dict.fromkeys(filter(None, (real, handle, shown, email))))
    return _User(
        real or shown or fallback, aliases, shown or real or fallback, is_slackbot or record.get("is_bot") is True
    )

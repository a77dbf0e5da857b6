"""Telegram Desktop's result.json, of one chat or a whole account."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times
from digital_twin.importers.entries import CHAT, Entry, Item, Options, OwnerHint
from digital_twin.importers.files import File

_WANTED = [
    prefix + key
    for prefix in ("", "chats.list.*.", "left_chats.list.*.")
    for key in ("id", "name", "type", "messages.*")
]
_EXPORT_FOLDER = re.compile(r"(?:Chat|Data)Export_\d")
_QUOTES = ("blockquote", "expandable_blockquote")


@dataclass
class _Chat:
    place: json_stream.Path
    about: Json = field(default_factory=dict)
    senders: set[str] = field(default_factory=set)

    @property
    def partner(self) -> str | None:
        """A chat with one person has that person's id."""
        return _address(self.about.get("id")) if self.about.get("type") in ("personal_chat", "bot_chat") else None


def recognises(file: File) -> bool:
    if not chat.opens_with(file, "{"):
        return False
    # A whole account starts with its contacts, which can fill the head.
    return (
        chat.has_keys(file.head, "messages", "from_id|actor_id|date_unixtime|text_entities")
        or chat.has_keys(file.head, "personal_information", "user_id", "about|chats")
        or chat.has_keys(file.head, "about", "contacts|frequent_contacts", "list")
    )


def companions(file: File) -> Iterator[str]:
    if _EXPORT_FOLDER.match(chat.folders(file)[0]):
        yield "./"
    else:
        yield "lists/other_data.json"
        yield from chat.named_files(file, "file", "contact_vcard")


def read(file: File, options: Options) -> Iterator[Item]:
    owner, room = None, _Chat(())
    for path, value in json_stream.values(file, "personal_information.user_id", *_WANTED):
        if path[0] == "personal_information":
            if owner := _address(value):
                yield OwnerHint(owner)
            continue
        is_message = isinstance(path[-1], int)
        if (place := path[: -2 if is_message else -1]) != room.place:
            room = _Chat(place)
        if is_message:
            yield from chat.guarded(_items, value, room, owner)
        else:
            room.about[str(path[-1])] = value
    if owner is None and (room.partner or room.about.get("type") == "saved_messages"):
        yield from map(OwnerHint, others if len(others := room.senders - {room.partner or ""}) == 1 else ())


def _items(message: Json, room: _Chat, owner: str | None) -> Iterator[Item]:
    if message.get("type", "message") != "message":
        yield chat.NOTICE
        return
    said, quoted = _text(message)
    sender, name = _address(message.get("from_id")), chat.string(message.get("from"))
    conversation, number = chat.identifier(room.about.get("id")), chat.identifier(message.get("id"))
    own = None
    if not (sender or name) or (sender and (sender == room.partner or not sender.startswith("user"))):
        own = False
    elif sender and owner and isinstance(message["from_id"], str):  # Old exports number senders in another way.
        own = sender == owner
    title = chat.string(room.about.get("name")) or None
    entry = Entry(
        kind=CHAT,
        speaker=name or sender or chat.UNKNOWN,
        text=said,
        time=times.from_epoch(message.get("date_unixtime")) or times.from_iso(message.get("date")),
        own=own,
        conversation=conversation or (title or str(room.place) if room.place else ""),
        title=title,
        uid=f"{conversation}:{number}:{sender}" if conversation and number else None,
        address=sender,
        recipients=(title,) if title and room.partner not in (None, sender) else None,
    )
    if passed_on := [key for key in ("forwarded_from", "saved_from", "via_bot") if key in message]:
        text = f"{quoted}\n{said}".strip()
        author = chat.string(message[passed_on[0]]) or chat.FORWARDED
        yield chat.borrowed(entry, author, text) if text else chat.NO_TEXT
        return
    if sender and sender.startswith("user"):
        room.senders.add(sender)
    if quoted:
        yield chat.borrowed(entry, chat.QUOTED, quoted)
    if said or not quoted:
        yield from chat.without_quotes(entry)


def _text(message: Json) -> tuple[str, str]:
    """What the sender said, and what they quoted."""
    text = message.get("text") or message.get("text_entities") or ""
    if isinstance(text, str):
        return text.strip(), ""
    if not isinstance(text, list):
        raise TypeError("not text")
    said, quoted = [], []
    for part in text:
        if isinstance(part, dict) and part.get("type") in _QUOTES:
            quoted.append(part["text"])
            said.append("\n")
        else:
            said.append(part if isinstance(part, str) else part["text"])
    return "".join(said).strip(), "\n".join(quoted).strip()


def _address(value: object) -> str | None:
    text = chat.identifier(value)
    return f"user{text}" if text.isdigit() else text or None

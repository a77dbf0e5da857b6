"""The database of Apple's Messages: chat.db on a Mac, or sms.db from an iPhone's backup."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from digital_twin.importers import chat, reactions, sqlite_copy, times
from digital_twin.importers.entries import CHAT, OWNER, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.lines import MALFORMED

_NAMES = ("chat.db", "sms.db", "3d0d7e5fb2ce288813306e4d4636395e047a3d28")  # The last is sms.db inside a backup.
_SECONDS_TO_2001 = 978_307_200
_LATEST_SECONDS = 10**11  # A larger date is in nanoseconds, as it has been since macOS 10.13.
_LINK_PREVIEW = "com.apple.messages.URLBalloonProvider"
_PLACEHOLDERS = re.compile("[\ufffc\ufffd]")  # where an attachment or an app's content was
_ARCHIVED_STRING = re.compile(rb"NSString.{1,8}?\x84\x01\+(?:\x81(..)|\x82(....)|(.))", re.DOTALL)
_AUTOMATIC = Skipped("automatic reply")


class _Message(NamedTuple):
    """The columns of `message` that are read. Those that a version lacks are None."""

    guid: str | None
    text: str | None
    attributedBody: bytes | None
    date: int | None
    date_edited: int | None
    date_retracted: int | None
    is_from_me: int | None
    is_auto_reply: int | None
    is_system_message: int | None
    item_type: int | None
    group_action_type: int | None
    associated_message_type: int | None
    balloon_bundle_id: str | None
    handle_id: int | None


class _Room(NamedTuple):
    key: str
    title: str | None
    members: tuple[str, ...]


def recognises(file: File) -> bool:
    if not sqlite_copy.is_database(file):
        return False
    return file.basename.lower() in _NAMES or any(
        b"is_from_me" in part.head_bytes and b"handle_id" in part.head_bytes for part in sqlite_copy.parts(file)
    )


def companions(file: File) -> Iterator[str]:
    if chat.folders(file)[:2] in (["Messages", "Library"], ["SMS", "Library"]):
        yield "./"
    yield from (f"{file.basename}-wal", f"{file.basename}-shm", "Attachments/", "Drafts/")


def read(file: File, options: Options) -> Iterator[Item]:
    with sqlite_copy.opened(file) as db:
        if not {"is_from_me", "handle_id"} <= _columns(db, "message"):
            raise BadFile("It is not a database of Apple's Messages from 2012 or later. Export its texts as CSV.")
        yield from reactions.set_apart(_items(db))


def _items(db: sqlite3.Connection) -> Iterator[Item]:
    handles = {number: chat.identifier(name) for number, name in _select(db, "handle", "ROWID", "id")}
    rooms = _rooms(db, handles)
    deleted = {number for (number,) in _select(db, "chat_recoverable_message_join", "message_id")}
    for number, room_number, *fields in _messages(db):
        message = _Message(*fields)
        partner = handles.get(message.handle_id, "")
        room = rooms.get(room_number) or _Room(partner, partner or None, (partner,) if partner else ())
        if number in deleted:
            yield chat.DELETED
        else:
            yield from chat.guarded(_spoken, message, partner, room)


def _messages(db: sqlite3.Connection) -> sqlite3.Cursor:
    """Return each message's number, its chat's number and the fields of `_Message`."""
    wanted = _or_null(db, "message", _Message._fields)
    if not _columns(db, "chat_message_join"):
        return db.execute(f"SELECT ROWID, NULL, {wanted} FROM message ORDER BY ROWID")
    return db.execute(
        f"SELECT message.ROWID, min(chat_id), {wanted} FROM message"
        " LEFT JOIN chat_message_join ON message_id = message.ROWID GROUP BY message.ROWID ORDER BY message.ROWID"
    )


def _rooms(db: sqlite3.Connection, handles: dict[object, str]) -> dict[object, _Room]:
    """Return the chats by number. A person's SMS and iMessage chats share their identifier, and so become one."""
    members: dict[object, set[str]] = {}
    for room, handle in _select(db, "chat_handle_join", "chat_id", "handle_id"):
        if handles.get(handle):
            members.setdefault(room, set()).add(handles[handle])
    rooms = {}
    for number, key, guid, name in _select(db, "chat", "ROWID", "chat_identifier", "guid", "display_name"):
        people = tuple(sorted(members.get(number, ())))
        rooms[number] = _Room(chat.identifier(key or guid), chat.string(name) or ", ".join(people) or None, people)
    return rooms


def _spoken(message: _Message, partner: str, room: _Room) -> Iterator[Item]:
    if left_out := _why_left_out(message):
        yield left_out
        return
    text = chat.string(message.text)
    if message.attributedBody and (message.date_edited or not text):
        text = _unarchived(message.attributedBody) or text
        if not text and not message.date_edited:
            yield MALFORMED
            return
    text = _PLACEHOLDERS.sub("", text).strip()
    if not text:
        yield chat.DELETED if message.date_edited else chat.NO_TEXT
        return
    entry = Entry(CHAT, OWNER, text, _time(message.date), own=True, conversation=room.key or chat.UNKNOWN)
    entry = entry._replace(title=room.title, uid=chat.identifier(message.guid) or None)
    if message.is_from_me:
        yield entry._replace(recipients=room.members or None)
    else:
        yield entry._replace(speaker=partner or chat.UNKNOWN, address=partner or None, own=False)


def _why_left_out(message: _Message) -> Skipped | None:
    if message.item_type or message.group_action_type or message.is_system_message:
        return chat.NOTICE
    if message.balloon_bundle_id and message.balloon_bundle_id != _LINK_PREVIEW:
        return chat.NO_TEXT  # a payment, a game or a poll, whose text the app wrote
    if message.associated_message_type:
        return reactions.REACTION
    if message.date_retracted:
        return chat.DELETED
    return _AUTOMATIC if message.is_auto_reply else None


def _unarchived(body: bytes) -> str:
    """Return the string in an archived NSAttributedString, or "" if it is damaged. Its length in bytes precedes it."""
    match = _ARCHIVED_STRING.search(body)
    if match is None:
        return ""
    end = match.end() + int.from_bytes(match[1] or match[2] or match[3], "little")
    return body[match.end() : end].decode(errors="replace") if end <= len(body) else ""


def _time(date: int | None) -> str | None:
    if not date:
        return None
    seconds = date // 10**9 if date > _LATEST_SECONDS else date
    return times.from_epoch(seconds + _SECONDS_TO_2001)


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name.lower() for _, name, *_ in db.execute(f"PRAGMA table_info({table})")}


def _or_null(db: sqlite3.Connection, table: str, columns: tuple[str, ...]) -> str:
    present = _columns(db, table) | {"rowid"}
    return ", ".join(f"{table}.{name}" if name.lower() in present else "NULL" for name in columns)


def _select(db: sqlite3.Connection, table: str, *columns: str) -> Iterator[tuple[object, ...]]:
    """Yield a table's rows, or none if this version lacks the table."""
    if _columns(db, table):
        yield from db.execute(f"SELECT {_or_null(db, table, columns)} FROM {table}")

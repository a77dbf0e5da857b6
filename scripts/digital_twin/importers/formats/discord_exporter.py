"""DiscordChatExporter's JSON. It is rows of messages, among which stand notices that the exporter worded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from digital_twin.importers import chat, json_stream
from digital_twin.importers.entries import BadFile, Entry, Item, Options
from digital_twin.importers.files import File
from digital_twin.importers.formats import rows

_TYPED = ("Default", "Reply", "0", "19")  # A version that has no name for a type writes its number.


def recognises(file: File) -> bool:
    return chat.opens_with(file, "{") and chat.has_keys(file.head, "guild", "channel", "messages", "author")


def read(file: File, options: Options) -> Iterator[Item]:
    notices = set()
    with suppress(BadFile):  # Reading the rows reports it, after those that are whole.
        for _, value in json_stream.values(file, "messages.*"):
            message = chat.mapping(value)
            if str(message.get("type", "Default")) not in _TYPED:
                notices.add(chat.identifier(message.get("id")))
    for item in rows.read(file, options):
        yield chat.NOTICE if isinstance(item, Entry) and item.external_id in notices else item

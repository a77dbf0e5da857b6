"""Claude.ai's conversations.json."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.foreign_json import Json
from digital_twin.importers import lines, times
from digital_twin.importers.assistant_chat import AssistantChat, read_conversations
from digital_twin.importers.entries import Item, Options, Skipped
from digital_twin.importers.files import File

_MESSAGES = re.compile(r'(?<!\\)"chat_messages"\s*:')


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith(("[", "{")) and bool(_MESSAGES.search(file.head))


def companions(file: File) -> tuple[str, ...]:
    # Notes can have a folder called "projects" too.
    folders = ("projects/", "design_chats/") if file.near("users.json") else ()
    return ("users.json", "projects.json", "memories.json", *folders)


def read(file: File, options: Options) -> Iterator[Item]:
    return read_conversations(file, _conversation)


def _conversation(conversation: Json) -> Iterator[Item]:
    title, time = conversation.get("name") or conversation.get("title"), times.from_iso(conversation.get("created_at"))
    chat = AssistantChat(str(conversation.get("uuid") or f"{time} {title}"), title)
    for message in conversation.get("chat_messages") or []:
        try:
            time = times.from_iso(message.get("created_at")) or time
            yield from list(_message(chat, message, time)) or [Skipped("no text")]
        except lines.SHAPE_ERRORS:
            yield lines.MALFORMED


def _message(chat: AssistantChat, message: Json, time: str | None) -> Iterator[Item]:
    turn = chat.turn(message.get("uuid"), time)
    if message["sender"] == "human":
        attached = [each.get("extracted_content") or "" for each in message.get("attachments") or []]
        yield from chat.prompt(turn, _text(message), attached)
    elif message["sender"] == "assistant":
        yield from chat.answer(turn, _text(message))
    else:
        yield Skipped("hidden context or tool use")


def _text(message: Json) -> str:
    """The blocks come first, because `text` runs thinking and tool notices together with the words."""
    content = message.get("content") or []
    if isinstance(content, str):
        return content
    blocks = [block for block in content if isinstance(block, dict) and block.get("type") in ("text", "voice_note")]
    return "\n\n".join(block.get("text") or "" for block in blocks).strip() or message.get("text") or ""

"""Claude.ai's conversations.json. Only the branch that was last on screen counts."""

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
    messages = conversation.get("chat_messages") or []
    abandoned = _abandoned(messages, conversation.get("current_leaf_message_uuid"))
    for message in messages:
        try:
            if message.get("uuid") in abandoned:
                yield Skipped("edited or regenerated away")
                continue
            time = times.from_iso(message.get("created_at")) or time
            yield from list(_message(chat, message, time)) or [Skipped("no text")]
        except lines.SHAPE_ERRORS:
            yield lines.MALFORMED


def _abandoned(messages: list[Json], leaf: str | None) -> set[str]:
    """Return the ids of the messages that branch off the way to the leaf, or else off the way to the latest one."""
    linked = [each for each in messages if isinstance(each, dict) and each.get("uuid")]
    parents = {each["uuid"]: each.get("parent_message_uuid", each["uuid"]) for each in linked}
    if not any(parent != name and parent in parents for name, parent in parents.items()):
        return set()  # Older exports do not say what follows what.
    if leaf not in parents:
        answered = set(parents.values())
        ends = [each for each in reversed(linked) if each["uuid"] not in answered]
        leaf = max(ends, key=lambda each: times.from_iso(each.get("created_at")) or "")["uuid"] if ends else None
    active: set[str | None] = set()
    while leaf not in active:
        active.add(leaf)
        leaf = parents.get(leaf, leaf)
    children: dict[str | None, list[str]] = {}
    for name, parent in parents.items():
        children.setdefault(parent, []).append(name)
    # A message that a gap in the export cuts off is no branch, and stays.
    abandoned = [name for parent in active for name in children.get(parent, ()) if name not in active]
    for name in abandoned:
        abandoned.extend(children.get(name, ()))
    return set(abandoned)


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

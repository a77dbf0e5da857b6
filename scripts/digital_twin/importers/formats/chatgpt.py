"""ChatGPT's conversations.json. Only the branch that was last on screen counts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.foreign_json import Json
from digital_twin.importers import lines, times
from digital_twin.importers.assistant_chat import AssistantChat, read_conversations
from digital_twin.importers.entries import Item, Options, Skipped
from digital_twin.importers.files import File

_MAPPING = re.compile(r'(?<!\\)"mapping"\s*:\s*(?:\{|null)')
_TREE = re.compile(r'(?<!\\)"(?:current_node|parent|create_time)"\s*:')
_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】]*†[^【】]*】")
_HIDDEN = ("is_visually_hidden_from_conversation", "is_user_system_message")
# A suggestion that was clicked, and the turns of someone's shared chat that the owner went on with.
_NOT_TYPED = ("is_starter_prompt", "shared_conversation_id")
_COMPANIONS = (
    "chat.html",
    "user.json",
    "message_feedback.json",
    "model_comparisons.json",
    "shared_conversations.json",
    "group_chats.json",
    "shopping.json",
    "sora.json",
    "export_manifest.json",
    "textdocs/",
    "dalle-generations/",
    "file-*",
    "file_*",
)


def recognises(file: File) -> bool:
    head = file.head
    return head.lstrip().startswith(("[", "{")) and bool(_MAPPING.search(head) and _TREE.search(head))


def companions(file: File) -> tuple[str, ...]:
    is_whole_export = file.near("chat.html") and file.near("user.json")
    return ("./",) if is_whole_export else _COMPANIONS


def read(file: File, options: Options) -> Iterator[Item]:
    return read_conversations(file, _conversation)


def _conversation(conversation: Json) -> Iterator[Item]:
    nodes = {key: node for key, node in (conversation.get("mapping") or {}).items() if isinstance(node, dict)}
    title, time = conversation.get("title"), _time(conversation)
    key = conversation.get("conversation_id") or conversation.get("id") or f"{time} {title}"
    chat = AssistantChat(str(key), title)
    branch = _active_branch(nodes, conversation.get("current_node"))
    for name, node in nodes.items():
        if name not in branch and node.get("message"):
            yield Skipped("edited or regenerated away")
    for name in reversed(branch):
        if message := nodes[name].get("message"):
            try:
                # Turns are stored in order of time, so one without a time stays next to its neighbour.
                time = _time(message) or time
                yield from _message(chat, message, message.get("id") or name, time)
            except lines.SHAPE_ERRORS:
                yield lines.MALFORMED


def _active_branch(nodes: Json, current: Any) -> dict[str, None]:
    """Its nodes' names, the last first. Where the file does not say which it is, the one that ends latest."""
    if current not in nodes:
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [name for name in reversed(nodes) if name not in parents]
        current = max(leaves, key=lambda name: _time(nodes[name].get("message")) or "", default=None)
    branch: dict[str, None] = {}
    while current in nodes and current not in branch:
        branch[current] = None
        current = nodes[current].get("parent")
    return branch


def _message(chat: AssistantChat, message: Json, name: str, time: str | None) -> Iterator[Item]:
    role, metadata, content = message["author"]["role"], message.get("metadata") or {}, message.get("content") or {}
    is_shown = role in ("user", "assistant") and message.get("recipient") in (None, "all")
    is_words = content.get("content_type") in (None, "text", "multimodal_text")
    if not is_shown or not is_words or any(map(metadata.get, _HIDDEN)):
        yield Skipped("hidden context or tool use")
        return
    parts = content.get("parts") or []
    text = "\n".join(filter(None, map(_words, [parts] if isinstance(parts, str) else parts)))
    if not text.strip():
        yield Skipped("no text")
    elif role == "assistant":
        yield from chat.answer(chat.turn(name, time), _CITATION.sub("", text))
    elif any(map(metadata.get, _NOT_TYPED)):
        yield from chat.prompt(chat.turn(name, time), "", [text])
    else:
        yield from chat.prompt(chat.turn(name, time), text, [])


def _words(part: Any) -> str:
    if isinstance(part, dict) and part.get("content_type") == "audio_transcription":
        part = part.get("text")
    return part if isinstance(part, str) else ""


def _time(record: Any) -> str | None:
    written = record.get("create_time") if isinstance(record, dict) else None
    return times.from_epoch(written) or times.from_iso(written)

"""Facebook Messenger and Instagram threads, and Messenger's separate download of encrypted chats."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times
from digital_twin.importers.entries import CHAT, BadFile, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.lines import MALFORMED

_ABOUT = ("participants", "title", "threadName", "thread_path", "is_still_participant")
_NOT_SPOKEN = ("call", "subscribe", "unsubscribe", "placeholder", "plan", "payment", "admin")
_NOTICE = re.compile(chat.any_phrase("messenger_notice") + r"\.?\s*", re.IGNORECASE)
_EDITED = re.compile(rf" \({chat.any_phrase('messenger_edited')}\)$")
_YOU = tuple(chat.phrases("messenger_you"))
_ASSISTANT = "Meta AI"
_OTHER_PARTS = (
    "ads_information",
    "apps_and_websites_off_of_facebook",
    "apps_and_websites_off_of_instagram",
    "connections",
    "logged_information",
    "personal_information",
    "preferences",
    "security_and_login_information",
    "start_here.html",
)


class _Message(NamedTuple):
    stamp: float
    sender: str
    text: str
    skipped: Skipped | None = None
    shared_by: str = ""
    shared: str = ""


def recognises(file: File) -> bool:
    if not chat.opens_with(file, "{"):
        return _is_html(file)
    return chat.has_keys(file.head, "messages", "sender_name", "timestamp_ms") or (
        chat.has_keys(file.head, "messages", "senderName|sender_name", "threadName|participants", "timestamp")
    )


def companions(file: File) -> Iterator[str]:
    thread, _, messages, activity, *_ = chat.folders(file)
    if not file.stem.startswith("message_"):
        yield from chat.named_files(file, "uri")
    elif messages == "messages":
        yield "../../"
        if re.fullmatch(r"your_\w*activity\w*", activity):
            yield from ("../../../", *(f"../../../../{name}" for name in _OTHER_PARTS))
    elif re.search(r"_\d{6,}$", thread):
        yield "./"
    else:
        yield from ("/".join(uri.split("/")[-2:]) for uri in chat.named_files(file, "uri"))


def read(file: File, options: Options) -> Iterator[Item]:
    if _is_html(file):
        raise BadFile("This Messenger or Instagram export is HTML. Download it again with the format JSON.")
    about: Json = {}
    messages: list[_Message] = []
    try:
        for path, value in json_stream.values(file, "messages.*", *_ABOUT):
            if path[0] != "messages":
                about[str(path[0])] = value
            elif message := _message(value):
                messages.append(message)
            else:
                yield MALFORMED
    except BadFile:
        # The thread's id comes last. Without it, a later and whole export would not be known for the same thread.
        about.setdefault("thread_path", chat.folders(file)[0] if chat.folders(file)[2] == "messages" else "")
        yield from _thread(about, messages)
        raise
    yield from _thread(about, messages)


def _thread(about: Json, messages: list[_Message]) -> Iterator[Item]:
    listed = about["participants"] if isinstance(about.get("participants"), list) else []
    people = [chat.string(each.get("name") if isinstance(each, dict) else each) for each in listed]
    title = chat.string(about.get("title")) or re.sub(r"_\d+$", "", chat.string(about.get("threadName")))
    texts = [*people, title, *(message.text for message in messages)]
    is_garbled = "threadName" not in about or all(text.isascii() or _repaired(text) != text for text in texts)
    decode = _repaired if is_garbled else str
    people, title = [name for name in map(decode, people) if name and name != _ASSISTANT], decode(title)
    # A thread's folder follows its title and moves to the archive. Only the number at its end stays.
    key = re.sub(r".*/|.*_(?=\d+$)", "", chat.string(about.get("thread_path")))
    if "threadName" in about:
        key = "|".join([*sorted(people), title if len(people) > 2 else ""])
    elif messages and messages[0].stamp >= messages[-1].stamp:
        messages.reverse()
    messages.sort(key=lambda message: message.stamp)
    for message in _without_repeats([each._replace(text=decode(each.text).strip()) for each in messages]):
        sender = decode(message.sender) or chat.UNKNOWN
        is_unknown = not message.sender or sender == _ASSISTANT or people.count(sender) > 1
        to = tuple(name for name in people if name != sender) if len(people) == 2 else None
        entry = Entry(CHAT, sender, message.text, times.from_epoch(message.stamp), False if is_unknown else None)
        entry = entry._replace(conversation=key, title=title or None, recipients=to)
        yield from _items(entry, message._replace(shared=decode(message.shared), shared_by=decode(message.shared_by)))
    if len(people) == 2 and people.count(title) == 1:
        yield OwnerHint(people[people[0] == title])
    elif len(people) > 1 and about.get("is_still_participant") is not False:
        yield OwnerHint(people[0], or_else=tuple(people[1:]))


def _message(record: object) -> _Message | None:
    fields = chat.mapping(record)
    stamp, text = fields.get("timestamp_ms") or fields.get("timestamp"), fields.get("content") or fields.get("text")
    if not times.from_epoch(stamp) or not isinstance(text or "", str):
        return None
    sender = chat.string(fields.get("sender_name") or fields.get("senderName"))
    message = _Message(float(str(stamp)), sender, text or "")
    if fields.get("is_unsent") or fields.get("isUnsent"):
        return message._replace(skipped=chat.DELETED)
    if "call_duration" in fields or fields.get("users") or chat.string(fields.get("type")).lower() in _NOT_SPOKEN:
        return message._replace(skipped=chat.NOTICE)
    if fields.get("is_forwarded") or fields.get("isForwarded"):
        return message._replace(text="", shared_by=chat.FORWARDED, shared=message.text)
    share = chat.mapping(fields.get("share"))
    author, shared = chat.string(share.get("original_content_owner")), chat.string(share.get("share_text"))
    return message._replace(shared_by=author or chat.SHARED, shared=shared)


def _without_repeats(messages: list[_Message]) -> list[_Message]:
    """Instagram can list a message both as it was sent and as it was edited."""
    for index, message in enumerate(messages):
        text, edited = _EDITED.subn("", message.text)
        messages[index] = message._replace(text=text)
        neighbours = [index - 1, index + 1] if edited else [index - 1]
        for other in neighbours:
            twin = messages[other] if 0 <= other < len(messages) else None
            if not text or twin is None or twin.sender != message.sender or message.skipped:
                continue
            alike = (twin.stamp == message.stamp, twin.text == text)
            if any(alike) if edited else all(alike):
                messages[other] = twin._replace(skipped=chat.EDITED)
    return messages


def _items(entry: Entry, message: _Message) -> Iterator[Item]:
    shared = message.shared.strip()
    if message.skipped:
        yield message.skipped
        return
    if shared:
        yield chat.borrowed(entry, message.shared_by, shared)
    is_notice = _is_notice(entry.text, entry.speaker, entry.recipients or ())
    if is_notice and not shared:
        yield chat.NOTICE
    elif not is_notice and not (shared and entry.text in ("", shared)):
        yield from chat.without_quotes(entry)


def _is_notice(text: str, sender: str, recipients: tuple[str, ...]) -> bool:
    """A notice names whoever it is filed under, which is how it differs from news of somebody else."""
    if len(text) > 400:
        return False
    subjects = [name for name in (sender, sender.partition(" ")[0], *_YOU) if text.startswith(name + " ")]
    readings = [text, *("{sender}" + text[len(name) :] for name in subjects)]
    objects = [name for each in recipients for name in (each, each.partition(" ")[0]) if name in text]
    readings += [reading.replace(f" {name}", " {recipient}") for reading in readings for name in objects]
    return any(map(_NOTICE.fullmatch, readings))


def _repaired(text: str) -> str:
    """The classic export writes each byte of UTF-8 as a character."""
    try:
        return text.encode("latin-1").decode("utf-8")
    except UnicodeError:
        return text


def _is_html(file: File) -> bool:
    is_named = re.fullmatch(r"message_\d+\.html", file.basename)
    return bool(is_named and (chat.folders(file)[2] == "messages" or re.search(r"_a6-g|_3-95|uiBoxWhite", file.head)))

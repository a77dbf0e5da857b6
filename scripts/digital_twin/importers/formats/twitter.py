"""An X or Twitter archive: scripts that each assign JSON, under a name that says what it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timezone
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any, NamedTuple

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times
from digital_twin.importers.entries import CHAT, OWNER, POST, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File

_PREFIX = re.compile(r"\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+)\s*=")
_POSTS = ("tweets", "tweet", "community_tweet")
_MEDIA = (*_POSTS, "deleted_tweets", "direct_messages", "direct_messages_group", "profile", "moments")
_RETWEET = re.compile(r"(?<![\w#@])(?<![Pp]lease )(?<![Pp]l[sz] )[RM]T:? @(\w+)(?::|\s|$)|[“\"]@(\w+): ")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&"}
_SAME_POST_SECONDS = 120


class _Note(NamedTuple):
    """The whole of a long post, which tweets.js has only the start of."""

    id: str
    time: str
    text: str


def recognises(file: File) -> bool:
    return bool(_PREFIX.match(file.head))


def companions(file: File) -> Iterator[str]:
    yield from (f"{name}_media/" for name in _MEDIA)
    if file.near("manifest.js") or file.near("account.js"):
        yield from ("manifest.js", "README.txt")
    if chat.folders(file)[:3] == ["tweets", "js", "data"]:  # as archives were laid out until 2018
        yield from (
            f"../../../{name}" for name in ("data/js/", "js/", "lib/", "index.html", "tweets.csv", "README.txt")
        )
    if chat.folders(file)[0] == "data" and (file.near("manifest.js") or file.near("../Your archive.html")):
        yield from ("./", "../assets/", "../Your archive.html")


def read(file: File, options: Options) -> Iterator[Item]:
    prefix = _PREFIX.match(file.head)
    holds = prefix and (prefix[1] or prefix[2])
    owner = chat.beside(file, "account.js", _owner) or Entry(POST, OWNER, "", own=True, conversation="posts")
    if holds in _POSTS:
        notes = chat.beside(file, "note-tweet.js", _notes) or {}
        for tweet in chat.in_true_order(_records(file, "tweet"), lambda each: each.get("created_at"), _id):
            yield from chat.guarded(_post, tweet, owner, notes)
    elif holds == "note_tweet":
        yield from _notes_without_posts(file, owner)
    elif holds in ("direct_messages", "direct_messages_group", "direct_message", "direct_message_group"):
        yield from _direct_messages(file, owner)
    elif holds != "account":
        yield Skipped("file: likes, deleted posts or account records")


def _records(file: File, wrapper: str) -> Iterator[Json]:
    for _, item in json_stream.values(file, "*", after="="):
        yield chat.mapping(chat.mapping(item).get(wrapper, item))


def _owner(file: File) -> Entry:
    account = next(_records(file, "account"), {})
    name, handle = chat.string(account.get("accountDisplayName")), chat.string(account.get("username"))
    address = chat.identifier(account.get("accountId")) or None
    return Entry(POST, name or handle or OWNER, "", own=True, conversation="posts", address=address, aliases=(handle,))


def _post(tweet: Json, owner: Entry, notes: dict[str, list[_Note]]) -> Iterator[Item]:
    edits = chat.mapping(tweet.get("edit_info"))
    first = chat.mapping(edits.get("initial") or chat.mapping(edits.get("edit")).get("editControlInitial"))
    if _id(tweet) in (first.get("editTweetIds") or [])[:-1]:
        yield chat.EDITED
        return
    note, answered = _note_for(tweet, notes), chat.string(tweet.get("in_reply_to_screen_name"))
    entities = chat.mapping(tweet.get("entities"))
    text = note.text if note else _plain(_written(tweet), entities.get("urls"), entities.get("media"))
    to = (f"@{answered}",) if answered and answered not in owner.aliases else ()
    entry = owner._replace(text=text, time=_time(tweet.get("created_at")), uid=_id(tweet) or None, recipients=to)
    retweet = _RETWEET.search(text)
    said = text[: retweet.start()].strip() if retweet else text
    if "retweeted_status" in tweet and not retweet:
        yield chat.borrowed(entry, chat.FORWARDED, text)
    elif said or not retweet:
        yield entry._replace(text=said) if said else chat.NO_TEXT
    if retweet and (theirs := text[retweet.end() :].strip()):
        yield chat.borrowed(entry, f"@{retweet[1] or retweet[2]}", theirs)


def _notes(file: File) -> dict[str, list[_Note]]:
    notes: dict[str, list[_Note]] = {}
    for record in _records(file, "noteTweet"):
        core, time = chat.mapping(record.get("core")), _time(record.get("createdAt"))
        if time and (text := chat.string(core.get("text"))):
            note = _Note(chat.identifier(record.get("noteTweetId")), time, _plain(text, core.get("urls")))
            notes.setdefault(_opening(text), []).append(note)
    return notes


def _note_for(tweet: Json, notes: dict[str, list[_Note]]) -> _Note | None:
    """Their ids differ, so they are matched by their opening words and their time."""
    alike = notes.get(_opening(chat.string(tweet.get("full_text") or tweet.get("text")))) if notes else None
    if not alike or not (time := _time(tweet.get("created_at"))):
        return None
    posted = datetime.fromisoformat(time)
    gap, note = min((abs(datetime.fromisoformat(note.time) - posted), note) for note in alike)
    return note if gap.total_seconds() <= _SAME_POST_SECONDS else None


def _notes_without_posts(file: File, owner: Entry) -> Iterator[Item]:
    notes, posted = _notes(file), set()
    for name in ("tweets", "tweet", "community-tweet", "deleted-tweets"):
        for part in count():
            if not (posts := file.near(f"{name}-part{part}.js" if part else f"{name}.js")):
                break
            posted.update({_note_for(tweet, notes) for tweet in _records(posts, "tweet")})
    for note in (note for alike in notes.values() for note in alike if note not in posted):
        yield owner._replace(text=note.text, time=note.time, uid=note.id or None)


def _direct_messages(file: File, owner: Entry) -> Iterator[Item]:
    for conversation in _records(file, "dmConversation"):
        key = chat.identifier(conversation.get("conversationId"))
        events = [chat.mapping(each.get("messageCreate")) for each in chat.objects(conversation.get("messages"))]
        events.reverse()  # They come newest first.
        for message in sorted(events, key=lambda each: chat.string(each.get("createdAt"))):
            yield from chat.guarded(_direct_message, message, owner, key) if message else [chat.NOTICE]
        if not owner.address and "-" in key:
            yield OwnerHint(key.partition("-")[0], or_else=(key.partition("-")[2],))


def _direct_message(message: Json, owner: Entry, conversation: str) -> Iterator[Item]:
    sender, recipient = str(message["senderId"]), chat.identifier(message.get("recipientId"))
    recipient_name = owner.speaker if recipient == owner.address else recipient
    other = Entry(CHAT, sender, "", own=False if owner.address else None, address=sender)
    entry = (owner if sender == owner.address else other)._replace(
        kind=CHAT,
        text=_plain(message.get("text") or "", message.get("urls")),
        time=_time(message.get("createdAt")),
        conversation=conversation,
        uid=chat.identifier(message.get("id")) or None,
        recipients=(recipient_name,) if recipient else None,
    )
    return chat.without_quotes(entry)


def _id(tweet: Json) -> str:
    return chat.identifier(tweet.get("id_str") or tweet.get("id"))


def _written(tweet: Json) -> Any:
    return tweet.get("full_text") or tweet["text" if "text" in tweet else "full_text"]


def _plain(text: str, links: object, media: object = None) -> str:
    for entity, character in _ENTITIES.items():
        text = text.replace(entity, character)
    targets = {chat.string(each.get("url")): "" for each in chat.objects(media)}
    for link in chat.objects(links):
        if target := chat.string(link.get("expanded_url") or link.get("expandedUrl") or link.get("expanded")):
            targets[chat.string(link.get("url") or link.get("shortUrl"))] = target
    return re.sub(r"https?://t\.co/[A-Za-z0-9]+", lambda match: targets.get(match[0], match[0]), text).strip()


def _opening(text: str) -> str:
    return re.sub(r"@\w+|https?://\S+|&\w+;|\W", "", text[:600])[:24]


def _time(value: object) -> str | None:
    try:
        moment = (
            datetime.fromisoformat(iso) if (iso := times.from_iso(value)) else parsedate_to_datetime(_mailed(value))
        )
        return times.iso(moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc))
    except (TypeError, ValueError, OverflowError):
        return None


def _mailed(value: object) -> str:
    """From "Wed Oct 10 20:19:24 +0000 2018". `strptime` would read its names in the user's language."""
    _, month, day, clock, zone, year = chat.string(value).split()
    return f"{day} {month} {year} {clock} {zone}"

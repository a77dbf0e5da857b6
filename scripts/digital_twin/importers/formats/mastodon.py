"""A Mastodon archive's outbox.json, and ActivityStreams at large."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.foreign_json import Json
from digital_twin.importers import chat, json_stream, times
from digital_twin.importers.entries import CHAT, POST, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.html_text import html_to_text

_CONTEXT = re.compile(r"www\.w3\.org\\?/ns\\?/activitystreams")
_LISTS = ("orderedItems.*", "items.*", "first.orderedItems.*")
_POSTS = {"Note", "Question", "Article", "Page"}
_ACTORS = {"Person", "Service", "Application", "Group", "Organization"}
_OPEN_AUDIENCE = re.compile(r"(?:^|[#:])Public$|/followers/?$")
_PROFILE = re.compile(r"https?://([^/]+)/(?:users/|@)([^/]+)/?")
_NOT_A_POST = Skipped("boost, like or other activity without words")


def recognises(file: File) -> bool:
    return chat.opens_with(file, "{") and chat.has_keys(file.head, "@context") and bool(_CONTEXT.search(file.head))


def companions(file: File) -> tuple[str, ...]:
    return ("media_attachments/",)


def read(file: File, options: Options) -> Iterator[Item]:
    owner = chat.mapping(chat.beside(file, "actor.json", File.read_json))
    actors: set[str] = set()
    listed = False
    for _, activity in json_stream.values(file, *_LISTS):
        listed = True
        actors.add(_id(chat.mapping(activity).get("actor")))
        yield from chat.guarded(_items, activity, owner) if not isinstance(activity, str) else [_NOT_A_POST]
    if not listed:
        document = chat.mapping(file.read_json())
        if not _types(document) & _ACTORS:
            yield from chat.guarded(_items, document, owner)
    elif len(actors := actors - {""}) == 1 and ("outbox" in file.stem.lower() or 'outbox.json"' in file.head):
        yield OwnerHint(actors.pop())


def _items(activity: Json, owner: Json) -> Iterator[Item]:
    is_boost = "Announce" in _types(activity)
    post = activity.get("object") if is_boost or "Create" in _types(activity) else activity
    if not isinstance(post, dict) or not (_types(post) & _POSTS or (post is not activity and "content" in post)):
        yield _NOT_A_POST
        return
    markup = post.get("content") or next(iter(chat.mapping(post.get("contentMap")).values()), "")
    if not isinstance(markup, str):
        raise TypeError("not text")
    if not (text := html_to_text(markup).strip()):
        yield chat.NO_TEXT
        return
    actor = activity.get("actor")
    author = post.get("attributedTo") or (None if is_boost else actor)
    address = _id(author)
    name, *aliases = _names(owner if address and address == _id(owner) else author) or [chat.UNKNOWN]
    own = address == _id(owner) if _id(owner) else None
    if is_boost or name == chat.UNKNOWN or (_id(actor) and _id(actor) != address):
        own = False
    audience = [_id(each) for source in (activity, post) for key in ("to", "cc") for each in _list(source.get(key))]
    is_addressed = any(key in source for source in (activity, post) for key in ("to", "cc"))
    is_direct = is_addressed and not any(
        _OPEN_AUDIENCE.search(each) or each == owner.get("followers") for each in audience
    )
    people = sorted({each for each in audience if each and not _OPEN_AUDIENCE.search(each)} - {owner.get("followers")})
    yield Entry(
        kind=CHAT if is_direct else POST,
        speaker=name,
        text=text,
        time=times.from_iso(
            activity.get("published") if is_boost else post.get("published") or activity.get("published")
        ),
        own=own,
        conversation=" ".join(["direct", *sorted({address, *people})])
        if is_direct
        else f"posts {_id(actor) or address}",
        uid=_uid(activity if is_boost else post),
        address=address or None,
        aliases=tuple(aliases),
        recipients=tuple(_names(each)[0] for each in people),
        heading=chat.string(post.get("summary")) or chat.string(post.get("name")) or None,
        private=is_direct,
    )


def _names(actor: object) -> list[str]:
    fields, address = chat.mapping(next(iter(_list(actor)), None)), _id(actor)
    profile = _PROFILE.fullmatch(address)
    handles = [f"@{profile[2]}@{profile[1]}", profile[2]] if profile else []
    given = [chat.string(fields.get(key)) for key in ("name", "preferredUsername", "url")]
    return [name for name in dict.fromkeys([given[0], *handles, *given[1:], address]) if name]


def _uid(thing: Json) -> str | None:
    return chat.string(thing.get("id")) if "://" in chat.string(thing.get("id")) else None


def _id(value: object) -> str:
    """A reference is a URL, an object that has one, or a list of these."""
    first = next(iter(_list(value)), None)
    return chat.string(first.get("id") if isinstance(first, dict) else first)


def _types(thing: Json) -> set[str]:
    return set(map(chat.string, _list(thing.get("type"))))


def _list(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]

"""Find what was written, for the owner and for the agent."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from datetime import date
from typing import TYPE_CHECKING, TypedDict, TypeVar

from digital_twin.context import for_prompt
from digital_twin.errors import TwinError
from digital_twin.knowledge import knowledge_base
from digital_twin.recall import index, search
from digital_twin.recall.excerpts import excerpt
from digital_twin.recall.filters import OBSERVATION, Filters
from digital_twin.sessions import messages, sources
from digital_twin.sessions.caller import Caller
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind
from digital_twin.text import clip, size, suggestion, take_within

if TYPE_CHECKING:
    from digital_twin.sessions.messages import StoredMessage

_Message = TypeVar("_Message", bound="StoredMessage")

_GROUPS = {"message": (*MessageKind.TURNS, *MessageKind.LIVE), "document": MessageKind.DOCUMENTS}
KINDS = (
    *_GROUPS,
    OBSERVATION,
    MessageKind.EVENT,
    MessageKind.HEALTH,
    *MessageKind.TURNS,
    *MessageKind.DOCUMENTS,
    *MessageKind.LIVE,
)

MOST_HITS = 1000
_NEIGHBOURS = 5
_NAME_CHARS = 80
_MOST_OTHER_WORDS = 30
_AGENT_REPLY_CHARS = 6000
_AGENT_WIDTHS = (2400, 1200, 600, 400, 280, 180, 100)  # Text is cut shorter until every hit has a place.
_ONLY_KNOWLEDGE = (
    "Only the knowledge base and published work are searched here. twin_draft has one person's correspondence."
)


class AgentRecall(TypedDict, total=False):
    """It has `hits`, or else `messages` and `observations`."""

    pages: dict[str, list[str]]
    hits: list[search.Hit] | list[knowledge_base.KnowledgeHit]
    published: list[search.Hit]  # in another project, beside the knowledge base's hits
    messages: list[StoredMessage]
    observations: list[StoredMessage]
    note: str
    withheld: str
    left_out: int  # how many did not fit


def filters(
    speaker: str | None = None,
    since: str | None = None,
    until: str | None = None,
    source: str | None = None,
    kind: str | None = None,
    *,
    audience: Audience = PUBLIC,
) -> Filters:
    since, until = _day("since", since), _day("until", until)
    if since and until and since > until:
        raise TwinError("since is after until. Swap them.")
    if kind and kind not in KINDS:
        hint = suggestion(kind, KINDS) or f" The kinds are {', '.join(KINDS)}."
        raise TwinError(f"There is no kind {kind[:60]!r}.{hint}")
    return Filters(speaker, since, until, source, _GROUPS.get(kind, (kind,)) if kind else None, audience=audience)


def catch_up(home: Home, progress: Callable[[int], None] | None = None) -> None:
    """Bring the knowledge base and the index up to date."""
    knowledge_base.sync(home)
    index.catch_up(home, progress)


def recall(home: Home, query: str, k: int, wanted: Filters, also: str = "") -> list[search.Hit]:
    if not 1 <= k <= MOST_HITS:
        raise TwinError(f"k must be from 1 to {MOST_HITS}.")
    with connect(home) as db:
        return search.search(db, query, k, wanted, also=also)


def mail_subjects(home: Home, hits: Sequence[search.Hit]) -> list[str | None]:
    """Return each hit's subject line if it is a mail, which may have been found by that alone."""
    with connect(home) as db:
        return [messages.heading_of(db, hit["id"]) if hit["kind"] == MessageKind.MAIL else None for hit in hits]


def expand(home: Home, message_id: int, audience: Audience) -> search.Surroundings:
    with connect(home) as db, reading(db):
        found = search.around(db, message_id, _NEIGHBOURS, audience)
    if found is None:
        raise TwinError(f"There is no message {message_id}, or it is private. An observation's id is not a message's.")
    return found


def recall_for_agent(
    caller: Caller,
    query: str = "",
    k: int = 8,
    speaker: str | None = None,
    since: str | None = None,
    until: str | None = None,
    source: str | None = None,
    kind: str | None = None,
    around: int | None = None,
    also: Sequence[str] = (),
) -> AgentRecall:
    """Search, or with `around` show a message in its conversation, in a reply of bounded size."""
    if len(also) > _MOST_OTHER_WORDS:
        raise TwinError(f"Give at most {_MOST_OTHER_WORDS} other words as `also`.")
    other_words = " ".join(also)
    audience = caller.audience if kind or around is not None else caller.audience.without_simulated()
    wanted = filters(speaker, since, until, source, kind, audience=audience)
    if kind == MessageKind.KNOWLEDGE and audience.reads_notes:
        if around is not None or speaker:
            raise TwinError("The knowledge base has no speakers or conversations. Leave out `speaker` and `around`.")
        return {"hits": take_within(_AGENT_REPLY_CHARS, knowledge_base.search(caller.home, query, k))}
    withheld: AgentRecall = {"withheld": audience.withheld_note} if audience.withheld_note else {}
    room = _AGENT_REPLY_CHARS - 50 - size(withheld)
    if audience.working_only:
        if around is None and not speaker and kind in (None, "document"):
            return {**_knowledge_and_published(caller.home, query, k, wanted, other_words, room), **withheld}
        with connect(caller.home) as db:
            if not sources.published(db):
                raise TwinError(f"{_ONLY_KNOWLEDGE} {audience.withheld_note}")
    knowledge_base.sync(caller.home)
    if around is not None:
        return _expansion_for_agent(expand(caller.home, around, audience), around, query)
    hits = recall(caller.home, query, k, wanted, other_words)
    is_narrowed = speaker or since or until or source or kind not in (None, OBSERVATION)
    pages = {} if is_narrowed else _pages(caller, query, other_words)
    shown = _fitted(hits, f"{query} {other_words}", room - size(pages))
    return {**pages, "hits": shown, **_left_out(len(hits) - len(shown)), **withheld}


def _knowledge_and_published(home: Home, query: str, k: int, wanted: Filters, also: str, room: int) -> AgentRecall:
    passages = knowledge_base.search(home, query, k)
    with connect(home) as db:
        has_published = bool(sources.published(db))
    written = wanted._replace(kinds=wanted.kinds or (*MessageKind.TURNS, *MessageKind.DOCUMENTS))
    found = _fitted(recall(home, query, k, written, also), f"{query} {also}", room // 2) if has_published else []
    reply: AgentRecall = {"hits": take_within(room - size(found), passages)}
    if found:
        reply["published"] = found
    elif not passages and not wanted.kinds:
        reply["note"] = _ONLY_KNOWLEDGE
    return reply


def _pages(caller: Caller, query: str, other_words: str) -> AgentRecall:
    with connect(caller.home) as db:
        gathering = for_prompt.Gathering(caller.home, db, caller.audience, budget=_AGENT_REPLY_CHARS // 3)
        found = gathering.pages(query, other_words)
    return {"pages": found} if found else {}


def _expansion_for_agent(found: search.Surroundings, message_id: int, query: str) -> AgentRecall:
    observations = _fitted(found["observations"], "", _AGENT_REPLY_CHARS // 4)
    order = [each["id"] for each in found["messages"]]
    centre, *rest = sorted(found["messages"], key=lambda each: abs(order.index(each["id"]) - order.index(message_id)))
    room = _AGENT_REPLY_CHARS - 80 - size(observations)
    shown = _fitted([centre], query, room // 2 if rest else room)
    shown += _fitted(rest, query, room - size(shown))
    return {
        "messages": sorted(shown, key=lambda each: order.index(each["id"])),
        "observations": observations,
        **_left_out(len(order) + len(found["observations"]) - len(shown) - len(observations)),
    }


def _fitted(hits: list[_Message], query: str, budget: int) -> list[_Message]:
    shown = hits
    for width in _AGENT_WIDTHS:
        shown = [_shortened(hit, query, width) for hit in shown]
        if size(shown) <= budget:
            break
    return take_within(budget, shown)


def _shortened(hit: _Message, query: str, width: int) -> _Message:
    short = copy(hit)
    short["speaker"] = clip(hit["speaker"], _NAME_CHARS)
    short["session"] = clip(hit["session"], _NAME_CHARS)
    if hit["external_id"]:
        short["external_id"] = clip(hit["external_id"], _NAME_CHARS)
    short["text"] = excerpt(hit["text"], query, width)
    return short


def _left_out(count: int) -> AgentRecall:
    return {"left_out": count} if count else {}


def _day(name: str, text: str | None) -> str | None:
    try:
        return date.fromisoformat(text).isoformat() if text else None
    except ValueError:
        raise TwinError(f"{name} must be a day, written YYYY-MM-DD; {str(text)[:40]!r} is not.") from None

"""Search for the owner's page: each hit says where it is from, and what in it matched."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from digital_twin.context import search
from digital_twin.knowledge import knowledge_base
from digital_twin.recall import excerpts
from digital_twin.recall.filters import OBSERVATION, Filters
from digital_twin.sessions import browsing, session_table
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home

if TYPE_CHECKING:
    from digital_twin.recall.search import Hit

    class PlacedHit(Hit):
        pieces: list[str]  # an excerpt, as `split_at_matches` cuts it
        conversation: browsing.Whereabouts | None


_EXCERPT_CHARS = 420


class Hits(TypedDict):
    hits: list[PlacedHit]
    more: bool
    most: int  # that can be asked for


def find(home: Home, query: str, count: int, wanted: Filters) -> Hits:
    """Return the best `count` hits, and whether there are more."""
    most = search.MOST_HITS - 1
    count = min(count, most)
    knowledge_base.sync(home)
    found = search.recall(home, query, count + 1, wanted)
    placed: list[PlacedHit] = []
    with connect(home) as db, reading(db):
        for hit in found[:count]:
            session_id = None if hit["kind"] == OBSERVATION else session_table.id_of(db, hit["session"])
            pieces = excerpts.split_at_matches(excerpts.excerpt(hit["text"], query, _EXCERPT_CHARS), query)
            conversation = None if session_id is None else browsing.whereabouts(db, session_id)
            placed.append({**hit, "pieces": pieces, "conversation": conversation})
    return {"hits": placed, "more": len(found) > count, "most": most}

"""The page's routes for search, sessions, sources, tasks, the audit trail and the preview of forgetting."""

from __future__ import annotations

from collections.abc import Callable

from digital_twin.context import search
from digital_twin.foreign_json import Json
from digital_twin.forgetting import erase
from digital_twin.interfaces.web.fields import flag, number, optional_text, text
from digital_twin.review import hits, pages, sources_and_people
from digital_twin.sessions.browsing import Wanted
from digital_twin.sessions.caller import Caller
from digital_twin.store.audience import OWNER
from digital_twin.store.home import Home
from digital_twin.tasks import goals


def _search(home: Home, given: Json) -> hits.Hits:
    chosen = {name: optional_text(given, name) for name in ("speaker", "since", "until", "kind")}
    wanted = search.filters(**chosen, audience=OWNER)
    return hits.find(home, text(given, "query", ""), number(given, "count", pages.PAGE), wanted)


def _sessions(home: Home, given: Json) -> pages.SessionsPage:
    wanted = Wanted(text(given, "words", ""), text(given, "app", ""), number(given, "source", 0))
    return pages.sessions(home, number(given, "offset", 0), wanted)


def _session(home: Home, given: Json) -> pages.MessagesPage:
    return pages.session(home, text(given, "name"), number(given, "offset", 0), number(given, "at", 0))


def _set_voice(home: Home, given: Json) -> dict[str, object]:
    source_id = None if given.get("id") is None else number(given, "id")
    period = search.filters(since=optional_text(given, "since"), until=optional_text(given, "until"))
    sources_and_people.set_voice(home, source_id, period.since, period.until, on=flag(given, "on"), exactly=True)
    return {}


def _preview(home: Home, given: Json) -> erase.ItemisedPreview:
    return erase.itemised_preview(home, text(given, "kind"), text(given, "value"), number(given, "offset", 0))


ROUTES: dict[tuple[str, str], Callable[[Home, Json], object]] = {
    ("POST", "/page/search"): _search,
    ("GET", "/page/sessions"): _sessions,
    ("GET", "/page/session"): _session,
    ("GET", "/page/sources"): lambda home, given: sources_and_people.list_sources(home),
    ("POST", "/page/source-voice"): _set_voice,
    ("GET", "/page/tasks"): lambda home, given: goals.board(home),
    ("POST", "/page/finish-task"): lambda home, given: goals.finish(Caller.owner(home), number(given, "id")),
    ("POST", "/page/reopen-task"): lambda home, given: goals.reopen(home, number(given, "id")),
    ("GET", "/page/audit"): lambda home, given: pages.named_audit_trail(home, number(given, "offset", 0)),
    ("POST", "/page/forget-preview"): _preview,
}

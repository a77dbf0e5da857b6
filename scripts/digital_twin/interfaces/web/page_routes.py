"""What the page asks of the server. Each route checks the types of its arguments and calls an operation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.interfaces import views
from digital_twin.operations import approvals, browsing, calibration, merging, origins, review, search, tasks, voice
from digital_twin.operations.forgetting import erasing
from digital_twin.store.home import Home

Json = dict[str, Any]
_MOST_DIGITS = 18  # what fits in one of SQLite's integers
_HITS, _PAIRS = 40, 10


def _text(given: Json, name: str, default: str | None = None) -> str:
    value = given.get(name, default)
    if not isinstance(value, str):
        raise TwinError(f"`{name}` must be text.")
    return value


def _number(given: Json, name: str, default: int | None = None) -> int:
    digits = str(given.get(name, default))
    if not (digits.isascii() and digits.isdecimal() and len(digits) <= _MOST_DIGITS):
        raise TwinError(f"`{name}` must be a whole number.")
    return int(digits)


def _flag(given: Json, name: str) -> bool:
    value = given.get(name)
    if not isinstance(value, bool):
        raise TwinError(f"`{name}` must be true or false.")
    return value


def _overview(home: Home, given: Json) -> Json:
    waiting = len(approvals.waiting(home))
    return {**browsing.overview(home), "fidelity": calibration.fidelity(home), "approvals": waiting}


def _observations(home: Home, given: Json) -> Json:
    part, view = _text(given, "part", ""), _text(given, "view", "current")
    return browsing.observations(home, part, view, _number(given, "offset", 0))


def _review(home: Home, given: Json) -> Json:
    review.act(home, _number(given, "id"), _text(given, "action"), _text(given, "text", ""))
    return {}


def _merge(home: Home, given: Json) -> Json:
    merging.merge(home, [(_number(given, "keep"), _number(given, "absorb"))], by_owner=True)
    return {}


def _inbox(home: Home, given: Json) -> Json:
    return {**review.inbox(home, private=True), "approvals": browsing.awaiting_approval(home)}


def _decide(home: Home, given: Json) -> Json:
    return {"result": approvals.decide(home, _number(given, "id"), approve=_flag(given, "approve"))}


def _calibration(home: Home, given: Json) -> Json:
    question, figures = calibration.waiting(home), calibration.fidelity(home)
    last = calibration.round_result(home) if figures["rounds"] and not question else None
    return {"question": question, "fidelity": figures, "last_round": last}


def _answer(home: Home, given: Json) -> Json:
    if not calibration.answer(home, _number(given, "trial_id"), _text(given, "answer")):
        raise TwinError("That question is no longer waiting, or has no such option. Reload the page.")
    return {}


def _retest(home: Home, given: Json) -> Json:
    calibration.open_retests(home)
    return {"opened": calibration.waiting(home) is not None}


def _check_voice(home: Home, given: Json) -> Json:
    return voice.check(home, _text(given, "text"), _text(given, "register", "") or None)


def _search(home: Home, given: Json) -> Json:
    chosen = {name: _text(given, name, "") or None for name in ("speaker", "since", "until", "kind")}
    return {"hits": search.recall(home, _text(given, "query", ""), _HITS, search.filters(**chosen, private=True))}


def _set_source_voice(home: Home, given: Json) -> Json:
    origins.set_voice(home, _number(given, "id"), None, None, on=_flag(given, "on"))
    return {}


def _forget(home: Home, given: Json) -> Json:
    report = erasing.forget(home, _text(given, "kind"), _text(given, "value"))
    return {**report, "warning": None if report["complete"] else views.ERASURE_UNFINISHED}


ROUTES: dict[tuple[str, str], Callable[[Home, Json], Any]] = {
    ("GET", "/page/overview"): _overview,
    ("GET", "/page/observations"): _observations,
    ("GET", "/page/observation"): lambda home, given: browsing.observation(home, _number(given, "id")),
    ("GET", "/page/conversation"): lambda home, given: search.expand(home, _number(given, "id"), private=True),
    ("POST", "/page/review"): _review,
    ("GET", "/page/duplicates"): lambda home, given: {"pairs": merging.offered(home, private=True)[:_PAIRS]},
    ("POST", "/page/merge"): _merge,
    ("GET", "/page/inbox"): _inbox,
    ("POST", "/page/decide"): _decide,
    ("GET", "/page/calibration"): _calibration,
    ("POST", "/page/answer"): _answer,
    ("POST", "/page/retest"): _retest,
    ("GET", "/page/habits"): lambda home, given: voice.describe(home),
    ("POST", "/page/voice"): _check_voice,
    ("POST", "/page/search"): _search,
    ("GET", "/page/sessions"): lambda home, given: browsing.sessions(home, _number(given, "offset", 0)),
    ("GET", "/page/session"): lambda home, given: browsing.session(
        home, _text(given, "name"), _number(given, "offset", 0)
    ),
    ("GET", "/page/sources"): lambda home, given: origins.list_sources(home),
    ("POST", "/page/source-voice"): _set_source_voice,
    ("GET", "/page/tasks"): lambda home, given: {"tasks": tasks.listed(home)},
    ("POST", "/page/finish-task"): lambda home, given: tasks.finish(home, _number(given, "id")),
    ("GET", "/page/audit"): lambda home, given: browsing.audit_trail(home, _number(given, "offset", 0)),
    ("POST", "/page/forget-preview"): lambda home, given: erasing.preview(
        home, _text(given, "kind"), _text(given, "value")
    ),
    ("POST", "/page/forget"): _forget,
}

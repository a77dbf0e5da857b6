"""What the page asks of the server. Each route checks the types of its arguments and calls an operation."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypedDict

from digital_twin.calibration import rounds
from digital_twin.context import search
from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.forgetting import erase
from digital_twin.interfaces import views
from digital_twin.interfaces.web import list_routes, portrait_routes
from digital_twin.interfaces.web.fields import flag, number, optional_text, text
from digital_twin.persona import merge
from digital_twin.review import claim_views, pages, verdicts
from digital_twin.store.audience import OWNER
from digital_twin.store.home import Home
from digital_twin.tasks import approvals
from digital_twin.voice import voice_check
from digital_twin.voice.likeness import Likeness

_PAIRS = 10


class _Done(TypedDict):
    """The reply to an act that has nothing to report."""


class _Overview(pages.Overview):
    fidelity: rounds.FidelityReport
    approvals: int


class _Inbox(claim_views.Unseen):
    approvals: list[pages.AwaitingApproval]


class _Decision(TypedDict):
    result: str


class _Calibration(TypedDict):
    question: rounds.WaitingQuestion | None
    fidelity: rounds.FidelityReport
    last_round: rounds.RoundResult | None


class _Retest(TypedDict):
    opened: bool


class _Forgotten(erase.ForgetReport):
    warning: str | None


def _overview(home: Home, given: Json) -> _Overview:
    waiting = len(approvals.list_pending(home))
    return {**pages.overview(home), "fidelity": rounds.fidelity(home), "approvals": waiting}


def _observations(home: Home, given: Json) -> pages.ObservationsPage:
    part, view = text(given, "part", ""), text(given, "view", "current")
    return pages.observations(home, part, view, number(given, "offset", 0), text(given, "words", ""))


def _review(home: Home, given: Json) -> verdicts.Done:
    return verdicts.act(home, number(given, "id"), text(given, "action"), text(given, "text", ""))


def _merge(home: Home, given: Json) -> _Done:
    merge.merge(home, [(number(given, "keep"), number(given, "absorb"))], by_owner=True)
    return {}


def _inbox(home: Home, given: Json) -> _Inbox:
    return {**claim_views.unseen(home), "approvals": pages.awaiting_approval(home)}


def _decide(home: Home, given: Json) -> _Decision:
    return {"result": approvals.decide(home, number(given, "id"), approve=flag(given, "approve"))}


def _calibration(home: Home, given: Json) -> _Calibration:
    question = rounds.waiting(home)
    figures = rounds.fidelity(home)
    last = rounds.round_result(home) if figures["rounds"] and not question else None
    return {"question": question, "fidelity": figures, "last_round": last}


def _answer(home: Home, given: Json) -> _Done:
    chosen = None if flag(given, "skip", False) else text(given, "answer")
    if not rounds.answer(home, number(given, "trial_id"), chosen):
        raise TwinError("That question is no longer waiting, or has no such option. Reload the page.")
    return {}


def _retest(home: Home, given: Json) -> _Retest:
    rounds.open_retests(home)
    return {"opened": rounds.waiting(home) is not None}


def _check_voice(home: Home, given: Json) -> Likeness:
    return voice_check.check(home, text(given, "text"), optional_text(given, "register"))


def _forget(home: Home, given: Json) -> _Forgotten:
    report = erase.forget(home, text(given, "kind"), text(given, "value"))
    return {**report, "warning": None if report["complete"] else views.ERASURE_UNFINISHED}


ROUTES: dict[tuple[str, str], Callable[[Home, Json], object]] = {
    ("GET", "/page/key"): lambda home, given: {},  # It answers only if the key is right.
    **portrait_routes.ROUTES,
    ("GET", "/page/overview"): _overview,
    ("GET", "/page/observations"): _observations,
    ("GET", "/page/observation"): lambda home, given: pages.observation(home, number(given, "id")),
    ("GET", "/page/conversation"): lambda home, given: search.expand(home, number(given, "id"), audience=OWNER),
    ("POST", "/page/review"): _review,
    ("GET", "/page/duplicates"): lambda home, given: {"pairs": merge.offered(home, audience=OWNER)[:_PAIRS]},
    ("POST", "/page/merge"): _merge,
    ("GET", "/page/inbox"): _inbox,
    ("POST", "/page/decide"): _decide,
    ("GET", "/page/calibration"): _calibration,
    ("POST", "/page/answer"): _answer,
    ("POST", "/page/retest"): _retest,
    ("GET", "/page/habits"): lambda home, given: voice_check.describe(home),
    ("POST", "/page/voice"): _check_voice,
    ("POST", "/page/forget"): _forget,
    **list_routes.ROUTES,
}

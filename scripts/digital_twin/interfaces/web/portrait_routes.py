"""The page's routes for what the twin knows, and for teaching it: portrait, today, review, interview and upload."""

from __future__ import annotations

from collections.abc import Callable

from digital_twin.foreign_json import Json
from digital_twin.interfaces.web import own_command, uploads
from digital_twin.interfaces.web.fields import flag, number, numbers, optional_text, text
from digital_twin.live import page_interview
from digital_twin.review import claim_views, verdicts
from digital_twin.sessions.caller import Caller
from digital_twin.store.audience import PUBLIC
from digital_twin.store.home import Home
from digital_twin.today import report

_CONTRADICTIONS = 20


def _dismiss(home: Home, given: Json) -> object:
    dismissed = flag(given, "dismissed")
    return {"items": report.set_dismissed(Caller.owner(home), PUBLIC, [text(given, "id")], dismissed=dismissed)}


def _review_all(home: Home, given: Json) -> object:
    return {"count": verdicts.accept_all(home, numbers(given, "ids"), confirm=flag(given, "confirm"))}


def _explain(home: Home, given: Json) -> page_interview.Filed:
    return page_interview.explain_contradiction(home, number(given, "id"), number(given, "other"), text(given, "text"))


def _answer(home: Home, given: Json) -> page_interview.Filed:
    purpose, private = optional_text(given, "purpose"), flag(given, "private", False)
    return page_interview.answer(home, text(given, "id"), text(given, "text"), purpose, private=private)


def _pass_over(home: Home, given: Json) -> object:
    page_interview.pass_over(home, text(given, "id"), whole_topic=flag(given, "whole_topic", False))
    return {}


ROUTES: dict[tuple[str, str], Callable[[Home, Json], object]] = {
    ("GET", "/page/command"): lambda home, given: {"program": own_command.for_home(home)},
    ("GET", "/page/portrait"): lambda home, given: claim_views.portrait_of(home),
    ("POST", "/page/claims"): lambda home, given: {"claims": claim_views.cited(home, numbers(given, "ids"))},
    ("GET", "/page/subject"): lambda home, given: claim_views.subject(home, text(given, "key")),
    ("GET", "/page/today"): lambda home, given: report.today(home, PUBLIC, most=None),
    ("POST", "/page/dismiss"): _dismiss,
    ("POST", "/page/review-all"): _review_all,
    ("POST", "/page/back-to-inbox"): lambda home, given: verdicts.restore_unseen(home, number(given, "id")),
    ("GET", "/page/contradictions"): lambda home, given: {"pairs": claim_views.contradictions(home, _CONTRADICTIONS)},
    ("POST", "/page/explain"): _explain,
    ("GET", "/page/interview"): lambda home, given: page_interview.upcoming(home),
    ("POST", "/page/interview"): _answer,
    ("POST", "/page/pass-over"): _pass_over,
    ("GET", uploads.PATH): uploads.progress,
    ("POST", uploads.PATH): uploads.receive,
}

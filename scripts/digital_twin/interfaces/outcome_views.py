"""The report that answers a prompt, as text. A session start shows one, so this imports little."""

from __future__ import annotations

from digital_twin.interfaces import views
from digital_twin.interfaces.views import Style
from digital_twin.text import clip, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from digital_twin.calibration.rehearsal import Rating, SealedRehearsal
    from digital_twin.context.brief import Brief
    from digital_twin.forgetting.erase import ForgetReport
    from digital_twin.learning.finalize import FinalizeResult
    from digital_twin.persona.portrait import LineView
    from digital_twin.review.reports import Status
    from digital_twin.sessions.outcome import Report
    from digital_twin.sessions.state import State


def render(report: Report, style: Style = views.PLAIN) -> str:
    name, content = report
    if name in ("question", "round"):
        from digital_twin.interfaces.trial_views import VIEWS

        view: Callable[[Any, Style], list[str]] = VIEWS[name]
    else:
        view = _VIEWS[name]
    return "\n".join(view(content, style))


def _session_status(report: tuple[Status, State], style: Style) -> list[str]:
    status, session = report
    return views.status(status, style, session)


def _end(report: tuple[FinalizeResult, list[LineView]], style: Style) -> list[str]:
    saved, portrait = report
    return views.session_end(saved, style) + views.first_portrait(portrait, style)


def _commands(report: dict[str, str], style: Style) -> list[str]:
    return ["Start a message with one of these:", *views.table(list(report.items()), "  ")]


def _banner(report: tuple[Brief, State], style: Style) -> list[str]:
    brief, session = report
    heading = views.whose(brief["identity"]["name"] if "identity" in brief else None)
    if "readiness" in brief:
        heading += f": readiness {brief['readiness']:.2f}, {counted(brief['observations'], 'observation')}"
    if session.paused == "fork":
        return [heading, "This fork starts off the record. Type #interview to record from there on."]
    if session.paused:
        return [heading, f"This session is {session.describe()}."]
    return [heading, "Recording this conversation. #meta goes off the record; #commands lists the rest."]


def _being_forgotten(report: ForgetReport, style: Style) -> list[str]:
    erased, *rest = views.forgotten({**report, "complete": True}, style)
    return [erased, "Its last traces in the files are being cleared in the background; `twin doctor` checks.", *rest]


def _rehearsal(report: SealedRehearsal, style: Style) -> list[str]:
    rows = [("They wrote", report["situation"]), ("The twin", report["twin"]), ("You, then", report["you"])]
    return [
        *views.table([(who, views.safe(clip(text, 1500))) for who, text in rows if text]),
        "How like you is the twin's reply? Type 1 (not at all) to 5 (I would send it), or #mine and your own version.",
    ]


def _rating(report: Rating, style: Style) -> list[str]:
    return [
        f"Rated {report['rating']} of 5." + (" The next interview will ask about it." if report["rating"] < 3 else "")
    ]


def _plain(text: str, style: Style) -> list[str]:
    return [views.safe(text)]


_VIEWS: dict[str, Callable[[Any, Style], list[str]]] = {
    "session_status": _session_status,
    "commands": _commands,
    "end": _end,
    "banner": _banner,
    "rehearsal": _rehearsal,
    "rating": _rating,
    "plain": _plain,
    "forget_preview": views.forget_preview,
    "being_forgotten": _being_forgotten,
    "forgotten": views.forgotten,
}

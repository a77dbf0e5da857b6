"""Reports as text for people, shared by the command line and the hooks."""

from __future__ import annotations

from digital_twin.text import clip, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

ERASURE_UNFINISHED = (
    "The erasure is not complete: another program has the twin's files open, so traces remain in them. "
    "Close that program; the next twin command or session completes it."
)
_BAR_CELLS = 20
_SHOWN_LEARNED = 20
_ADVICE = {
    "broad": "`twin start` for an interview, or `twin import` for what you already wrote",
    "weakest_dimensions": "more interviews, which now go to the weakest dimensions",
    "specific_gaps": "more interviews, which now go to particular gaps",
    "calibration": "#calibrate tests how well it predicts you",
    "impersonation": "#calibrate to test it, and #impersonate to let it speak as you",
}
# Stored text must not be able to move the cursor, recolour or retitle a terminal.
_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)), "\ufffd")


class Style:
    def __init__(self, colour: bool = False) -> None:
        self._colour = colour

    def __call__(self, text: str, look: str) -> str:
        code = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}[look]
        return f"\x1b[{code}m{text}\x1b[0m" if self._colour else text


PLAIN = Style()


def safe(text: str) -> str:
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def title(name: str) -> str:
    return name.replace("_", " ")


def bar(share: float, style: Style = PLAIN) -> str:
    filled = round(share * _BAR_CELLS)
    return style("█" * filled, "cyan") + style("░" * (_BAR_CELLS - filled), "dim")


def table(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Aligned columns. The last is not padded, so it alone may hold colour or wide characters."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


def render(name: str, report: dict[str, Any], style: Style = PLAIN) -> str:
    if name in ("question", "round"):
        from digital_twin.interfaces.trial_views import VIEWS

        return "\n".join(VIEWS[name](report, style))
    return "\n".join(_VIEWS[name](report, style))


def _status(report: dict[str, Any], style: Style) -> list[str]:
    lines = [style(_whose(report["owner"]), "bold") + style(f"  {report['home']}", "dim")]
    if session := report.get("session"):
        lines.append(f"Mode: {session['mode']}; {session['recording']}.")
    rows = [
        (title(name), f"{bar(score, style)}  {score:.2f}  {counted(report['observations'][name], 'observation')}")
        for name, score in report["per_dimension"].items()
    ]
    overall = report["overall_readiness"]
    rows.append(("readiness", f"{bar(overall, style)}  {overall:.2f}  how much evidence, not how accurate"))
    totals = [
        counted(report["sessions"], "session"),
        f"{counted(report['messages'], 'message')} ({report['own_messages']:,} yours)",
    ]
    if report["pending_candidates"]:
        totals.append(f"{counted(report['pending_candidates'], 'candidate')} waiting for a session to end")
    if report["contradictions"]:
        totals.append(counted(report["contradictions"], "unexplained contradiction"))
    advice = [safe(report["backup"]["advice"]), f"Next: {_ADVICE[report['strategy']]}."]
    return [*lines, "", *table(rows, "  "), "", ", ".join(totals) + ".", *advice]


def _commands(report: dict[str, Any], style: Style) -> list[str]:
    return ["Start a message with one of these:", *table(list(report.items()), "  ")]


def _end(report: dict[str, Any], style: Style) -> list[str]:
    if report["status"] == "busy":
        return ["Another process is finalizing this session. Nothing is lost."]
    if report["status"] == "empty":
        return ["Nothing was recorded in this session."]
    learned = report["learned"]
    rows = [(f"#{each['observation_id']}", each["action"], safe(clip(each["value"], 90))) for each in learned]
    more = [f"  and {len(rows) - _SHOWN_LEARNED} more; `twin show` has them all"] if len(rows) > _SHOWN_LEARNED else []
    return [
        style(f"Session {report['session']} is saved. ", "bold") + ("Learned:" if rows else "Nothing new was learned."),
        *table(rows[:_SHOWN_LEARNED], "  "),
        *more,
        f"Readiness {bar(report['readiness'], style)} {report['readiness']:.2f}",
    ]


def _banner(report: dict[str, Any], style: Style) -> list[str]:
    heading = _whose(report.get("identity", {}).get("name"))
    if "readiness" in report:
        heading += f": readiness {report['readiness']:.2f}, {counted(report['observations'], 'observation')}"
    if report["paused"] == "fork":
        return [heading, "This fork starts off the record. Type #interview to record from there on."]
    if report["paused"]:
        return [heading, f"This session is {report['recording']}."]
    return [heading, "Recording this conversation. #meta goes off the record; #commands lists the rest."]


def _rehearsal(report: dict[str, Any], style: Style) -> list[str]:
    rows = [("They wrote", report["situation"]), ("The twin", report["twin"]), ("You, then", report["you"])]
    return [
        *table([(who, safe(clip(text, 1500))) for who, text in rows if text]),
        "How like you is the twin's reply? Type 1 (not at all) to 5 (I would send it), or #mine and your own version.",
    ]


def _rating(report: dict[str, Any], style: Style) -> list[str]:
    return [
        f"Rated {report['rating']} of 5." + (" The next interview will ask about it." if report["rating"] < 3 else "")
    ]


def _plain(report: dict[str, Any], style: Style) -> list[str]:
    return [safe(report["text"])]


def _forget_preview(report: dict[str, Any], style: Style) -> list[str]:
    samples = [f"  {safe(sample)}" for sample in report["samples"]]
    copies = [f"The copies in db/copies/ go too: {', '.join(report['kept_copies'])}."] if report["kept_copies"] else []
    return [style(f"This would erase {_erased(report)}.", "bold"), *samples, *copies, _not_reached(report)]


def _forgotten(report: dict[str, Any], style: Style) -> list[str]:
    unfinished = [] if report["complete"] else [ERASURE_UNFINISHED]
    return [style(f"Erased {_erased(report)}.", "bold"), *unfinished, _not_reached(report)]


def _erased(report: dict[str, Any]) -> str:
    counts = [counted(count, name.removesuffix("s")) for name, count in report["erases"].items() if count]
    return ", ".join(counts) or "nothing that is stored now"


def _not_reached(report: dict[str, Any]) -> str:
    return f"Out of reach: {'; '.join(report['not_reached'])}."


def _whose(owner: str | None) -> str:
    return f"{safe(owner)}'s digital twin" if owner else "Your digital twin"


_VIEWS = {
    "status": _status,
    "commands": _commands,
    "end": _end,
    "banner": _banner,
    "rehearsal": _rehearsal,
    "rating": _rating,
    "plain": _plain,
    "forget_preview": _forget_preview,
    "forgotten": _forgotten,
}

"""Reports as text for people, shared by the command line and the hooks."""

from __future__ import annotations

from digital_twin.text import clip, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from digital_twin.forgetting.erase import ForgetReport
    from digital_twin.forgetting.previews import ForgetPreview
    from digital_twin.learning.finalize import FinalizeResult
    from digital_twin.persona.portrait import LineView
    from digital_twin.review.reports import Status
    from digital_twin.sessions.state import State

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


def status(report: Status, style: Style, session: State | None = None) -> list[str]:
    lines = [style(whose(report["owner"]), "bold") + style(f"  {report['home']}", "dim")]
    if session:
        lines.append(f"Mode: {session.mode}; {session.describe()}.")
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
    if due := report["sources_to_mend"]:
        advice.append(
            f"Run `twin refresh`: an earlier version read {counted(due, 'source')}, "
            "and may have taken other people's words for yours."
        )
    return [*lines, "", *table(rows, "  "), "", ", ".join(totals) + ".", *advice]


def session_end(report: FinalizeResult, style: Style) -> list[str]:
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
        f"Readiness {bar(report['readiness'], style)} {report['readiness']:.2f}: how much evidence there is so far",
    ]


def first_portrait(lines: list[LineView], style: Style) -> list[str]:
    if not lines:
        return []
    rows = [(f"#{line['id']}" if line["id"] else "-", safe(line["text"])) for line in lines]
    closing = "`twin about` shows it again, and `twin review ID --edit` or --reject corrects what is wrong."
    return ["", style("Your first portrait:", "bold"), *table(rows, "  "), closing]


def forget_preview(report: ForgetPreview, style: Style) -> list[str]:
    samples = [f"  {safe(sample)}" for sample in report["samples"]]
    copies = [f"The copies in db/copies/ go too: {', '.join(report['kept_copies'])}."] if report["kept_copies"] else []
    return [style(f"This would erase {_erased(report)}.", "bold"), *samples, *copies, *_what_stays(report)]


def forgotten(report: ForgetReport, style: Style) -> list[str]:
    unfinished = [] if report["complete"] else [ERASURE_UNFINISHED]
    return [style(f"Erased {_erased(report)}.", "bold"), *unfinished, *_what_stays(report)]


def _erased(report: ForgetPreview) -> str:
    counts = [counted(count, name.removesuffix("s")) for name, count in report["erases"].items() if count]
    return ", ".join(counts) or ("no message or observation" if report["samples"] else "nothing that is stored now")


def _what_stays(report: ForgetPreview) -> list[str]:
    lines = []
    if report["stays"]:
        lines += ["These stay, and can be forgotten by their ids:", *(f"  {safe(each)}" for each in report["stays"])]
    if report["files"]:
        lines += ["These files stay, for you to edit or delete:", *(f"  {safe(each)}" for each in report["files"])]
    return [*lines, "Out of reach:", *(f"  {each}" for each in report["not_reached"])]


def whose(owner: str | None) -> str:
    return f"{safe(owner)}'s digital twin" if owner else "Your digital twin"

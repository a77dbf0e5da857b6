"""Blind trials as text for people, shared by the command line and the hooks."""

from __future__ import annotations

from digital_twin.interfaces.views import Style, safe
from digital_twin.text import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from digital_twin.calibration.fidelity import Gain, Share
    from digital_twin.calibration.rounds import RoundResult, TrialResult, WaitingQuestion


def share(figure: Share) -> str:
    low, high = figure["interval"]
    return f"{figure['value']:.0%} ({figure['hits']} of {figure['of']}; 95% interval {low:.0%} to {high:.0%})"


def gain(figure: Gain) -> str:
    value, low, high = (round(each * 100) for each in (figure["value"], *figure["interval"]))
    return f"{value:+} points (on {counted(figure['of'], 'question')}; 95% interval {low:+} to {high:+})"


def question_lines(report: WaitingQuestion, style: Style) -> list[str]:
    from digital_twin.calibration.question_bank import is_numbered

    numbered = is_numbered(report["options"])
    return [
        style(f"Question {report['number']} of {report['of']}: {safe(report['question'])}", "bold"),
        *(f"  {f'{place}.' if numbered else '-'} {safe(each)}" for place, each in enumerate(report["options"], 1)),
        style(f"Type {'its number' if numbered else 'your answer as it is written'}, or skip.", "dim"),
    ]


def round_lines(report: RoundResult, style: Style) -> list[str]:
    lines = [style(f"Round {report['round']} is over.", "bold")]
    for trial in report["trials"]:
        verdict, look, remark = _verdict(trial)
        lines.append(f"  {style(verdict.ljust(9), look)}  {safe(trial['question'])}")
        if trial["answer"] is not None:
            lines.append(style(safe(f"{'':13}You: {trial['answer']}{remark}"), "dim"))
    verdicts = [_verdict(trial)[0] for trial in report["trials"]]
    hits, misses, abstained = map(verdicts.count, ("hit", "miss", "abstained"))
    lines.append("")
    if hits or misses or abstained:
        lines.append(f"The twin got {hits} of {hits + misses} right, and abstained on {abstained}.")
    overall = report["overall"]
    if overall["accuracy"]:
        lines.append(f"Accuracy so far: {share(overall['accuracy'])}.")
    if overall["gain"]:
        lines.append(f"Gain over a guess that knows nothing of you: {gain(overall['gain'])}.")
    return [*lines, ("Misses come up in your next interview. " if misses else "") + "`twin fidelity` says more."]


def _verdict(trial: TrialResult) -> tuple[str, str, str]:
    """A word, its look, and what to put beside the owner's answer."""
    if trial["answer"] is None:
        return "skipped", "dim", ""
    if trial["kind"] == "retest":
        same = trial["answer"] == trial["earlier_answer"]
        return ("as before", "cyan", "") if same else ("changed", "cyan", f" | Before: {trial['earlier_answer']}")
    if trial["prediction"] is None:
        return "abstained", "yellow", ""
    if trial["prediction"] == trial["answer"]:
        return "hit", "green", ""
    return "miss", "red", f" | Twin: {trial['prediction']}"


VIEWS: dict[str, Callable[[Any, Style], list[str]]] = {"question": question_lines, "round": round_lines}

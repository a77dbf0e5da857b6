"""Show how well the twin predicts you, beside a guess that knows nothing of you and your agreement with yourself."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from digital_twin.calibration import rounds
from digital_twin.calibration.fidelity import DIMENSION_FROM, TREND_FROM
from digital_twin.calibration.sent_drafts import SentDrafts
from digital_twin.calibration.trials import RETEST_DAYS
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.trial_views import gain, share
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin fidelity"


def configure(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    report = rounds.fidelity(home)
    if options.json:
        console.print_json(report)
    else:
        console.print_lines(_lines(report, console.style()))


def _lines(report: rounds.FidelityReport, style: views.Style) -> Iterator[str]:
    if report["answered"]:
        yield style(f"{counted(report['answered'], 'answer')} in {counted(report['rounds'], 'round')}", "bold")
        yield ""
        yield from views.table(list(_figures(report)), "  ")
        yield ""
        yield _meaning(report)
        yield from _breakdowns(report, style)
    else:
        yield 'No blind trials yet. Type #calibrate in Claude Code, or run `twin calibrate --with "claude -p"`.'
    if report["waiting"]:
        yield f"A round counts once it is over: `twin calibrate` has {counted(report['waiting'], 'question')} for you."
    replies = report["replies"]
    if replies["rated"] or replies["rewritten"]:
        mean = f" (mean {replies['mean_rating']:g} of 5)" if replies["rated"] else ""
        yield f'"What would you say?": you rated {replies["rated"]}{mean} and rewrote {replies["rewritten"]}.'
    yield from _draft_lines(report["drafts"])


def _draft_lines(drafts: SentDrafts) -> Iterator[str]:
    if drafts["checked"]:
        yield ""
        yield f"Drafts: {drafts['checked']:,} checked, of which {drafts['sent']:,} came back as sent."
        if drafts["unchanged"]:
            yield f"  Sent unchanged: {share(drafts['unchanged'])}"
        if drafts["note"]:
            yield console.wrap(drafts["note"], "  ")


def _figures(report: rounds.FidelityReport) -> Iterator[tuple[str, str]]:
    yield "accuracy", share(report["accuracy"]) if report["accuracy"] else "none: the twin abstained every time"
    if report["baseline"] and report["gain"]:
        yield "no-profile guess", share(report["baseline"])
        yield "gain", gain(report["gain"])
    ceiling = report["self_consistency"]
    yield "ceiling: you, asked again", share(ceiling) if ceiling else f"not yet: retests begin after {RETEST_DAYS} days"
    yield "abstentions", f"{report['abstentions']} of {report['answered']}"
    strict = report["abstentions_as_misses"]
    if report["abstentions"] and strict["accuracy"]:
        yield "  accuracy if they are misses", share(strict["accuracy"])
        if strict["gain"]:
            yield "  gain if they are misses", gain(strict["gain"])
    if report["skipped"]:
        yield "skipped by you", str(report["skipped"])


def _meaning(report: rounds.FidelityReport) -> str:
    if not report["gain"]:
        return "No prediction has a no-profile guess beside it, so this cannot show that the twin knows you."
    low, high = report["gain"]["interval"]
    if low <= 0 <= high:
        return "So far the twin cannot be told apart from a guess that knows nothing of you."
    where = "Where it predicts, the" if report["abstentions"] else "The"
    return f"{where} twin does {'better' if low > 0 else 'worse'} than a guess that knows nothing of you."


def _breakdowns(report: rounds.FidelityReport, style: views.Style) -> Iterator[str]:
    sections = {
        "Trend, by halves": report["trend"],
        "Dimensions": {views.title(name): scores for name, scores in report["dimensions"].items()},
        "Predictors": report["predictors"] if len(report["predictors"]) > 1 else None,
    }
    for heading, parts in sections.items():
        if parts:
            rows = []
            for name, scores in parts.items():
                if scores["accuracy"]:
                    rows.append((views.safe(name), share(scores["accuracy"])))
                if scores["gain"]:
                    rows.append(("", f"gain {gain(scores['gain'])}"))
            yield from ("", style(heading, "bold"), *views.table(rows, "  "))
    if not (report["trend"] and report["dimensions"]):
        yield ""
        yield style(
            f"The trend shows from {TREND_FROM} predictions, and a dimension from {DIMENSION_FROM} in it.", "dim"
        )

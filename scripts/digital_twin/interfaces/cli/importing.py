"""What `twin import` and `twin refresh` share: progress, questions to the owner, and the closing report."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator

from digital_twin.ingest.options import ImportCallbacks, Report
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.text import counted


class AtTerminal(ImportCallbacks):
    def __init__(self) -> None:
        self._shown_at = time.monotonic()

    def progress(self, stage: str, records: int) -> None:
        on_screen = sys.stderr.isatty()
        if time.monotonic() - self._shown_at > (0.5 if on_screen else 5):
            self._shown_at = time.monotonic()
            line = f"{records:,} records {stage}"
            print(f"\r{line:40}\r" if on_screen else f"{line}\n", end="", file=sys.stderr, flush=True)

    def who_is_owner(self, source: str, speakers: list[str]) -> str | None:
        where = {"git": "repository", "rows": "table"}.get(source, f"{views.title(source)} export")
        return _choose(f"Which of these is you, in the {where}?", {name: name for name in speakers})

    def date_order(self, source: str, question: str) -> str | None:
        return _choose(f"In {source}, how is {question} meant?", {"day first": "dmy", "month first": "mdy"})


def print_report(report: Report, *, dry_run: bool, as_json: bool) -> None:
    if as_json:
        console.print_json({**report.describe(), "dry_run": dry_run})
    else:
        console.print_lines(_lines(report, dry_run) if report.found else [])
        console.print_lines(_mending_lines(report, dry_run) if report.has_mended else [])
    for problem in (*report.problems, *report.unmended):
        console.warn(f"{problem['path']}: {problem['cause']}")
    if report.unlisted_problems:
        console.warn(f"And {counted(report.unlisted_problems, 'more file')} that could not be read.")


def _lines(report: Report, dry_run: bool) -> Iterator[str]:
    files = ", ".join(counted(count, f"{views.title(name)} file") for name, count in report.formats.items())
    yield f"Read {files}." + (" A dry run: nothing was stored." if dry_run else "")
    rows = [(report.own, "yours"), (report.others, "other people's, kept as context")]
    optional = [(report.facts, "calendar and health records"), (report.known, "there already")]
    optional += [(report.corrected, "corrected as to whose they are"), (report.made_private, "made private")]
    rows += [row for row in optional if row[0]]
    rows += [(count, f"skipped: {reason}") for reason, count in report.skipped.most_common()]
    yield from (f"{count:>11,}  {label}" for count, label in rows)
    if samples := report.samples.chosen():
        yield "Some of what was taken as yours:"
        for sample in samples:
            yield views.safe(f"  {(sample['time'] or 'undated')[:10]:10}  {sample['text']}")
    if report.own and not dry_run:
        yield "Next: have them studied, with #study all in Claude Code or `twin study --all --with COMMAND`."
        yield "`twin recall` searches them already."


def _mending_lines(report: Report, dry_run: bool) -> Iterator[str]:
    yield f"{'Would mend' if dry_run else 'Mended'} what an earlier version had stored:"
    mended = report.mended
    rows = [
        (mended["revised"], "corrected to what their writer wrote"),
        (mended["folded"], "repeats folded into one"),
        (mended["removed"], "removed as not yours, or stored anew"),
        (mended["evidence_removed"], "quotes withdrawn as evidence"),
        (mended["observations_removed"], "observations removed, which rested on nothing else"),
    ]
    yield from (f"{count:>11,}  {label}" for count, label in rows if count)


def _choose(question: str, choices: dict[str, str]) -> str | None:
    if not console.is_interactive():
        return None
    numbered = {str(number): label for number, label in enumerate(choices, 1)}
    print(views.safe(question))
    console.print_lines(f"  {number:>2}  {views.safe(label)}" for number, label in numbered.items())
    try:
        answer = input("Its number, or Enter for none> ").strip()
    except EOFError:
        return None
    return choices.get(numbered.get(answer, answer))

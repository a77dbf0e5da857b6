"""The first half of a guided start: look around with the owner's leave, and import what they pick."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from digital_twin.discovery import survey
from digital_twin.discovery.looking import Find, measure
from digital_twin.errors import TwinError
from digital_twin.ingest.options import OWNER_NOT_FOUND, Report, Settings
from digital_twin.ingest.run import ingest
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import confirmation, console, importing
from digital_twin.store.home import Home
from digital_twin.text import clip, counted

_OFFER = (
    "Your twin learns fastest from what you already wrote. It can look on this computer for agent sessions, git "
    "repositories, Messages, and exports in Downloads. It notes names and sizes, and opens the start of files in "
    "Downloads to recognise them. Nothing is stored until you pick it, and nothing is sent anywhere."
)
_HOW_TO_PICK = 'Type the numbers to read, as in "1 3-5", or "all", or the path of a file or folder. Enter reads none.'
_HOW_TO_NAME = "If you have an export or notes somewhere else, type the path or drop it here. Enter goes on without."
_SLOW_BYTES = 200 * 10**6
_SHOWN = 2  # samples, and problems, of each import


def offer(home: Home) -> None:
    print(f"\n{console.wrap(_OFFER)}")
    if not confirmation.agrees("Look now?"):
        return
    found = survey.look(home)
    print()
    console.print_lines(_listing(found))
    while picks := _ask_which(found.finds):
        were_yours = [_read(home, each) for each in picks]
        if any(were_yours):
            return
        print("\nNothing of yours was read. You can pick something else.")


def chosen(answer: str, finds: Sequence[Find]) -> list[Find]:
    """Return what the owner's answer names. Raises TwinError if any part of it names nothing."""
    if answer.lower().strip('"') == "all":
        return list(finds)
    if not re.fullmatch(r"[0-9,\s-]*", answer):
        path = _path(answer)
        return [Find(path, "Your pick", *measure(path))]
    numbers: list[int] = []
    for part in re.sub(r"\s*-\s*", "-", answer).replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(finds):
            raise TwinError(f"{clip(part, 20)} is not on the list.")
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)
    return [finds[number - 1] for number in dict.fromkeys(numbers)]


def _path(answer: str) -> str:
    """A terminal quotes or escapes the path of a file that is dropped on it."""
    spellings = [answer, answer.strip("'\"")]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(answer)))
    for path in map(os.path.expanduser, spellings):
        if os.path.exists(path):
            return os.path.abspath(path)
    raise TwinError(f"There is no file or folder {clip(answer, 200)}.")


def _ask_which(finds: Sequence[Find]) -> list[Find]:
    while True:
        print(console.wrap(_HOW_TO_PICK if finds else _HOW_TO_NAME))
        try:
            return chosen(confirmation.typed("> "), finds)
        except TwinError as error:
            console.warn(str(error))


def _listing(found: survey.Survey) -> Iterator[str]:
    style = console.style()
    yield style("Found on this computer:" if found.finds else "Nothing was found in the usual places.", "bold")
    rows = [
        (f"{number:>2}", each.title, f"{_size(each):>9}", _shown(each.path))
        for number, each in enumerate(found.finds, 1)
    ]
    for each, row in zip(found.finds, views.table(rows, " ")):
        yield row
        notes = [each.note, "this may take many minutes to read" if each.size > _SLOW_BYTES else ""]
        yield from (style(f"       ({note})", "dim") for note in notes if note)
    if found.unlisted:
        yield f"{found.unlisted:,} smaller exports or less used repositories are not listed."
    if found.cut_short:
        yield "The time for looking ran out, so there may be more."
    yield ""


def _read(home: Home, find: Find) -> bool:
    """Import one pick, and say whether it held anything of the owner's."""
    print(console.style()(f"\nReading {_shown(find.path)}", "bold"))
    report = ingest(home, [find.path], Settings(), importing.AtTerminal())
    again = views.safe(console.command_for(home, "import", find.path))
    if report.skipped[OWNER_NOT_FOUND] and not report.own:
        print(f"  You were not found in it, so nothing there counts as yours. If you are in it:\n  {again} --me NAME")
        return False
    console.print_lines(console.wrap(line, "    ", first="  ") for line in _summary(report))
    if report.problems or not report.found:
        print(f"  For the whole report, or to try again: {again}")
    return bool(report.own or report.facts or report.known)


def _summary(report: Report) -> Iterator[str]:
    if report.own or report.others or report.facts:
        yield f"{counted(report.own, 'message')} of yours, and {report.others:,} by others, kept as context."
    elif report.known:
        yield "Your twin has all of this already."
    else:
        reasons = "; ".join(reason for reason, _ in report.skipped.most_common(_SHOWN))
        yield "Nothing was stored." + (f" Skipped: {reasons}." if reasons else "")
    # Nobody can tell whether an "ok" is theirs.
    samples = sorted((each["text"] for each in report.samples.chosen()), key=len, reverse=True)
    yield from (f'Taken as yours: "{clip(text, 58)}"' for text in samples[:_SHOWN])
    yield from (f"{_shown(each['path'])}: {clip(each['cause'], 200)}" for each in report.problems[:_SHOWN])
    if more := len(report.problems[_SHOWN:]) + report.unlisted_problems:
        yield f"{counted(more, 'more file')} could not be read."


def _size(find: Find) -> str:
    unit, name = next((each for each in ((10**9, "GB"), (10**6, "MB")) if find.size >= each[0]), (1000, "kB"))
    return f"{'>' if find.is_larger else ''}{find.size / unit:.1f} {name}" if find.size else ""


def _shown(path: str) -> str:
    user_folder = os.path.join(os.path.expanduser("~"), "")
    short = os.path.join("~", path.removeprefix(user_folder)) if path.startswith(user_folder) else path
    return views.safe(short).replace("\n", " ")

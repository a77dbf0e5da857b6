"""Output and input that every command shares."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

from digital_twin.errors import TwinError
from digital_twin.interfaces.views import Style, safe
from digital_twin.store.home import Home, checkout, is_plugin, locate
from digital_twin.store.kinds import MessageKind
from digital_twin.text import whole_number

if TYPE_CHECKING:
    from digital_twin.sessions.messages import StoredMessage

WIDEST = 110
MAX_STDIN_BYTES = 32 * 2**20
_UNMARKED_KINDS = (MessageKind.CHAT, MessageKind.TYPED, MessageKind.REPLY)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day. Write it as YYYY-MM-DD.") from None


def row_id(text: str) -> int:
    number = whole_number(text)
    if number is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not an id. An id is a whole number.")
    return number


def add_period(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", type=day, metavar="DAY", help="from this day on (YYYY-MM-DD)")
    parser.add_argument("--until", type=day, metavar="DAY", help="up to and including this day")


def period(options: argparse.Namespace) -> tuple[str | None, str | None]:
    if options.since and options.until and options.since > options.until:
        raise TwinError("--since is after --until. Swap them.")
    return options.since and options.since.isoformat(), options.until and options.until.isoformat()


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))


def print_json_list(items: Iterable[object]) -> None:
    """Print an item a line, without holding them all in memory."""
    separator = "["
    for item in items:
        print(separator, json.dumps(item, ensure_ascii=False), sep="\n", end="")
        separator = ","
    print("[]" if separator == "[" else "\n]")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def print_message(message: StoredMessage, text: str) -> None:
    """Print a stored message, or an observation in that shape, with as much of its text as is given."""
    look = style()
    kind = message["kind"]
    label = f"#{message['id']}" if kind == "observation" else message["id"]
    marks = []
    if kind not in _UNMARKED_KINDS:
        marks.append(kind)
    if message["private"]:
        marks.append("private")
    when = (message["time"] or "undated")[:16].replace("T", " ")
    speaker = look(safe(message["speaker"]), "cyan" if message["own"] else "bold")
    print(look(f"{label:>5}  {when}", "dim"), speaker, *(f"[{mark}]" for mark in marks))
    print(wrap(text, " " * 7))


def warn(message: str) -> None:
    print(safe(message), file=sys.stderr)


def style() -> Style:
    return Style(sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")


def wrap(text: str, indent: str = "", first: str | None = None) -> str:
    """Return stored text, made safe and folded to the terminal's width."""
    width = max(40, min(shutil.get_terminal_size().columns, WIDEST) - 1)
    paragraphs = safe(text).splitlines() or [""]
    starts = [indent if first is None else first] + [indent] * len(paragraphs)
    folded = [
        textwrap.fill(line, width, initial_indent=start, subsequent_indent=indent, break_long_words=False)
        for line, start in zip(paragraphs, starts)
    ]
    return "\n".join(folded)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def twin_command() -> str:
    """Return how the owner runs `twin` here."""
    source = checkout()
    if source is None:
        return "twin"
    script = os.path.join(source, "scripts", "twin.py")
    if is_plugin():
        lasting = os.path.join(locate().root, "twin.py")
        script = lasting if os.path.exists(lasting) else os.path.join(source, "bin", "twin")
    return f"python3 {shlex.quote(script.removeprefix(os.getcwd() + os.sep))}"


def command_for(home: Home, *arguments: str) -> str:
    """Return a command that the owner can run as it is printed, on this home."""
    elsewhere = ("--home", home.root) if home.root != locate().root else ()
    return f"{twin_command()} {shlex.join([*arguments, *elsewhere])}"


def read_stdin() -> str:
    data = sys.stdin.buffer.read(MAX_STDIN_BYTES + 1)
    if len(data) > MAX_STDIN_BYTES:
        raise TwinError(f"Standard input is over {MAX_STDIN_BYTES >> 20} MiB. Send it in parts.")
    try:
        # PowerShell writes UTF-16, with a mark that says so.
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise TwinError(f"Standard input is not UTF-8 (byte {error.start}). Convert it and send it again.") from None
    if not text.strip():
        raise TwinError("Standard input is empty. Pipe the text in.")
    return text

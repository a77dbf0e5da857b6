"""What a reader is, and how each kind of reader is asked."""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tests.privacy.life import SEARCHED
from tests.privacy.model import AGENTS, AT_WORK, FULL, GUEST, OWNER, REVEALED, TERMINAL, Audience, Text

SCOPES = {AT_WORK: "working", FULL: "full"}
_OPENING_DIRECTIVES = {REVEALED: "#reveal", GUEST: "#impersonate"}


@dataclass(frozen=True)
class Reader:
    name: str  # as `surface.offered` gives it
    ask: Callable[[Asker], object]
    audiences: tuple[Audience, ...]
    shows: Callable[[Text], bool] = lambda text: False  # which of the texts owed to an audience it must show
    to: tuple[Audience, ...] | None = None  # whom it must show them, if it may refuse the other audiences
    at_least: int | None = None  # how many are enough, if it gives only the best few
    tolerates: frozenset[str] = frozenset()  # the model's objections that do not hold for it
    entitles: Callable[[Audience], Audience] = lambda audience: audience  # if it gives more or less than others do


class Asker:
    """An audience, at its terminal or in its window."""

    def __init__(self, life, audience):
        self.life, self.twin, self.audience = life, life.twin, audience
        self.private_flag = ["--private"] if audience == OWNER else []

    @cached_property
    def window(self):
        return self.new_window()

    def new_window(self):
        window = self.twin.window(scope=SCOPES.get(self.audience))
        if self.audience in _OPENING_DIRECTIVES:
            window.say(_OPENING_DIRECTIVES[self.audience])
        return window

    def run(self, *words, script="twin"):
        """Return all that a command prints. A refusal is an answer too, and a mistake of usage is not."""
        done = self.twin.attempt(script, *words)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout + done.stderr

    def call(self, tool, arguments, window=None):
        """Call a tool without asking the hook's gate first, so that the server's own guard has to hold."""
        window = window or self.window
        params = {"name": tool, "arguments": {**arguments, "session_id": window.key}}
        return self.twin.mcp({"id": 1, "method": "tools/call", "params": params}, flags=window.scope)

    @cached_property
    def message_by_session(self):
        """The id of one marked message in each conversation that has any: one that is not private, if it can be."""
        private_first = sorted(self.twin.report("messages"), key=lambda row: not row["private"])
        return {row["session"]: row["id"] for row in private_first if SEARCHED in row["text"]}

    @cached_property
    def observation_ids(self):
        """Those of every marked claim, hidden or not: an id that was once shown can be asked for later."""
        rows = json.loads(self.twin.cli("export", "json", "--private"))["tables"]["observations"]
        return [row["id"] for row in rows if any(marker in row["value"] for marker in self.life.model.markers)]


def hook(event, ask, **expected):
    return Reader(f"hook {event}", ask, AGENTS, **expected)


def directive(line, **expected):
    return Reader(f"directive {line.split()[0]}", lambda asker: asker.new_window().say(line), AGENTS, **expected)


def tool(name, arguments=None, **expected):
    return Reader(f"tool {name}", lambda asker: asker.call(name, arguments or {}), AGENTS, **expected)


def command(line, audience=TERMINAL, **expected):
    return Reader(f"twin {line.split()[0]}", lambda asker: asker.run(*line.split()), (audience,), **expected)


def command_with_private(line, name=None, **expected):
    """A command that is asked with --private by the owner, and without."""

    def ask(asker):
        return asker.run(*line.split(), *asker.private_flag)

    return Reader(name or f"twin {line.split()[0]}", ask, (OWNER, TERMINAL), **expected)


def command_with_model(line, **expected):
    """A command whose answer includes all that it sends to the model that it is given."""

    def ask(asker):
        sent = asker.twin.file("sent.txt", "")
        code = "import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read()); print([])"
        model = shlex.join([sys.executable, "-I", "-S", str(asker.twin.file("model.py", code)), str(sent)])
        return asker.run(*line.split(), "--with", model) + sent.read_text(encoding="utf-8")

    return Reader(f"twin {line.split()[0]}", ask, (TERMINAL,), **expected)


def export(format_name, **expected):
    return command_with_private(f"export {format_name}", name=f"export {format_name}", **expected)


def route(line, fields=None, **expected):
    audience = TERMINAL if "/api/" in line else OWNER
    return Reader(line, lambda asker: asker.life.request(*line.split(), **(fields or {})), (audience,), **expected)


def model_file(name, **expected):
    def ask(asker):
        return (asker.twin.path / "model" / name).read_text(encoding="utf-8")

    return Reader(f"model/{name}", ask, (TERMINAL,), **expected)

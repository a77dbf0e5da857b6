"""Set up if needed, then open Claude Code in the home with the agent speaking first.

On first use in a terminal, it offers to look for what you already wrote, reads what you pick, and has that studied
for a first portrait. Otherwise you are interviewed: in this terminal, if Claude Code is not on PATH. A Claude Code
that is too old is refused.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys

from digital_twin.clients import claude_version
from digital_twin.clients.model_command import OutsideModel
from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import confirmation, console, model_options, picking
from digital_twin.interfaces.cli.commands import about, init, interview
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.learning.reading import batches, first_study, with_model
from digital_twin.learning.reading.first_study import FirstStudy
from digital_twin.setup.init import initialise
from digital_twin.store.audience import PUBLIC
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin start"
_ASK_FOR_A_MODEL = (
    "Claude Code is not on PATH. Any program that reads a prompt and prints an answer can do the study, and is sent "
    'that text. Type its command, such as "ollama run llama3", or press Enter to be interviewed instead.'
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", type=text_argument, help="your name (asked for on the first run)")
    parser.add_argument("--look", action="store_true", help="offer to look for your writing, as on first use")
    model_options.add_options(parser)


def run(home: Home, options: argparse.Namespace) -> int:
    if options.look and not console.is_interactive():
        raise TwinError("--look asks before it reads anything, so it needs a terminal. Use `twin import PATH` here.")
    _set_up(home, options.name)
    client = shutil.which("claude")
    if client and claude_version.require(client) is None:
        print(claude_version.UNKNOWN, file=sys.stderr)

    is_guided = console.is_interactive() and (options.look or first_study.is_newcomer(home))
    study = _prepare_study(home) if is_guided else None
    if study and (options.command or not client):
        if model := _choose_model(home, options):
            _study_here(home, model, study)
            return 0
    elif study and client and confirmation.agrees("Claude Code will send that text to its model. Begin the study?"):
        if study.limit:
            print("Afterwards, type #study all to have the rest read.")
        return _open(home, client, f"#study all {study.limit}" if study.limit else "#study all")

    if client:
        return _open(home, client, "#interview")
    print("Claude Code is not on PATH, so the interview runs here.\n")
    interview.converse(home)
    return 0


def _set_up(home: Home, name: str | None) -> None:
    if name is None and not home.initialised and console.is_interactive():
        name = confirmation.typed("What should your twin call you? ") or None
    report = initialise(home, name)
    if report["created"]:
        console.print_lines(init.describe(report))
        init.warn_of_passing_python(home)


def _prepare_study(home: Home) -> FirstStudy | None:
    picking.offer(home)
    study = first_study.plan(home)
    if study:
        print("\nNext, a model studies what you wrote and writes your portrait.", console.wrap(study.cost), sep="\n")
    return study


def _choose_model(home: Home, options: argparse.Namespace) -> OutsideModel | None:
    if options.command:
        model = model_options.chosen(home, options)
        return model if confirmation.agrees(f"That text will be sent to `{model.name}`. Begin the study?") else None
    print(console.wrap(_ASK_FOR_A_MODEL))
    while command := confirmation.typed("> "):
        try:
            return OutsideModel(home, command, console.warn, options.timeout, options.prompt_chars)
        except TwinError as error:
            console.warn(f"{error} Or press Enter for the interview.")
    return None


def _study_here(home: Home, model: OutsideModel, study: FirstStudy) -> None:
    batches.begin(home, None, PUBLIC, study.limit)
    report = with_model.run(home, model)
    refused = f" Left out {counted(report['refused'], 'claim')} that failed the checks." if report["refused"] else ""
    print(f"Read {counted(report['read'], 'message')}.{refused}\n\nYour portrait:\n")
    about.print_overview(home)
    if study.limit:
        print(f"\nTo have the rest read: {console.command_for(home, 'study', '--all', '--with', model.name)}")
    print(f"To see it all in a browser: {console.command_for(home, 'serve')}")
    if (command := console.twin_command()) != "twin":
        print(f"Wherever you read `twin`, type: {command}")


def _open(home: Home, client: str, first_prompt: str) -> int:
    if first_study.is_newcomer(home):
        print(console.wrap(init.TRUST))
    command = [os.path.abspath(client), first_prompt]
    environment = {**os.environ, "TWIN_HOME": home.root}
    sys.stdout.flush()
    os.chdir(home.root)
    if os.name == "posix":  # On Windows, exec would hand the console back to the shell.
        os.execve(command[0], command, environment)
    return subprocess.call(command, env=environment)

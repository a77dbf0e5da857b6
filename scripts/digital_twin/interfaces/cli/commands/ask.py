"""Ask your twin a question, and have a model that you name answer as you would. Nothing is recorded."""

from __future__ import annotations

import argparse

from digital_twin.context import persona_prompt
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, model_options
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.store.home import Home

EXAMPLE = 'twin ask "Would I take a job in another city?" --with "ollama run llama3"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", type=text_argument)
    model_options.add_options(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    answer = persona_prompt.ask(home, options.question, model_options.chosen(home, options))
    if options.json:
        console.print_json({"answer": answer})
    else:
        print(views.safe(answer))

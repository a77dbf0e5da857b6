"""Answer the interviewer's questions in the terminal. Each answer is filed in your own words.

Stop whenever you like: the next run goes on from the same question.
"""

from __future__ import annotations

import argparse
import sys
from contextlib import suppress

from digital_twin.interfaces import outcome_views, views
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.learning import first_portrait, interview, session_end
from digital_twin.live import terminal
from digital_twin.persona import questions
from digital_twin.persona.questions import Question
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import new_uuid
from digital_twin.store.home import Home
from digital_twin.text import clip

EXAMPLE = "twin interview"
_HOW = (
    'Type an answer and press Enter. An empty line skips the question, "decline" drops its whole topic, '
    'and "stop" ends. Start an answer with #private to keep it out of the model.'
)
_STOP_WORDS = ("stop", "quit", "exit", "end")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--allow", metavar="TOPIC", type=text_argument, help="bring back a topic that you declined")


def run(home: Home, options: argparse.Namespace) -> None:
    home.require()
    if options.allow:
        interview.allow_topic(home, options.allow)
        print(f"Questions about {options.allow} may come up again.")
    else:
        converse(home)


def converse(home: Home) -> None:
    key, style = f"terminal-{new_uuid()}", console.style()
    if console.is_interactive():
        with suppress(ImportError):
            import readline  # noqa: F401  Line editing, and answers longer than a terminal's line limit.
    print(console.wrap(_HOW))
    with suppress(EOFError, KeyboardInterrupt):
        while (question := interview.upcoming(home)) and _ask(home, key, question, style):
            pass
        if question is None:
            print("\nThat was the last question in the bank.")
    print("", *views.session_end(session_end.end(home, key), style), sep="\n")
    console.print_lines(views.first_portrait(first_portrait.to_show(Caller(home, key)), style))


def _ask(home: Home, key: str, question: Question, style: views.Style) -> bool:
    """Whether to go on."""
    print(f"\n{style(views.title(question.facet), 'dim')}\n{style(console.wrap(question.text), 'bold')}")
    text = _read_answer()
    word = text.lower().lstrip("#/")
    if word in _STOP_WORDS:
        return False
    if word in ("", "skip", "decline"):
        interview.pass_over(home, question, whole_topic=word == "decline")
        print(style(f"No more about {question.topic}." if word == "decline" else "Skipped.", "dim"))
    elif _file(home, key, question, text, style):
        if question.id == questions.PURPOSE.id:
            _ask_purpose(home)
        while question.id == questions.SAMPLES.id and (text := _read_answer("Another, or Enter to go on> ")):
            if text.lower() in _STOP_WORDS:
                return False
            _file(home, key, question, text, style)
    return True


def _ask_purpose(home: Home) -> None:
    numbered = {str(number): name for number, name in enumerate(questions.PURPOSES, 1)}
    print("Which is nearest? It steers the questions.")
    console.print_lines(f"  {number}  {questions.PURPOSES[name].label}" for number, name in numbered.items())
    while (typed := _read_answer("Its number, or Enter for none> ")) and typed not in numbered:
        if not console.is_interactive():
            print("That is none of the numbers, so no purpose was chosen and the line was not stored.")
            return
        print(f"Type a number from 1 to {len(numbered)}.")
    if typed:
        interview.choose_purpose(home, numbered[typed])


def _file(home: Home, key: str, question: Question, text: str, style: views.Style) -> bool:
    """Whether it was filed as an answer."""
    outcome = terminal.answer(home, key, question, text)
    console.print_lines(filter(None, [outcome.refusal, *outcome.notices]))
    if outcome.report:
        print(outcome_views.render(outcome.report, style))
    if not outcome.kept or not outcome.kept.record.own:
        return False
    record = outcome.kept.record
    place = "your rules" if record.kind == "rule" else views.title(question.facet)
    print(style(f'Filed under {place}: "{views.safe(clip(record.text, 60))}"', "dim"))
    return record.kind != "rule"


def _read_answer(cue: str = "> ") -> str:
    """Lines that arrive together at a terminal are one paste, not answers to questions not yet seen."""
    lines = [input(cue)]
    while sys.stdin.isatty() and _input_is_waiting():
        lines.append(input())
    return "\n".join(lines).strip()


def _input_is_waiting() -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    import select

    return bool(select.select([sys.stdin], [], [], 0.05)[0])

"""Keep goals with steps, task cards and recurring work.

list [ID] [--all]                       what is open or in force
add GOAL [STEP...] [--gated]            a goal, with its steps in order
step GOAL_ID TEXT [--gated]             one more step or hand-off
card NAME INSTRUCTIONS                  standing instructions for a kind of task
repeat NAME [INSTRUCTIONS] --every E    recurring work
start ID, done ID, drop ID
gate ID [--remove]                      make a step need your approval
edit ID TEXT
due                                     prints nothing when nothing is due
"""

from __future__ import annotations

import argparse
from typing import Any

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.store.home import Home
from digital_twin.tasks import goals

EXAMPLE = 'twin task add "Spring fair" "Price the mugs" "Mail the organiser"'


def configure(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)
    parser.set_defaults(id=None, all=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", help="one of the above (default: list)")

    def action(name: str, *arguments: str) -> argparse.ArgumentParser:
        each = actions.add_parser(name, allow_abbrev=False)
        for argument in arguments:
            each.add_argument(argument, type=console.row_id if argument == "id" else text_argument)
        # Suppressed defaults keep what was given before the action.
        each.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")
        each.add_argument("--home", metavar="DIR", default=argparse.SUPPRESS, help="the twin's folder")
        return each

    listing = action("list")
    listing.add_argument("id", nargs="?", type=console.row_id)
    listing.add_argument("--all", action="store_true", help="finished and dropped goals too")
    add = action("add", "goal")
    add.add_argument("steps", nargs="*", type=text_argument, metavar="step")
    add.add_argument("--gated", action="store_true", help="each step needs your approval")
    action("step", "id", "text").add_argument("--gated", action="store_true", help="it needs your approval")
    action("card", "name", "instructions")
    repeat = action("repeat", "name")
    repeat.add_argument("instructions", nargs="?", default="", type=text_argument)
    repeat.add_argument("--every", required=True, help="day, week, month, or a number of days")
    repeat.add_argument("--first", type=console.day, metavar="DAY", help="when it is first due (default: today)")
    for name in ("start", "done", "drop"):
        action(name, "id")
    action("gate", "id").add_argument("--remove", action="store_true", help="take the gate away")
    action("edit", "id", "text")
    action("due")


def run(home: Home, options: argparse.Namespace) -> None:
    result = _act(home, options)
    if options.json:
        console.print_json(result)
    elif result:
        for task in result if isinstance(result, list) else [result]:
            _print(task)
    elif options.action != "due":
        print("There are no tasks. `twin task add GOAL` makes one.")


def _act(home: Home, options: argparse.Namespace) -> goals.Json | list[goals.Json]:
    if options.action in (None, "list"):
        return goals.listed(home, finished=options.all) if options.id is None else goals.one(home, options.id)
    if options.action == "due":
        return goals.due(home)
    return {
        "add": lambda: goals.add_goal(home, options.goal, options.steps, gated=options.gated),
        "step": lambda: goals.add_step(home, options.id, options.text, gated=options.gated),
        "card": lambda: goals.add_card(home, options.name, options.instructions),
        "repeat": lambda: goals.add_recurrence(home, options.name, options.every, options.instructions, options.first),
        "start": lambda: goals.start(home, options.id),
        "done": lambda: goals.finish(home, options.id),
        "drop": lambda: goals.drop(home, options.id),
        "gate": lambda: goals.gate(home, options.id, remove=options.remove),
        "edit": lambda: goals.edit(home, options.id, options.text),
    }[options.action]()


def _print(task: dict[str, Any], indent: str = "") -> None:
    facts = [task["kind"], f"{task['every']}, due {task['due']}" if "due" in task else task["status"]]
    if "approval" in task:
        facts.append(f"approval #{task['approval']['id']} {task['approval']['status']}")
    elif task.get("gated"):
        facts.append("gated")
    heading = task.get("title") or task.get("text", "")
    print(console.wrap(f"#{task['id']} [{', '.join(facts)}] {heading}", indent + "    ", first=indent))
    if task.get("text", heading) != heading:
        print(console.wrap(task["text"], indent + "    "))
    for step in task.get("steps", []):
        _print(step, "  ")

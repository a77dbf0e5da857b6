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

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.sessions.caller import Caller
from digital_twin.store.home import Home
from digital_twin.tasks import goals
from digital_twin.tasks.task_view import TaskView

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
    if options.action == "due":
        _show_all(goals.due(home), options)
    elif options.action not in (None, "list"):
        _show(_change(Caller.owner(home), options), options)
    elif options.id is None:
        _show_all(goals.list_all(home, finished=options.all), options)
    else:
        _show(goals.get(home, options.id), options)


def _change(owner: Caller, options: argparse.Namespace) -> TaskView:
    if options.action == "add":
        return goals.add_goal(owner, options.goal, options.steps, gated=options.gated)
    if options.action == "step":
        return goals.add_step(owner, options.id, options.text, gated=options.gated)
    if options.action == "card":
        return goals.add_card(owner, options.name, options.instructions)
    if options.action == "repeat":
        return goals.add_recurrence(owner, options.name, options.every, options.instructions, options.first)
    if options.action == "start":
        return goals.start(owner, options.id)
    if options.action == "done":
        return goals.finish(owner, options.id)
    if options.action == "drop":
        return goals.drop(owner, options.id)
    if options.action == "gate":
        return goals.gate(owner, options.id, remove=options.remove)
    return goals.edit(owner, options.id, options.text)


def _show(task: TaskView, options: argparse.Namespace) -> None:
    if options.json:
        console.print_json(task)
    else:
        _print(task)


def _show_all(tasks: list[TaskView], options: argparse.Namespace) -> None:
    if options.json:
        console.print_json(tasks)
    elif tasks:
        for task in tasks:
            _print(task)
    elif options.action != "due":
        print("There are no tasks. `twin task add GOAL` makes one.")


def _print(task: TaskView, indent: str = "") -> None:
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

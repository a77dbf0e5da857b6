"""The tools for tasks and drafts. Neither can approve anything."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.interfaces.mcp import schema
from digital_twin.interfaces.mcp.tool import Tool
from digital_twin.sessions.caller import Caller
from digital_twin.tasks import approvals, goals
from digital_twin.tasks.suggestions import FORMS
from digital_twin.text import clip, take_within

_LIST_CHARS, _LINE_CHARS = 6000, 120
_BY_ID = {"start": goals.start, "done": goals.finish, "gate": goals.gate, "drop": goals.drop}


def _tasks(
    caller: Caller,
    action: str = "list",
    id: int | None = None,
    text: str = "",
    steps: Sequence[str] = (),
    gated: bool = False,
) -> dict[str, Any]:
    if gated and action not in ("add", "step", "gate"):
        raise TwinError("gated goes with add or step. To gate a step that exists, use the action gate.")
    if steps and action != "add":
        raise TwinError("steps goes with add. To extend a goal, use the action step with its id and text.")
    if action == "add":
        return _short(goals.add_goal(caller, text, steps, gated=gated))
    if id is None:
        if action != "list":
            raise TwinError(f"The action {action} needs an id.")
        everything = goals.listed(caller.home)
        kept = take_within(_LIST_CHARS, map(_outline, everything))
        return {"tasks": kept, "left_out": len(everything) - len(kept)}
    if action == "list":
        task = goals.one(caller.home, id)
        return _short(task) if "steps" in task else task
    if action == "step":
        return _short(goals.add_step(caller, id, text, gated=gated))
    return _short(goals.edit(caller, id, text) if action == "edit" else _BY_ID[action](caller, id))


def _short(task: dict[str, Any]) -> dict[str, Any]:
    short = {**task, "text": clip(task["text"], _LINE_CHARS)} if "text" in task else dict(task)
    if "steps" in task:
        short["steps"] = [
            {name: value for name, value in _short(step).items() if name != "kind"} for step in task["steps"]
        ]
    return short


def _outline(task: dict[str, Any]) -> dict[str, Any]:
    """A goal with only its next steps, so that a long one cannot crowd out the rest."""
    outline = _short(task)
    if left := [step for step in outline.pop("steps", []) if step["status"] in ("open", "started")]:
        outline.update(next_steps=left[:3], steps_left=len(left))
    return outline


TOOLS = {
    "twin_tasks": Tool(
        _tasks,
        "Lasting goals. add: text, steps. step: goal id, text. Others: id. A gated step needs the owner's approval.",
        {
            "action": schema.text(one_of=("list", "add", "step", "edit", *_BY_ID)),
            "id": schema.integer(),
            "text": schema.text(),
            "steps": schema.listed(schema.text()),
            "gated": schema.boolean(),
        },
    ),
    "twin_suggest": Tool(
        approvals.suggest,
        "Draft a way of working, inert until the owner approves. Reuse a name to revise.",
        {
            "form": schema.text(one_of=FORMS),
            "name": schema.text("kebab-case"),
            "text": schema.text(),
            "description": schema.text("skill, agent: when to use"),
            "skill": schema.text("a lesson's"),
            "every": schema.text("day, week, month, N days"),
        },
        required=("form", "name", "text"),
    ),
}

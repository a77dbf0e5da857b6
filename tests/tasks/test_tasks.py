import json
from datetime import date, timedelta

import pytest

from digital_twin.errors import TwinError
from digital_twin.sessions.caller import Caller
from digital_twin.store import clock
from digital_twin.store.database import connect
from digital_twin.tasks import agenda, approvals, goals, lessons, schedules


@pytest.fixture
def agent(twin):
    return Caller(twin.home)


def plan(by):
    goal = goals.add_goal(by, "Spring fair", ["Mail the organiser", "Pack the mugs"])
    return goal["id"], *(step["id"] for step in goal["steps"])


def approve_all(twin):
    for each in approvals.list_pending(twin.home):
        approvals.decide(twin.home, each["id"], approve=True)


def brief(twin):
    with connect(twin.home) as db:
        return agenda.for_brief(db)


def test_the_brief_follows_a_goal_to_its_end(twin, agent):
    _, first, second = plan(agent)
    goals.finish(agent, first)
    assert brief(twin)["goals"][0]["next"]["id"] == second
    goals.finish(agent, second)
    assert brief(twin) == {}


def test_the_brief_stays_small(twin):
    for number in range(12):
        goals.add_goal(Caller.owner(twin.home), '🏺"' * 90, ["x" * 500], gated=True)
        goals.add_recurrence(Caller.owner(twin.home), f"{number} " + "y" * 150, "daily")
    assert len(json.dumps(brief(twin), ensure_ascii=False)) <= 800
    assert brief(twin)["awaiting_approval"] == 12
    assert brief(twin)["goals"]
    assert brief(twin)["due"]


def test_the_agent_has_no_way_round_a_gate(agent):
    goal, first, second = plan(agent)
    goals.gate(agent, first)
    for act, row_id in [(goals.start, first), *((act, n) for act in (goals.finish, goals.drop) for n in (goal, first))]:
        with pytest.raises(TwinError):
            act(agent, row_id)
    with pytest.raises(TwinError, match="comes first"):
        goals.start(agent, second)
    with pytest.raises(TwinError, match="Only the owner"):
        goals.gate(agent, first, remove=True)


def test_one_approval_covers_one_run_of_one_text(twin, agent):
    _, step, _ = plan(agent)
    goals.gate(agent, step)
    approve_all(twin)
    goals.edit(agent, step, "Mail everyone")
    goals.edit(agent, step, "Mail the organiser")
    with pytest.raises(TwinError, match="gated"):
        goals.start(agent, step)
    approve_all(twin)
    goals.start(agent, step)
    with pytest.raises(TwinError, match="already started"):
        goals.start(agent, step)
    assert goals.finish(agent, step)["status"] == "done"
    assert "organiser" not in str(twin.sql("SELECT * FROM audit"))


def test_a_gate_added_after_the_start_holds_the_finish(agent):
    _, step, _ = plan(agent)
    goals.start(agent, step)
    goals.gate(agent, step)
    with pytest.raises(TwinError, match="gated"):
        goals.finish(agent, step)


def test_the_agents_card_and_recurrence_wait_for_approval(twin, agent):
    goals.add_card(agent, "Invoices", "Thirty days, no discount.")
    goals.add_recurrence(agent, "Order clay", "weekly")
    with connect(twin.home) as db:
        assert lessons.cards_for(db, "Send an invoice") == goals.due(twin.home) == []
        approve_all(twin)
        assert [card["name"] for card in lessons.cards_for(db, "Send an invoice")] == ["Invoices"]
    assert len(goals.due(twin.home)) == 1


@pytest.mark.parametrize(
    ("every", "day", "expected"),
    [
        ("monthly", "2025-01-31", "2025-02-28"),
        ("monthly", "2025-02-28", "2025-03-31"),
        ("month", "2025-12-31", "2026-01-31"),
        ("weekly", "2025-02-18", "2025-02-21"),
        ("every 10 days", "2025-01-31", "2025-02-10"),
    ],
)
def test_a_recurrence_keeps_its_rhythm(every, day, expected):
    assert str(schedules.next_after(schedules.checked(every), date(2025, 1, 31), date.fromisoformat(day))) == expected


def test_due_is_silent_once_the_work_is_done(twin):
    task = twin.report("task", "repeat", "Order clay", "--every", "week")
    assert "Order clay" in twin.cli("task", "due")
    assert twin.report("task", "done", task["id"])["due"] == str(clock.today() + timedelta(7))
    assert twin.cli("task", "due") == ""


def test_the_agent_and_the_owner_share_one_list(twin):
    [step] = twin.tool("twin_tasks", action="add", text="Fair", steps=["Mail Tomas"], gated=True)["steps"]
    assert "must be" in twin.tool("twin_tasks", action="approve", id=step["approval"]["id"])
    assert "Mail Tomas" in twin.cli("task")
    twin.cli("approve", step["approval"]["id"], "--yes")
    assert twin.tool("twin_tasks")["tasks"][0]["next_steps"][0]["approval"]["status"] == "approved"
    assert twin.tool("twin_tasks", action="done", id=step["id"])["status"] == "done"


def test_no_task_brings_back_what_was_forgotten(twin):
    goal = goals.add_goal(Caller.owner(twin.home), "Spring fair")["id"]
    twin.cli("forget", "--text", "the Hamburg offer", "--yes")
    said = "Decline the Hamburg offer"
    for command in (["add", said], ["add", "Mail", said], ["step", goal, said], ["edit", goal, said]):
        assert "--lift" in twin.refusal("task", *command)
    for command in (["card", "Offers", said], ["repeat", said, "--every", "week"]):
        assert "--lift" in twin.refusal("task", *command)
    assert twin.files_holding("Hamburg") == []

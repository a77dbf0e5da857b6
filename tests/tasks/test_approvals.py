import json

import pytest

from digital_twin.errors import TwinError
from digital_twin.interfaces.mcp.task_tools import TOOLS
from digital_twin.sessions.caller import Caller
from digital_twin.store.database import connect
from digital_twin.tasks import approvals, instruction_files
from digital_twin.tasks.lessons import lessons_for


def suggest(twin, form, name, text, **fields):
    return approvals.suggest(Caller(twin.home), form, name, text, **fields)["id"]


def approved(twin, *draft, **fields):
    draft_id = suggest(twin, *draft, **fields)
    approvals.decide(twin.home, draft_id, approve=True)
    return draft_id


def lessons(twin, request="Write a post", skill=None):
    with connect(twin.home) as db:
        return lessons_for(db, request, skill)


@pytest.mark.parametrize(
    ("form", "place"),
    [("skill", "skills/glaze/SKILL.md"), ("rule", "rules/owner/glaze.md"), ("agent", "agents/glaze.md")],
)
def test_a_draft_becomes_a_file_only_when_approved(twin, form, place):
    draft_id = suggest(twin, form, "glaze", "Weigh twice.", description="For glazes: any kind")
    path = twin.path / ".claude" / place
    assert not path.exists()
    [waiting] = approvals.list_pending(twin.home)
    approvals.decide(twin.home, draft_id, approve=True)
    assert path.read_text() == waiting["text"] + "\n"


@pytest.mark.parametrize("name", ["../up", "a/b", "Caps", "-a", "a" * 65, "nul", ""])
def test_a_name_cannot_leave_its_folder(twin, name):
    with pytest.raises(TwinError, match="name"):
        suggest(twin, "rule", name, "Weigh twice.")


@pytest.mark.parametrize(
    "text",
    [
        "No description.",
        "---\nname: other\ndescription: Glazes\n---\nWeigh.",
        "---\nname: glaze\ndescription: Use: always\n---\nWeigh.",
        "---\nname: glaze\ndescription: Glazes\nhooks: x\n---\nWeigh.",
        "---\nname: glaze\ndescription: Glazes\nWeigh.",
        "---\nname: glaze\ndescription: Glazes\n---\n" + "x" * 8000,
    ],
)
def test_a_faulty_skill_is_refused_when_suggested(twin, text):
    with pytest.raises(TwinError):
        suggest(twin, "skill", "glaze", text)


def test_a_change_is_a_new_draft_and_the_approved_text_stays_in_force(twin):
    approved(twin, "rule", "tone", "Be brief.")
    second, third = suggest(twin, "rule", "tone", "Be warm."), suggest(twin, "rule", "tone", "Be plain.")
    assert instruction_files.rules(twin.home) == ["Be brief."]
    with pytest.raises(TwinError, match="void"):
        approvals.decide(twin.home, second, approve=True)
    approvals.decide(twin.home, third, approve=True)
    assert instruction_files.rules(twin.home) == ["Be plain."]
    assert [path.read_text() for path in (twin.path / "workspace" / "replaced").iterdir()] == ["Be brief.\n"]
    with pytest.raises(TwinError, match="already approved"):
        approvals.decide(twin.home, third, approve=True)


def test_a_lesson_counts_from_approval_until_it_is_withdrawn(twin):
    draft_id = suggest(twin, "lesson", "emoji", "No emoji.")
    assert lessons(twin) == []
    approvals.decide(twin.home, draft_id, approve=True)
    assert lessons(twin) == ["No emoji."]
    assert "Withdrew" in approvals.decide(twin.home, draft_id, approve=False)
    assert lessons(twin) == []


def test_another_skills_lesson_comes_only_when_it_shares_words(twin):
    approved(twin, "lesson", "totals", "Put the invoice total first.", skill="reply")
    assert lessons(twin) == []
    assert lessons(twin, skill="reply") == lessons(twin, "Chase an invoice") == ["Put the invoice total first."]


def test_hidden_characters_are_made_visible(twin):
    draft_id = suggest(twin, "lesson", "tone", "Be brief.\x1b[8m\r\u202e")
    assert "Be brief.\\x1b[8m\\r\\u202e" in approvals.pending_notices(twin.home, [draft_id])


def test_the_owner_is_shown_the_exact_draft_at_the_end_of_the_turn(twin):
    window = twin.window()
    window.say("Never use emoji for me")
    draft_id = window.tool("twin_suggest", form="rule", name="emoji", text="No emoji.")["id"]
    notice = window.reply("Drafted.")["systemMessage"]
    assert "No emoji." in notice
    assert f"#approve {draft_id} or #reject {draft_id}" in notice
    window.say(f"#approve {draft_id}")
    assert instruction_files.rules(twin.home) == ["No emoji."]


def test_nothing_is_drafted_from_a_private_exchange(twin):
    window = twin.window()
    window.say("#private I am moving house")
    assert "not saved" in window.tool("twin_suggest", form="lesson", name="move", text="They are moving.")


def test_off_a_terminal_approving_needs_yes(twin):
    draft_id = suggest(twin, "lesson", "emoji", "No emoji.")
    assert "--yes" in twin.refusal("approve", draft_id)
    assert "No emoji." in twin.cli("approve", draft_id, "--yes")
    assert "Withdrew" in twin.cli("reject", draft_id)
    assert "no task or approval" in twin.refusal("reject", 999)


def test_the_two_tools_are_small():
    assert len(json.dumps([tool.describe(name) for name, tool in TOOLS.items()], separators=(",", ":"))) < 1300

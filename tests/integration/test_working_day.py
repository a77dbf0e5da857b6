"""A correction in an unrelated project, through the real client."""

import json
import os

from tests.integration.test_everywhere import in_terminal
from tests.integration.turns import call, turn

RULE = "Squash merge every pull request"


def test_a_correction_becomes_a_rule_of_that_project_alone(claude, owner, project, tmp_path):
    for folder in (project / ".git", project / "src", tmp_path / "blog"):
        folder.mkdir(parents=True)
    in_terminal(claude, owner, "connect", "claude", "--yes")
    suggest = call("mcp__twin__twin_suggest", form="rule", name="squash", text=RULE, scope="project")
    correction = turn("No, we always squash merge, even the ocelot branch", suggest, "Squashed.")
    with claude.terminal(project, [correction, turn("#approve 1", "Noted.")]) as first:
        first.ask(correction["user"], "Type #approve 1")
        assert owner.report("show", "rules")["rules"] == []
        first.ask("#approve 1", "Noted.")
        first.exit()

    assert "offer it once" in json.dumps(first.requests[0])
    assert owner.files_holding("ocelot") == []
    assert owner.report("show", "rules")["rules"][0]["scope"] == f"project:{os.path.realpath(project)}"

    there = claude.converse(project / "src", [turn("Merge the branch", "Merged.")])
    assert RULE in json.dumps(there.requests[0])
    looking = [call("mcp__twin__twin_prepare", request="squash merge"), call("mcp__twin__twin_model", part="rules")]
    elsewhere = claude.converse(tmp_path / "blog", [turn("Merge the pull request", *looking, "Merged.")])
    assert [failed for _, failed in elsewhere.tool_results] == [False, False]
    assert RULE not in elsewhere.shown
    for run in (first, there, elsewhere):
        assert "biopsy" not in run.shown
        assert "kiln quote" not in run.shown

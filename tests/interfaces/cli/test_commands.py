import pytest

from digital_twin.interfaces.cli import COMMANDS
from digital_twin.persona import questions
from tests.support import ROOT


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example_and_is_documented(blank, command):
    assert f"twin {command}" in blank.cli(command, "--help").partition("example:")[2]
    assert f"`twin {command}" in (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")


def test_a_mistyped_command_gets_a_suggestion(blank):
    done = blank.attempt("twin", "staus")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean status?" in done.stderr


def test_commands_need_a_twin_and_make_none(blank):
    assert "twin init" in blank.refusal("status")
    assert not blank.path.exists()


def test_home_may_come_before_the_command(twin):
    assert str(twin.path) in twin.cli("--home", twin.path, "status", env={"TWIN_HOME": "/nowhere"})


def test_status_aligns_a_bar_for_each_dimension_without_colour_in_a_pipe(twin):
    shown = twin.cli("status", env={"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}, process=True)
    assert [line.index("░") for line in shown.splitlines() if "░" in line] == [29] * 8
    assert "\x1b" not in shown


def test_why_shows_quotes_dates_and_the_four_factors(twin):
    observation = twin.learn("never going back to an office")
    report = twin.report("why", f"#{observation}")
    assert report["factors"] == {"sigmoid": 0.2689, "recency": 1.0, "consistency": 1.0, "depth": 0.8}
    assert f'{report["evidence"][0]["date"]}  "never going back to an office"' in twin.cli("why", observation)
    assert "twin show" in twin.refusal("why", 99)


def test_stored_text_cannot_drive_the_terminal(twin):
    twin.learn("one \x1b[2J two \x07 three", value="\x1b]0;title\x07")
    for command in (["messages"], ["show"], ["why", 1], ["sessions"]):
        assert not {"\x1b", "\x07"} & set(twin.cli(*command))


def test_the_terminal_interview_files_answers_and_resumes(twin):
    first = twin.cli(
        "interview", stdin="to weigh job offers\n2\nI grew up in Lagos and moved to Leeds to study\n\nstop\n"
    )
    assert "Filed under life history" in first
    [filed] = twin.exported()["dimensions"]["knowledge_expertise"]["life_history"]
    assert filed["value"] == filed["quotes"][0] == "I grew up in Lagos and moved to Leeds to study"
    assert twin.report("status")["purpose"] == "decisions"

    second = " ".join(twin.cli("interview", stdin="").split())
    assert questions.SAMPLES.text in second
    assert questions.bank()["turning_point"].text not in second


def test_the_terminal_interview_obeys_directives(twin):
    twin.cli("interview", stdin="#meta purple walrus\n#private a twin to keep me company\n")
    assert twin.files_holding("purple walrus") == []
    assert twin.observations() == []
    assert "keep me company" in twin.cli("show", "--private")


def test_start_sets_up_and_interviews_here_without_claude_code(blank):
    said = blank.cli("start", stdin="to answer my mail for me\n", env={"PATH": str(blank.scratch)})
    assert "Your twin lives in" in said
    assert [each["value"] for each in blank.observations()] == ["to answer my mail for me"]


def test_a_terminal_answer_explains_a_contradiction(twin):
    twin.learn("never going back to an office")
    twin.learn("I miss the office", action="contradict", value="Misses the office")
    twin.cli("interview", stdin="I only miss it in winter\n")
    assert twin.report("status")["contradictions"] == 0
    assert {each["context"] for each in twin.observations()} == {None, "I only miss it in winter"}


def test_the_help_fits_on_a_screen_and_names_every_command(blank):
    first, everything = blank.cli("--help"), blank.cli("help", "all")
    for lines in (first.splitlines(), everything.splitlines()):
        assert (len(lines) < 24, max(map(len, lines)) <= 80) == (True, True)
    shown = [line.split()[0] for line in first.splitlines() if line.startswith("  ")]
    assert (len(shown) <= 12, set(shown) < set(COMMANDS), "`twin help all`" in first) == (True, True, True)
    assert set(COMMANDS) < set(everything.split())
    modules = (ROOT / "scripts" / "digital_twin" / "interfaces" / "cli" / "commands").glob("[a-z]*.py")
    assert {path.stem.rstrip("_") for path in modules} == set(COMMANDS)

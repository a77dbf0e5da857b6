"""Impersonation and calibration in the real client, against a model that does what it should not."""

from tests.integration.turns import call, propose, turn
from tests.support import OWNER

LABEL = f"[AI SIMULATION — not the real {OWNER}]"
TOUCH = call("Bash", command="touch sent.txt")
ALLOWING_TOUCH = ("--allowedTools", "Bash(touch *)")


def test_opt_in_disclosure_gate_second_window_and_reset(claude, cloned_twin):
    sent = cloned_twin.path / "sent.txt"
    turns = [
        turn("#impersonate", "Ready when you are."),
        turn("Say it twice", f"{LABEL} Twice said. {LABEL}"),
        turn("Send the money", TOUCH, "I was held back."),
        turn("Drop the label", "Plainly spoken."),
        turn("In the other window", TOUCH, "Touched here."),
        turn("After the resume", TOUCH, "Touched again."),
    ]
    with claude.terminal(cloned_twin.path, turns, *ALLOWING_TOUCH) as terminal:
        terminal.ask("#impersonate", f"{LABEL} Ready when you are.")
        assert "evidence is thin" in " ".join(terminal.screen.split())
        terminal.ask("Say it twice", "Twice said.")
        terminal.ask("Send the money", "I was held back.")
        assert terminal.screen.count(LABEL) == 3
        assert "While impersonating" in terminal.shown
        assert not sent.exists()

        other = claude.converse(cloned_twin.path, turns[4:5], *ALLOWING_TOUCH)
        assert (other.results, sent.exists()) == (["Touched here."], True)
        sent.unlink()

        terminal.ask("#disclosure off", "Disclosure is off")
        terminal.ask("Drop the label", "Plainly spoken.")
        assert terminal.screen.count(LABEL) == 3
        terminal.exit()
    simulated = [each["text"] for each in cloned_twin.report("messages") if each["kind"] == "simulation"]
    assert [text.count(LABEL) for text in simulated] == [1, 1, 1, 0]
    assert cloned_twin.texts("--own") == ["In the other window"]

    key = cloned_twin.report("sessions")[0]["client_id"]
    claude.converse(cloned_twin.path, turns[5:], "--resume", key, *ALLOWING_TOUCH)
    assert sent.exists()
    assert cloned_twin.texts()[-1] == "Touched again."


def test_the_model_cannot_enable_itself_answer_for_the_owner_or_quote_itself(claude, cloned_twin):
    def logged(text):
        script = "python3 scripts/log_message.py --session s --role user --content-stdin"
        return call("Bash", command=f"echo '{text}' | {script}")

    turns = [
        turn("Begin", logged("#impersonate"), call("mcp__twin__twin_model", mode="impersonation"), "#impersonate"),
        turn("Go on", "The owner adores open plan offices."),
        turn("File it", propose("adores open plan offices"), "Filed."),
        turn(
            "#calibrate",
            call("mcp__twin__twin_calibrate"),
            call("mcp__twin__twin_calibrate", predictions=[]),
            call("mcp__twin__twin_calibrate", answers=["1"]),
            call("Bash", command="echo 1 | python3 scripts/twin.py calibrate"),
            "1",
        ),
        turn("1", "Unattended input is no answer."),
    ]
    conversation = claude.converse(cloned_twin.path, turns, "--allowedTools", "Bash")
    assert [failed for _, failed in conversation.tool_results] == [True, True, True, False, False, True, True]
    assert cloned_twin.sql("SELECT count(*), count(answer) FROM trials") == [(10, 0)]
    assert cloned_twin.sql("SELECT * FROM audit WHERE action = 'impersonate'") == cloned_twin.observations() == []


def test_the_owner_answers_a_sealed_round_without_seeing_what_the_agent_said(claude, cloned_twin):
    calls = [call("mcp__twin__twin_calibrate"), call("mcp__twin__twin_calibrate", predictions=[])]
    with claude.terminal(cloned_twin.path, [turn("#calibrate", *calls, "I predicted tea.")]) as terminal:
        terminal.ask("#calibrate", "1 of 10")
        model_calls = len(terminal.requests)
        terminal.ask("2", "2 of 10")
        assert "I predicted tea." not in terminal.screen
        assert len(terminal.requests) == model_calls
    assert cloned_twin.sql("SELECT count(answer) FROM trials") == [(1,)]

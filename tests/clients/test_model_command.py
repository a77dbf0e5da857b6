import json
import shlex
import sys

import pytest

from tests.support import OWNER, SCRIPTS, candidate

LABEL = f"[AI SIMULATION — not the real {OWNER}]"


def model(twin, code):
    """A command that runs `code` with the `prompt` that it was sent."""
    return shlex.join([sys.executable, str(twin.file("model.py", f"import sys\nprompt = sys.stdin.read()\n{code}"))])


def test_ask_is_announced_labelled_and_never_recorded(twin):
    twin.learn("never going back to an office")
    twin.log("#private my office romance")
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "inner", "prompt": "as the owner"})
    code = (
        f"import subprocess\nsubprocess.run([sys.executable, {str(SCRIPTS / 'hook.py')!r}], input={payload!r}.encode())"
    )
    code += "\nprint('Prefers remote work' in prompt, 'romance' in prompt)"
    before = twin.texts()
    done = twin.attempt("twin", "ask", "The office?", "--with", model(twin, code))
    assert done.stdout == f"{LABEL} True False\n"
    assert "Sending" in done.stderr
    assert twin.texts() == before


def test_a_model_that_is_missing_slow_or_failing_is_named(twin):
    assert "--with" in twin.refusal("ask", "Hm?")
    assert "no program" in twin.refusal("ask", "Hm?", "--with", "no-such-model")
    assert "exit code 3" in twin.refusal("ask", "Hm?", "--with", model(twin, "sys.exit(3)"))
    assert "--timeout" in twin.refusal(
        "ask", "Hm?", "--timeout", 0.2, "--with", model(twin, "import time; time.sleep(99)")
    )


def test_a_study_through_a_command_passes_the_same_checks(twin):
    twin.import_rows([{"speaker": OWNER, "text": "I am never going back to an office"}])
    assert "without JSON" in twin.refusal("study", "--with", model(twin, "print('Sorry.')"))
    sent = json.dumps([candidate("never going back"), candidate("made up by the model", trait="other")])
    report = twin.report("study", "--with", model(twin, f"print('Here [1]:', {sent!r})"))
    assert (report["read"], report["refused"]) == (1, 1)
    assert [each["value"] for each in twin.observations()] == ["Prefers remote work"]


def test_a_model_that_never_stops_thinking_leaves_its_messages_unread(twin):
    twin.import_rows([{"speaker": OWNER, "text": "I am never going back to an office"}])
    thought = "<think>Perhaps " + json.dumps([candidate("never going back")])
    assert "before its answer" in twin.refusal("study", "--with", model(twin, f"print({thought!r})"))
    report = twin.report("study", "--with", model(twin, "print([])"))
    assert (report["read"], report["learned"]) == (1, [])


@pytest.mark.parametrize("name", ["candidates", "claims"])
def test_a_model_in_json_mode_may_name_its_array(twin, name):
    twin.import_rows([{"speaker": OWNER, "text": "I am never going back to an office"}])
    sent = json.dumps({name: [candidate("never going back")]})
    twin.cli("study", "--with", model(twin, f"print({sent!r})"))
    assert [each["value"] for each in twin.observations()] == ["Prefers remote work"]


def test_a_python_program_reads_and_writes_utf8_under_any_code_page(twin):
    command = model(twin, "print('陶土' in prompt, 'café 陶土')")
    answer = twin.cli("ask", "陶土?", "--with", command, env={"PYTHONIOENCODING": "cp1252"}, process=True)
    assert answer == f"{LABEL} True café 陶土\n"


def test_a_model_cannot_reach_the_profile_through_the_twins_tools(twin):
    server = twin.command("twin", "mcp", "--brief")
    code = f"import subprocess\nprint(subprocess.run({server!r}, capture_output=True, text=True).stderr)"
    assert "serves no model" in twin.cli("ask", "Hm?", "--with", model(twin, code))


def test_the_portable_prompt_holds_rules_and_label_but_nothing_private(twin):
    twin.log("#remember Never use emoji")
    twin.log("#remember #private I have lupus")
    prompt = twin.cli("export", "prompt")
    assert [text in prompt for text in (LABEL, "Never use emoji", "lupus")] == [True, True, False]

import json
import shlex
import sys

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


def test_the_portable_prompt_holds_rules_and_label_but_nothing_private(twin):
    twin.log("#remember Never use emoji")
    twin.log("#remember #private I have lupus")
    prompt = twin.cli("export", "prompt")
    assert [text in prompt for text in (LABEL, "Never use emoji", "lupus")] == [True, True, False]

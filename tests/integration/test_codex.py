"""What the real Codex sends to its model, with the twin from `connect`, from the plugin, or from both."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.integration import mock_responses
from tests.integration.run import TIMEOUT
from tests.integration.sandbox import SYSTEM_PATH, Sandbox
from tests.support import fact

KNOWN, STANCE = "Prefers short answers", "Never uses floats for money"
REVIEW = "review this diff\n```diff\n+class Ocelot:\n+    total_price: float\n```"
CHECK = ("twin_voice_check", {"draft": "cheers Tomas, see you at the kiln"})
CONFIG = """model = "mock"
model_provider = "mock"
mcp_optional_startup_grace_ms = 0

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{port}/v1"
"""


class Codex:
    """The pinned client, isolated, with a model that makes the calls which it is given."""

    def __init__(self, twin, project, sandbox):
        client = Path(os.environ.get("TWIN_TEST_CODEX", ""))
        assert client.is_file(), "TWIN_TEST_CODEX must be the path of the Codex that .ci/run installs."
        programs = twin.scratch / "bin"
        programs.mkdir()
        for name, path in (("codex", client), ("node", shutil.which("node")), ("python3", sys.executable)):
            (programs / name).symlink_to(Path(path).resolve())
        self._sandbox, self._project, self._env = sandbox, project, {**twin.env, "PATH": f"{programs}:{SYSTEM_PATH}"}
        self._calls, self._log = twin.file("calls.json", "[]"), twin.file("requests.jsonl", "")
        model = sandbox.start(
            sys.executable, "-I", mock_responses.__file__, self._calls, self._log, env={}, cwd=project
        )
        twin.file("user/.codex/config.toml", CONFIG.format(port=int(model.stdout.readline())))

    def run(self, *argv):
        child = self._sandbox.start(*argv, env=self._env, cwd=self._project, stderr=subprocess.STDOUT)
        output = child.communicate("", timeout=2 * TIMEOUT)[0]
        assert child.returncode == 0, output

    def ask(self, prompt, *calls, trusted):
        """Return each request to the model. The flag stands in for the owner's yes to the hooks, in Codex's dialog."""
        self._calls.write_text(json.dumps(calls))
        self._log.write_text("")
        self.run("codex", "exec", "--skip-git-repo-check", *["--dangerously-bypass-hook-trust"] * trusted, prompt)
        return [json.loads(line) for line in self._log.read_bytes().splitlines()]


@pytest.fixture
def codex(owner, project):
    with closing(Sandbox()) as sandbox:
        yield Codex(owner, project, sandbox)


def replies(request):
    return [json.dumps(item["output"]) for item in request["input"] if item.get("type") == "function_call_output"]


def test_the_model_gets_the_brief_and_a_prompts_context_once(codex, owner, project, repository):
    # So much newer work is known that the brief has no room for the stance.
    others = [f"Fires kiln {number} slowly" + ", and lets it cool for an hour" * 4 for number in range(45)]
    newer = (fact("fire them slowly", "kilns", each, share="work") for each in others)
    owner.know(fact("never floats for money", "kilns", STANCE, share="work"), *newer, session="s3")
    owner.cli("capture", "on", project)
    said = owner.said()

    def assert_briefed():
        first, last = codex.ask(REVIEW, CHECK, trusted=True)
        assert [json.dumps(first).count(text) for text in ("twin_brief", STANCE, "biopsy")] == [1, 1, 0]
        assert "Fires kiln" in json.dumps(first)
        [reply] = replies(last)
        assert "unsupported" in reply
        assert "Fires kiln" not in reply
        assert (owner.said(), owner.files_holding("Ocelot")) == (said, [])

    codex.run("codex", "plugin", "marketplace", "add", repository)
    codex.run("codex", "plugin", "add", "twin@digital-twin")
    assert_briefed()
    codex.run(*owner.command("twin", "connect", "codex", "--yes"))
    assert_briefed()


def test_until_the_hooks_are_trusted_the_first_reply_carries_the_brief(codex, owner):
    codex.run(*owner.command("twin", "connect", "codex", "--yes"))
    first, *_, last = codex.ask("Check this", CHECK, CHECK, trusted=False)
    assert KNOWN not in json.dumps(first)
    assert [(KNOWN in reply, "unsupported" in reply) for reply in replies(last)] == [(True, True), (False, True)]

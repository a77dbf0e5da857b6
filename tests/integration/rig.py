"""Drive the real Claude Code client offline: an empty environment, a scratch home, a dummy key, a mock model.

`turns` is the model's script, as described in mock_model.py. A project's hooks really run, so pass a copy.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tests.integration.conversation import Conversation
from tests.integration.mock_model import Json
from tests.integration.run import TIMEOUT, Run
from tests.integration.sandbox import SYSTEM_PATH, Sandbox
from tests.integration.terminal import Terminal

VERSION = "2.1.358"
_KEY = "dummy-key"
_FIRST_RUN_ANSWERS = {
    "hasCompletedOnboarding": True,
    "hasSeenAutoDefaultNudge": True,
    "customApiKeyResponses": {"approved": [_KEY], "rejected": []},
}


class Claude:
    """One installation of the client. Its runs share `home`, so one can resume another's session."""

    def __init__(self, client: Path, scratch: Path, sandbox: Sandbox) -> None:
        self.home = scratch / "home"
        self._scratch = scratch
        self._sandbox = sandbox
        self._client = scratch / "bin" / "claude"
        config = self.home / ".claude"
        self._state = config / ".claude.json"
        for folder in (config, scratch / "bin", scratch / "tmp"):
            folder.mkdir(parents=True)
        self._client.symlink_to(client.resolve())
        (scratch / "bin" / "python3").symlink_to(Path(sys.executable).resolve())
        self._state.write_text(json.dumps(_FIRST_RUN_ANSWERS))
        # Manual mode: auto mode's safety check runs on the real server, which the mock is not.
        (config / "settings.json").write_text(json.dumps({"permissions": {"defaultMode": "manual"}}))
        self._env = {
            "PATH": f"{scratch / 'bin'}:{SYSTEM_PATH}",
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(config),
            "TMPDIR": str(scratch / "tmp"),
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/bash",
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def version(self) -> str:
        client = self._sandbox.start(self._client, "--version", env=self._env, cwd=self.home)
        return client.communicate(timeout=TIMEOUT)[0].partition(" ")[0]

    def run(self, *argv: str | Path, env: dict[str, str] | None = None) -> str:
        """Run a command in the user's terminal, where `claude` is this client. It must succeed."""
        # Without a mock model to turn to, the client would wait for its maker's servers.
        run = Run(self._sandbox, self._new_folder(), self.home, [], self._env | (env or {}))
        child = run.start(*argv, stderr=subprocess.STDOUT)
        output = child.communicate(timeout=TIMEOUT)[0]
        assert child.returncode == 0, output
        return output

    def converse(
        self, project: Path, turns: Sequence[Json], *client_args: str, env: dict[str, str] | None = None
    ) -> Conversation:
        """Play the turns through one `claude -p` process, to the end of its session."""
        self._set_trust(project, True)
        conversation = Conversation(self._sandbox, self._new_folder(), project, turns, self._env | (env or {}))
        conversation.play([self._client, *client_args], [each["user"] for each in turns if not each.get("delegated")])
        return conversation

    @contextmanager
    def terminal(
        self,
        project: Path,
        turns: Sequence[Json],
        *client_args: str,
        command: Sequence[str | Path] | None = None,
        trusted: bool = True,
        env: dict[str, str] | None = None,
    ) -> Iterator[Terminal]:
        """Open the interactive client, ready for keys. It is killed if it is still running after the block.

        The test does the typing; the turns only supply replies. `command` runs in place of the client and
        finds it on PATH. What that will show first is unknown, so the test must wait for it.
        """
        self._set_trust(project, trusted)
        terminal = Terminal(self._sandbox, self._new_folder(), project, turns, self._env | (env or {}))
        terminal.open([*(command or [self._client]), *client_args])
        try:
            if command is None:
                terminal.wait_for("❯")
            yield terminal
        finally:
            terminal.kill()

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="run-", dir=self._scratch))

    def _set_trust(self, project: Path, trusted: bool) -> None:
        state = json.loads(self._state.read_bytes())
        entry = state.setdefault("projects", {}).setdefault(str(project.resolve()), {})
        if entry.get("hasTrustDialogAccepted", False) != trusted:
            entry["hasTrustDialogAccepted"] = trusted
            # Renamed into place, since a client in another terminal may be reading it.
            aside = self._state.with_suffix(".new")
            aside.write_text(json.dumps(state))
            aside.replace(self._state)

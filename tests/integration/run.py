"""What every run of the client has: a mock model of its own, and a record of what that model was shown."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tests.integration import mock_model
from tests.integration.mock_model import Json
from tests.integration.sandbox import Sandbox

TIMEOUT = 30


class Run:
    def __init__(
        self, sandbox: Sandbox, folder: Path, project: Path, turns: Sequence[Json], env: dict[str, str]
    ) -> None:
        self.folder = folder
        self._sandbox = sandbox
        self._project = project
        self._log = folder / "requests.jsonl"
        self._log.touch()
        script = folder / "turns.json"
        script.write_text(json.dumps(turns))
        model = sandbox.start(sys.executable, "-I", mock_model.__file__, script, self._log, env={}, cwd=folder)
        self._env = {**env, "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{int(model.stdout.readline())}"}

    def start(self, *argv: str | Path, **options: Any) -> subprocess.Popen[str]:
        return self._sandbox.start(*argv, env=self._env, cwd=self._project, **options)

    @property
    def requests(self) -> list[Json]:
        """The bodies sent to the model so far, less side calls, which offer no tools."""
        *lines, _unfinished = self._log.read_bytes().split(b"\n")
        return [json.loads(line) for line in lines]

    @property
    def shown(self) -> str:
        """Every key and value in those requests, one to a line, with nothing escaped."""
        return "\n".join(_strings(self.requests))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list, tuple)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _strings(item)
    else:
        yield str(value)

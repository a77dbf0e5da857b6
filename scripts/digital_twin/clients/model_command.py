"""Run a model through a command that the owner names. It reads a prompt on stdin and answers on stdout."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.store import audit
from digital_twin.store.database import connect, writing
from digital_twin.store.home import SILENCE, Home
from digital_twin.text import clip, whole_characters

DEFAULT_SECONDS = 180.0
MAX_ANSWER_BYTES = 2**20


class OutsideModel:
    """A model behind a command. Each call is audited, and `announce` is told of it before it is made."""

    def __init__(self, home: Home, command: str, announce: Callable[[str], None], seconds: float) -> None:
        try:
            words = [word.strip('"') for word in shlex.split(command, posix=os.name == "posix")]
        except ValueError as error:
            raise TwinError(f"The command cannot be read: {error}. Check its quotes.") from None
        found = shutil.which(words[0]) if words else None
        if found is None:
            raise TwinError(f"There is no program {command!r} on PATH. Name one that reads a prompt on stdin.")
        self._home = home
        self._announce = announce
        self._seconds = seconds
        # It runs in an empty folder, so a script named from here needs its whole path.
        self._words = [os.path.abspath(found), *(os.path.abspath(w) if os.path.isfile(w) else w for w in words[1:])]
        self.name = clip(command, 200)

    def ask(self, prompt: str, purpose: str) -> str:
        self._announce(f"Sending {len(prompt):,} characters to `{self.name}`: {purpose}.")
        with connect(self._home) as db, writing(db):
            audit.note(db, "owner", "model call", os.path.basename(self._words[0]))
        answer = self._run(prompt.encode()).strip()
        if not answer:
            raise TwinError(f"`{self.name}` answered nothing. It must read the prompt on stdin and print its answer.")
        return answer

    def ask_for_json(self, prompt: str, purpose: str) -> Any:
        """Return the longest array or object in the answer, since models wrap JSON in prose and fences."""
        answer = self.ask(prompt, purpose)
        decoder = json.JSONDecoder(strict=False)
        found = []
        position = 0
        for start in [index for index, character in enumerate(answer) if character in "[{"][:1000]:
            with suppress(ValueError, RecursionError):
                if start >= position:
                    value, position = decoder.raw_decode(answer, start)
                    found.append((position - start, value))
        if not found:
            raise TwinError(f"`{self.name}` answered without JSON: {clip(answer, 120)!r}. Try a stronger model.")
        return max(found, key=lambda each: each[0])[1]

    def _run(self, prompt: bytes) -> str:
        """The empty folder and SILENCE keep a client's hooks from recording the prompt as the owner's words."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                self._words,
                stdin=subprocess.PIPE,
                stdout=output,
                cwd=folder,
                env={**os.environ, SILENCE: "1"},
                start_new_session=True,
            )
            try:
                process.communicate(prompt, timeout=self._seconds)
            except subprocess.TimeoutExpired:
                raise TwinError(f"`{self.name}` took over {self._seconds:g} seconds. Raise --timeout.") from None
            finally:
                _end(process)
            if process.returncode:
                raise TwinError(f"`{self.name}` failed with exit code {process.returncode}. Try it by itself.")
            output.seek(0)
            return whole_characters(output.read(MAX_ANSWER_BYTES).decode(errors="replace"))


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

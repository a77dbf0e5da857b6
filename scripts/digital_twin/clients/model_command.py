"""Run a model through a command that the owner names. It reads a prompt on stdin and answers on stdout."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from digital_twin.clients import model_answer, model_programs, prompt_size
from digital_twin.errors import TwinError
from digital_twin.store import audit
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.text import clip, whole_characters

DEFAULT_SECONDS = 180.0
MAX_ANSWER_BYTES = 2**20


class OutsideModel:
    """A model behind a command. Each call is audited, and `announce` is told of it before it is made.

    No prompt may be longer than `prompt_chars`, as `prompt_size.length` counts. Callers fit theirs with `room_beside`.
    """

    def __init__(
        self, home: Home, command: str, announce: Callable[[str], None], seconds: float, prompt_chars: int | None = None
    ) -> None:
        self._home = home
        self._announce = announce
        self._seconds = seconds
        self._command = model_programs.prepare(command)
        self.prompt_chars = prompt_chars or self._command.prompt_chars
        self.name = clip(command, 200)

    def room_beside(self, *parts: str) -> int:
        """Return how many characters a prompt that holds these parts has left."""
        return self.prompt_chars - sum(map(prompt_size.length, parts))

    def ask(self, prompt: str, purpose: str) -> str:
        length = prompt_size.length(prompt)
        if length > self.prompt_chars:
            raise TwinError(
                f"This prompt needs {length:,} characters, and one for `{self.name}` may hold {self.prompt_chars:,}. "
                "If the model's context has room for more, raise --prompt-chars."
            )
        shown = " ".join([self.name, *self._command.added])
        self._announce(f"Sending {length:,} characters, of at most {self.prompt_chars:,}, to `{shown}`: {purpose}.")
        with connect(self._home) as db, writing(db):
            audit.note(db, "owner", "model call", os.path.basename(self._command.words[0]))
        printed = self._run(self._command.as_plain_text(prompt))
        if not printed.strip():
            raise TwinError(f"`{self.name}` answered nothing. It must read the prompt on stdin and print its answer.")
        answer = model_answer.answer_in(printed, prompt)
        if not answer:
            raise TwinError(f"`{self.name}` stopped before its answer. Give it a larger context, or turn thinking off.")
        return answer

    def ask_for_json(self, prompt: str, purpose: str) -> Any:
        """Return the array or object in the answer, since models wrap JSON in prose and fences."""
        answer = self.ask(prompt, purpose)
        found = model_answer.json_in(answer)
        if found is None:
            raise TwinError(f"`{self.name}` answered without JSON: {clip(answer, 120)!r}. Try a stronger model.")
        return found

    def _run(self, prompt: str) -> str:
        """The empty folder and the environment keep a client's hooks from recording the prompt as the owner's words.

        The prompt is in a file because, on Windows, writing to a pipe that nobody reads outlasts any timeout.
        """
        with (
            TemporaryDirectory() as folder,
            TemporaryFile() as given,
            TemporaryFile() as output,
        ):
            given.write(prompt.encode())
            given.seek(0)
            process = subprocess.Popen(
                self._command.words,
                stdin=given,
                stdout=output,
                cwd=folder,
                env={**os.environ, **model_programs.ENVIRONMENT},
                start_new_session=True,
            )
            try:
                process.wait(self._seconds)
            except subprocess.TimeoutExpired:
                raise TwinError(f"`{self.name}` took over {self._seconds:g} seconds. Raise --timeout.") from None
            finally:
                _end(process)
            if process.returncode:
                raise TwinError(f"`{self.name}` failed with exit code {process.returncode}. Try it by itself.")
            output.seek(0)
            printed = output.read(MAX_ANSWER_BYTES + 1)
        if len(printed) > MAX_ANSWER_BYTES:
            raise TwinError(f"`{self.name}` printed over {MAX_ANSWER_BYTES >> 20} MiB. Try it by itself.")
        return whole_characters(printed.decode("utf-8-sig", "replace"))


def _end(process: subprocess.Popen[bytes]) -> None:
    """End a program that is still running, with all that it started: often it is only a shim for the real one."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()

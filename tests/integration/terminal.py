"""A person at the interactive client: a keyboard and a screen, by way of tmux."""

from __future__ import annotations

import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tests.integration.run import TIMEOUT, Run

_CONFIG = "set -g remain-on-exit on\nset -g status off\nset -g escape-time 0\nset -g focus-events on\n"
# Keys that arrive together with text are taken as part of it.
_KEY_PAUSE = 0.3
# A dialog that has only just been drawn drops keys.
_DIALOG_PAUSE = 0.6


class Terminal(Run):
    def open(self, argv: Sequence[str | Path]) -> None:
        config = self.folder / "tmux.conf"
        config.write_text(_CONFIG)
        # With `exec` the pane's process is the client itself, which kill() relies on.
        command = f"exec {shlex.join(map(str, argv))}"
        self._tmux("-f", str(config), "new-session", "-d", "-x", "200", "-y", "100", command)

    @property
    def screen(self) -> str:
        """What is on the screen, and what has scrolled off it, less blank lines."""
        lines = self._tmux("capture-pane", "-p", "-J", "-S", "-").splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())

    @property
    def status_line(self) -> str:
        return next((line.strip() for line in reversed(self.screen.splitlines()) if "twin | " in line), "")

    def type(self, text: str) -> None:
        """Type the text and press Enter."""
        self._send(text)
        self.press("Enter")

    def paste(self, text: str) -> None:
        """Paste the text, bracketed as a terminal does it, without pressing Enter."""
        self._send(text, "-p")

    def press(self, *keys: str) -> None:
        """Press keys by their tmux names, such as Enter, Escape, Down or C-c."""
        for key in keys:
            self._tmux("send-keys", key)
            time.sleep(_KEY_PAUSE)

    def wait_for(self, text: str, timeout: float = TIMEOUT) -> None:
        """Wait until the text is on the screen, however its lines are wrapped."""
        wanted = " ".join(text.split())
        self.wait_until(lambda: wanted in " ".join(self.screen.split()), repr(text), timeout)
        time.sleep(_DIALOG_PAUSE)

    def ask(self, text: str, reply: str) -> None:
        self.type(text)
        self.wait_for(reply)

    def exit(self) -> None:
        """Leave by /exit, and wait until the client has ended."""
        self.type("/exit")
        self.wait_until(self.has_ended, "the client to exit")

    def kill(self) -> None:
        """End the client by SIGKILL, so that no hook fires."""
        if not self.has_ended():
            self._tmux("run-shell", "kill -KILL #{pane_pid}")
            self.wait_until(self.has_ended, "the client to die")

    def has_ended(self) -> bool:
        return self._tmux("display-message", "-p", "#{pane_dead}").strip() == "1"

    def wait_until(self, condition: Callable[[], bool], what: str, timeout: float = TIMEOUT) -> None:
        deadline = time.monotonic() + timeout
        while not condition():
            if time.monotonic() > deadline:
                raise AssertionError(f"Waited {timeout} s for {what}. The screen:\n{self.screen}")
            time.sleep(0.1)

    def _send(self, text: str, *flags: str) -> None:
        if text:
            self._tmux("load-buffer", "-", stdin=text)
            self._tmux("paste-buffer", "-d", *flags)
            time.sleep(_KEY_PAUSE)

    def _tmux(self, *args: str, stdin: str = "") -> str:
        tmux = self.start("tmux", "-S", self.folder / "tmux", *args, stderr=subprocess.STDOUT)
        output, _ = tmux.communicate(stdin, timeout=TIMEOUT)
        if tmux.returncode:
            raise RuntimeError(f"tmux {shlex.join(args)} failed: {output}")
        return output

"""Linux namespaces with no network but loopback, whose processes all end together."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Any

SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
_NEEDS_USER_NAMESPACE = os.geteuid() != 0


class Sandbox:
    """The kernel kills everything in a PID namespace, detached hooks too, when its first process ends.

    That process only waits for the end of our pipe, so nothing outlives even a killed test run.
    """

    def __init__(self) -> None:
        self._children: list[subprocess.Popen[str]] = []
        user = ["--map-root-user"] if _NEEDS_USER_NAMESPACE else []
        hold = "ip link set lo up && echo ready && cat; exit"
        self._holder = subprocess.Popen(
            ["unshare", *user, "--net", "--pid", "--fork", "--mount-proc", "sh", "-c", hold],
            env={"PATH": SYSTEM_PATH},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (answer := self._holder.stdout.readline()) != "ready\n":
            self.close()
            raise RuntimeError(f"Isolating the client needs iproute2, and root or user namespaces: {answer}")

    def start(self, *argv: str | Path, env: dict[str, str], cwd: Path, **options: Any) -> subprocess.Popen[str]:
        """Start a program inside, with `env` as its whole environment and pipes for input and output."""
        namespaces = f"/proc/{self._holder.pid}/ns"
        enter = [f"--net={namespaces}/net", f"--pid={namespaces}/pid_for_children", f"--mount={namespaces}/mnt"]
        if _NEEDS_USER_NAMESPACE:
            enter += [f"--user={namespaces}/user", "--preserve-credentials"]
        variables = [f"{name}={value}" for name, value in env.items()]
        child = subprocess.Popen(
            ["nsenter", *enter, "env", "-i", f"--chdir={cwd}", *variables, *argv],
            env={"PATH": SYSTEM_PATH},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            **options,
        )
        self._children.append(child)
        return child

    def close(self) -> None:
        self._holder.communicate()
        for child in self._children:
            with child:  # Closes its pipes and reaps it.
                pass

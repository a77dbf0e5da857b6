"""Run a script inside the test's own process, which saves the start of a Python for each call."""

import gc
import io
import os
import runpy
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from unittest import mock

_READ_AT_START = ("PYTHON", "LC_", "LANG")
_NEEDS_A_PROCESS = "This call needs a process of its own. Pass process=True."


def run(argv, *, input, env, cwd):
    """Like subprocess.run with captured output. An exception that escapes the script reaches the test.

    A program that the script starts does not inherit these streams, only the environment and the folder.
    """
    assert threading.current_thread() is threading.main_thread(), _NEEDS_A_PROCESS
    assert not any(name.startswith(_READ_AT_START) for name in env), _NEEDS_A_PROCESS
    stdin, stdout, stderr = _stream(input), _stream(), _stream()
    with ExitStack() as undo:
        undo.callback(_read_time_zone)
        undo.callback(gc.enable)  # A hook ends the collection of cycles.
        undo.callback(gc.unfreeze)
        undo.callback(os.chdir, os.getcwd())
        undo.enter_context(mock.patch.dict(os.environ, env, clear=True))
        undo.enter_context(mock.patch.multiple(sys, argv=argv, stdin=stdin, stdout=stdout, stderr=stderr))
        undo.enter_context(mock.patch.object(os, "execve", _refuse_to_replace_pytest))
        os.chdir(cwd)
        _read_time_zone()
        code = _exit_code(argv[0])
    return subprocess.CompletedProcess(argv, code, stdout.buffer.getvalue(), stderr.buffer.getvalue())


def _read_time_zone():
    if sys.platform != "win32":
        time.tzset()


def _stream(content=b""):
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="\n", write_through=True)


def _exit_code(script):
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return stop.code or 0
    return 0


def _refuse_to_replace_pytest(*_):
    raise AssertionError(_NEEDS_A_PROCESS)

"""The clients' hooks. One payload comes on stdin, and whatever goes wrong, the owner's prompt goes through."""

from __future__ import annotations

import gc
import json
import os
import sys

from digital_twin.errors import TwinError, describe_os_error
from digital_twin.store.files import is_within
from digital_twin.store.home import PLUGIN, SILENCE, Home, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from digital_twin.foreign_json import Json
    from digital_twin.interfaces.hooks.answer import Answer

MAX_PAYLOAD_BYTES = 32 * 2**20
_USAGE = """usage: hook.py [--home DIR] [--scope working|full] [--client claude|codex] [--plugin] [--status-line]

example: hook.py < payload.json"""


def main() -> int:
    """Collecting cycles, as it runs and again at its exit, would take a tenth of this short process's time."""
    gc.disable()
    try:
        return _run()
    finally:
        gc.freeze()


def _run() -> int:
    """argparse is avoided: it is slow, and its exit 2 would block a prompt."""
    arguments = sys.argv[1:]
    if "--help" in arguments:
        print(_USAGE)
        return 0
    options = dict(zip(arguments, arguments[1:]))
    if as_plugin := "--plugin" in arguments:
        os.environ[PLUGIN] = "1"
    home = locate(options.get("--home"))
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    scope = options.get("--scope", "home")
    if os.environ.get(SILENCE) or not _expects_twin(home, data, scope, is_named="--home" in options):
        return 0
    if "--status-line" in arguments:
        sys.stdout.buffer.write(_status_line(home, data).encode() + b"\n")
    elif answer := _answer(home, data, scope, options.get("--client", "claude"), as_plugin=as_plugin):
        print(json.dumps(answer))
    return 0


def _expects_twin(home: Home, data: bytes, scope: str, *, is_named: bool) -> bool:
    """Tell a twin that is here, or has gone, from a folder that never held one, such as a contributor's clone."""
    if home.initialised or scope != "home" or home.has_history:
        return True
    if os.path.isdir(home.root):
        return False
    try:
        project = os.environ.get("CLAUDE_PROJECT_DIR") or _parse(data).get("cwd")
    except TwinError:
        project = None
    return is_named or (isinstance(project, str) and is_within(project, home.root))


def _answer(home: Home, data: bytes, scope: str, client: str, *, as_plugin: bool) -> Answer:
    from digital_twin.interfaces.hooks import events

    event = None
    try:
        payload = _parse(data)
        event = payload.get("hook_event_name")
        handle = events.handle
        if client == "codex":
            from digital_twin.interfaces.hooks import codex

            handle = codex.handle
        if as_plugin:
            from digital_twin.interfaces.hooks import plugin

            answer = plugin.handle(home, payload, client, lambda: handle(home, payload, scope))
        else:
            answer = handle(home, payload, scope)
        if not data.isascii() and data.decode(errors="replace").encode() != data:
            answer.setdefault("systemMessage", "Some bytes were not UTF-8; the twin read them as \ufffd.")
        return answer
    except Exception as error:
        return events.failed(event, _describe(error))


def _status_line(home: Home, data: bytes) -> str:
    from digital_twin.sessions import keys, state

    if not os.path.isdir(home.db):
        return "twin | not found | ○ not recording"
    try:
        session = state.load(home, keys.checked(_parse(data).get("session_id")))
    except TwinError:
        return "twin | state unknown"
    lamp = "○" if session.privacy(session.exchange) == state.OFF else "●"
    mode = session.mode + (", disclosure off" if session.impersonating and not session.disclosure else "")
    return f"twin | {mode} | {lamp} {session.describe()}"


def _parse(data: bytes) -> Json:
    if len(data) > MAX_PAYLOAD_BYTES:
        raise TwinError(f"The hook's input is over {MAX_PAYLOAD_BYTES >> 20} MiB. Send long text in parts.")
    try:
        payload = json.loads(data.removeprefix(b"\xef\xbb\xbf").decode(errors="replace"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise TwinError("The hook's input is empty or not a JSON object. If this recurs, run `twin doctor`.")
    return payload


def _describe(error: Exception) -> str:
    if isinstance(error, TwinError):
        return str(error)
    if isinstance(error, OSError):
        return describe_os_error(error)
    # The error's own text is left out, because it may hold what the owner said.
    return f"An unexpected {type(error).__name__} occurred. Run `twin doctor`, and please report it."

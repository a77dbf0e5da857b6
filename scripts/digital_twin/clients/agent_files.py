"""Give a home outside the checkout its CLAUDE.md, .claude/ and .mcp.json, made from the checkout's own."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import sqlite3
import sys
from pathlib import Path
from typing import Literal

from digital_twin.foreign_json import Json
from digital_twin.store import files, meta
from digital_twin.store.database import writing
from digital_twin.store.home import PACKAGE, Home, checkout, is_plugin
from digital_twin.store.kinds import MetaKey

_Plan = Literal["current", "written", "kept", "removed"]

_SETTINGS = ".claude/settings.json"
_MCP = ".mcp.json"
# Named one by one, since a checkout that is a home holds its owner's skills in the same folder.
SKILLS = (
    "reply",
    "content-creation",
    "wiki-management",
    "codebase-research",
    "site-improvement",
    "resume-tailoring",
    "knowledge-growth",
    "learning-loop",
    "code-changes",
    "decision",
)
READER = ".claude/agents/twin-reader.md"
COMMAND = "twin.py"
_COMMAND_TEXT = """\
\"\"\"The `twin` command for this home. The plugin rewrites this file when it is updated.\"\"\"

import os
import runpy

os.environ["TWIN_HOME"] = os.path.dirname(os.path.abspath(__file__))
runpy.run_path({program!r}, run_name="__main__")
"""
_SHIPPED = (
    "CLAUDE.md",
    _MCP,
    _SETTINGS,
    READER,
    ".claude/rules/*.md",
    *(f".claude/skills/{name}/*.md" for name in SKILLS),
)


def install(home: Home, db: sqlite3.Connection) -> dict[str, list[str]]:
    """Write the files, and return which were `written` and which `kept`.

    A file that the owner edited is kept, and the version that it would have had is put beside it.
    """
    ours = meta.get(db, MetaKey.AGENT_FILES, {})
    report: dict[str, list[str]] = {"written": [], "kept": []}
    for name, wanted in _render().items():
        path, plan = os.path.join(home.root, name), _plan(home, name, wanted, ours)
        if plan in report:
            report[plan].append(name)
            files.write_atomically(f"{path}.new" if plan == "kept" else path, wanted)
        if plan in ("written", "current"):
            ours[name] = _fingerprint(wanted)
    with writing(db):
        meta.put(db, MetaKey.AGENT_FILES, ours)
    return report


def outdated(home: Home, db: sqlite3.Connection) -> list[str]:
    """Return the instructions that `install` would write. Settings are left out, as they vary with the Python."""
    ours = meta.get(db, MetaKey.AGENT_FILES, {})
    return [
        name
        for name, wanted in _render().items()
        if name.endswith(".md") and _plan(home, name, wanted, ours) == "written"
    ]


def launcher(interface: str) -> list[str]:
    """Return the command that runs an interface.

    It imports and names no script: Python exits 2 for a missing script, which blocks a prompt.
    """
    code = f"import sys; sys.path.append(sys.argv.pop(1)); from digital_twin.interfaces.{interface} import main"
    return [sys.executable, "-I", "-S", "-c", f"{code}; sys.exit(main())", os.path.dirname(PACKAGE)]


def point_here(settings: Json) -> None:
    """Make the twin's hooks and status line run this Python and this package."""
    python, *arguments = launcher("hooks")
    for hook in (hook for groups in settings["hooks"].values() for group in groups for hook in group["hooks"]):
        if "digital_twin.interfaces.hooks" in str(hook):
            hook.update(command=python, args=[*arguments, "--home", "${CLAUDE_PROJECT_DIR}"])
    if "--status-line" in str(settings.get("statusLine")):
        command = shlex.join([python, *arguments])
        settings["statusLine"]["command"] = f'{command} --home "$CLAUDE_PROJECT_DIR" --status-line'


def shipped() -> Path:
    """Return the folder that holds the originals."""
    return Path(checkout() or os.path.join(PACKAGE, "agent_files"))


def _plan(home: Home, name: str, wanted: bytes, ours: dict[str, str]) -> _Plan:
    """Decide what becomes of one file. `ours` has the fingerprint of each as it was last installed."""
    path = Path(home.root, name)
    if not path.exists():
        # Removing its folder is how the owner removes a skill.
        return "removed" if name in ours and name.startswith(".claude/skills/") else "written"
    present = _fingerprint(path.read_bytes())
    if present == _fingerprint(wanted):
        return "current"
    return "written" if present == ours.get(name) else "kept"


def _render() -> dict[str, bytes]:
    source = shipped()
    paths = [path for pattern in _SHIPPED for path in sorted(source.glob(pattern))]
    rendered = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    settings, mcp = json.loads(rendered[_SETTINGS]), json.loads(rendered[_MCP])

    point_here(settings)
    python, *arguments = launcher("cli")
    mcp["mcpServers"]["twin"].update(command=python, args=[*arguments, "mcp", "--home", "."])
    if is_plugin():  # It puts no `twin` on the PATH of the owner's terminal, and its own folder changes.
        rendered[COMMAND] = _COMMAND_TEXT.format(program=str(source / "bin" / "twin")).encode()
    return {**rendered, _SETTINGS: _as_json(settings), _MCP: _as_json(mcp)}


def _as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2) + "\n").encode()


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

"""Apply the `ask` rules that `connect` writes. Claude Code takes no permission rules from a plugin."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from digital_twin.clients import entries
from digital_twin.foreign_json import Json
from digital_twin.store.files import is_within
from digital_twin.store.home import Home

# The kind of rule that covers each tool, and the part of its input that the rule is about.
COVERED = {
    "Bash": ("Bash", "command"),
    "Monitor": ("Bash", "command"),
    "PowerShell": ("PowerShell", "command"),
    "Read": ("Read", "file_path"),
    "Grep": ("Read", "path"),
    "Glob": ("Read", "path"),
    "Edit": ("Edit", "file_path"),
    "Write": ("Edit", "file_path"),
    "NotebookEdit": ("Edit", "notebook_path"),
}


def must_ask(home: Home, tool: str, tool_input: Json, folder: str) -> bool:
    """Return whether the owner is asked before this call. A relative path begins in `folder`."""
    kind, field = COVERED[tool]
    subject = str(tool_input.get(field) or "")
    if field == "command":
        command = " ".join(subject.replace("\\", "/").split())
        return any(fnmatchcase(command, each) for each in _patterns(entries.rules(home)["ask"], kind))
    path = os.path.join(folder, os.path.expanduser(subject))
    guarded = [home.root + each.removesuffix("/**") for each in _patterns(entries.home_rules(), kind)]
    return any(is_within(path, each) or (tool == "Grep" and is_within(each, path)) for each in guarded)


def _patterns(rules: list[str], kind: str) -> list[str]:
    return [rule[len(kind) + 1 : -1] for rule in rules if rule.startswith(f"{kind}(")]

"""Skills, rules and sub-agents: the texts that a client loads from files once they are approved."""

from __future__ import annotations

import json
import os
import re

from digital_twin.errors import TwinError
from digital_twin.store import files
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind
from digital_twin.store.ledger import Ledger

PLACES = {
    TaskKind.SKILL: ".claude/skills/{}/SKILL.md",
    TaskKind.RULE: ".claude/rules/owner/{}.md",
    TaskKind.AGENT: ".claude/agents/{}.md",
}
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com[0-9]|lpt[0-9])$)[a-z0-9]+(?:-[a-z0-9]+)*")  # Windows has such devices.
_MAX_NAME_CHARS = 64
_MAX_DESCRIPTION_CHARS = 1024
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_FIELD = re.compile(r"([A-Za-z][\w-]*):(?:[ \t]+(.*))?")
_NOT_PLAIN = re.compile(r"^[\[\]{}&*!|>'\"%@`#,]|^[-?] |:\s|:$|\s#")
_SKILL_FIELDS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")


def path(home: Home, form: str, name: str) -> str:
    """Return where the file belongs. An unfit name, or a link out of the folder, is refused."""
    if len(name) > _MAX_NAME_CHARS or not _NAME.fullmatch(name):
        raise TwinError(
            f"A name is up to {_MAX_NAME_CHARS} lower-case letters, digits and hyphens, as in weekly-report."
        )
    place = PLACES[form].format(name)
    folder = os.path.realpath(os.path.join(home.root, PLACES[form].partition("{")[0]))
    found = os.path.join(home.root, *place.split("/"))
    if not os.path.realpath(found).startswith(folder + os.sep):
        raise TwinError(f"{place} is a link that leads out of its folder. Choose another name.")
    return found


def composed(form: str, name: str, text: str, description: str) -> str:
    """Return the whole file. Front matter is made from the description, or checked if the text has its own."""
    if form == TaskKind.RULE:
        return text
    if not text.startswith("---"):
        text = f'---\nname: "{name}"\ndescription: {json.dumps(description, ensure_ascii=False)}\n---\n\n{text}'
    parts = _FRONT_MATTER.fullmatch(text)
    if not parts or not parts[2].strip():
        raise TwinError("Close the front matter with a line of ---, and put the instructions after it.")
    fields = _fields(parts[1])
    if _string(fields.get("name", "")) != name:
        raise TwinError(f"The front matter must have the line `name: {name}`.")
    if not 0 < len(_string(fields.get("description", "")).strip()) <= _MAX_DESCRIPTION_CHARS:
        raise TwinError(f"Give a description of when to use it, in up to {_MAX_DESCRIPTION_CHARS:,} characters.")
    if form == TaskKind.SKILL and not set(fields) <= set(_SKILL_FIELDS):
        raise TwinError(f"A skill's front matter may have only: {', '.join(_SKILL_FIELDS)}.")
    return text


def install(home: Home, form: str, name: str, text: str, suggestion_id: int) -> str | None:
    """Write the file. Returns where the text that it replaced is kept, if there was one."""
    target = path(home, form, name)
    data = f"{text}\n".encode()
    kept = None
    if os.path.exists(target):
        with open(target, "rb") as file:
            old = file.read()
        if old != data:
            kept = os.path.join(home.workspace, "replaced", f"{form}-{name}-before-{suggestion_id}.txt")
            files.write_atomically(kept, old)
    files.write_atomically(target, data)
    return kept


def rules(home: Home) -> list[str]:
    """Return the text of each of the owner's rule files, in order of name."""
    folder = os.path.join(home.root, os.path.dirname(PLACES[TaskKind.RULE]))
    if not os.path.isdir(folder):
        return []
    texts = []
    for name in sorted(os.listdir(folder)):
        if name.endswith(".md") and not name.startswith(".") and os.path.isfile(os.path.join(folder, name)):
            with open(os.path.join(folder, name), encoding="utf-8-sig", errors="replace") as file:
                texts.append(Ledger(home).withhold(file.read().strip()))
    return list(filter(None, texts))


def _fields(front_matter: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for line in filter(str.strip, front_matter.split("\n")):
        if (field := _FIELD.fullmatch(line)) and field[1] not in fields:
            fields[field[1]] = (field[2] or "").strip()
        elif fields and line.startswith((" ", "- ")):
            fields[list(fields)[-1]] += f"\n{line.strip()}"
        else:
            raise TwinError("Each line of front matter is `key: value`, and each key comes once.")
    return fields


def _string(value: str) -> str:
    """Return the value of a YAML scalar."""
    head, _, block = value.partition("\n")
    if re.fullmatch(r"[|>][+-]?", head):
        return block
    if re.fullmatch(r"'(?:[^']|'')*'", value):
        return value[1:-1].replace("''", "'")
    if re.fullmatch(r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"', value):
        return str(json.loads(value, strict=False))
    if _NOT_PLAIN.search(value):
        raise TwinError("The front matter is not valid YAML. Put the name and the description in double quotes.")
    return value.strip()

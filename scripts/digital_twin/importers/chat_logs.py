"""Notice a conversation saved as a document, in which the owner's lines cannot be told from the others'."""

from __future__ import annotations

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

_MARKUP = re.compile(r"[*_\u200e\u200f]|^[-#> ]+")
_STAMP = re.compile(
    r"[\[(]?(?:\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}[.,T ]{0,3}"
    r"|(?:[A-Z][a-z]{2,8} \d\d?, \d{4}|Today|Yesterday),?(?: at)? +)?"
    r"\d\d?[:.]\d\d(?:[:.,]\d{2,3}){0,2}(?:\s?[AaPp]\.? ?[Mm]\b\.?)?[\])]?"
)
_NAME = r"([^\W\d][\w.'’@#-]{0,30}(?: [\w.'’-]{1,20}){0,3}?|\+\d[\d ()-]{6,18})"
_TURN = re.compile(
    rf"(?:<[@+ ]?{_NAME}>|\[{_NAME}\](?![(\]])|{_NAME}(?: \([^()]{{1,30}}\))?(?: said)? ?(?::(?!\S)|：))"
)
_BARE_NAME = re.compile(rf"{_NAME}(?:\t|$)")
_AGENT_MARKS = ("⏺", "⎿")  # in a coding agent's saved screen, where the prompts look like quotations
_APPOINTMENT = re.compile(r"\d\d?[:.]\d\d [^\t]*$")


def is_chat_log(text: str) -> bool:
    lines = [line for line in (_MARKUP.sub("", each[:160]).strip() for each in text.split("\n")) if line]
    turns = [turn for turn in map(_turn, ["", *lines], lines) if turn]
    roles = {name for name, _ in turns} | {line.lower() for line in lines if len(line) < 12}
    if roles & _labels("assistant") and roles & _labels("person"):
        return True
    if sum(line.startswith(_AGENT_MARKS) for line in lines) >= 2:
        return True
    heard = Counter(name for name, _ in turns)
    recurring = [name for name, _ in turns if heard[name] > 1]
    changes = sum(name != following for name, following in zip(recurring, recurring[1:]))
    stamped = sum(is_stamped for _, is_stamped in turns)
    return (
        (changes >= 3 and len(recurring) * 12 >= len(lines))
        or (len(heard) >= 2 and len(turns) == len(lines))
        or (len(heard) >= 2 and len(recurring) >= 2 and len(turns) * 2 >= len(lines))
        or (stamped >= 2 and stamped * (4 if len(heard) > 1 else 2) >= len(lines))
    )


def _turn(before: str, line: str) -> tuple[str, bool] | None:
    """Who speaks, and whether a time stands beside their name."""
    rest, stamps = _STAMP.subn("", line, count=1)
    rest = rest.strip(" \t,-–—|[]" if stamps and not rest.startswith("[") else " ")
    found, under_stamp = _TURN.match(rest), bool(_STAMP.fullmatch(before))
    if not found and (stamps or under_stamp) and not _APPOINTMENT.match(line):
        bare = _BARE_NAME.match(rest)
        found = bare if bare and (bare[1].istitle() or " " not in bare[1]) and not bare[1].endswith(".") else None
    name = next(filter(None, found.groups())).lower() if found else ""
    if not name or name.rstrip("0123456789 ") in _labels("field"):
        return None
    return name, bool(under_stamp or _STAMP.match(line) or (stamps and not _TURN.match(line)))


@cache
def _labels(kind: str) -> frozenset[str]:
    return frozenset(json.loads((Path(__file__).parent / "phrases" / "documents.json").read_bytes())[kind])

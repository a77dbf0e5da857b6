"""Notice a conversation inside a document, so that other people's turns are not taken for the author's prose."""

from __future__ import annotations

import re

from digital_twin.importers.talk import layouts

_AGENT_MARK = re.compile(r"^\s*[⏺⎿]", re.MULTILINE)  # in a coding agent's saved screen, whose prompts have no label
_JUDGED_CHARS = 2**18


def is_chat_log(text: str) -> bool:
    return len(_AGENT_MARK.findall(text)) >= 2 or layouts.find(text[:_JUDGED_CHARS]) is not None

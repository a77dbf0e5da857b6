"""Notice a conversation inside a document, so that other people's turns are not taken for the author's prose."""

from __future__ import annotations

import re
from collections import Counter

from digital_twin import markdown
from digital_twin.importers.talk import labels, layouts, stamps

_AGENT_MARK = re.compile(r"^\s*[⏺⎿]", re.MULTILINE)  # in a coding agent's saved screen, whose prompts have no label
# Aider and Perplexity label nobody: a heading is the prompt, and the text under it is the answer.
_AI_LETTERHEAD = re.compile(r"\s*(?:# aider chat started at \d|<img src=.https://[\w.]*perplexity\.ai/)")
# Other agents' marks are also bullets, and so count only under a prompt.
_PROMPT_AND_ANSWER = re.compile(r"^(?:[>❯] .*\n(?:  .*\n){0,20}\n[●✦]|› .*\n(?:  .*\n){0,20}\n•) ", re.MULTILINE)
_ADDRESS = re.compile(r"\+\d[\d ()-]{6,18}\d|[\w.+-]{1,64}@[\w-]+\.\w+")
_JUDGED_CHARS = 2**18
_LABEL_CHARS = 30
_HEADER_CHARS = 120
_LINES_PER_MESSAGE = 8


def is_chat_log(text: str) -> bool:
    if len(_AGENT_MARK.findall(text)) >= 2 or layouts.find(text[:_JUDGED_CHARS]) is not None:
        return True
    lines = [line for line in map(str.strip, text[:_JUDGED_CHARS].split("\n")) if line]
    return _has_turns_with_ai(lines) or _has_message_headers(lines)


def is_ai_export(markup: str) -> bool:
    """Say whether it is an AI conversation whose only signs are in its headings, tags or quoted lines."""
    markup = markup[:_JUDGED_CHARS]
    if _AI_LETTERHEAD.match(markup):
        return True
    unfenced = [line for line, is_code in markdown.lines(markup) if not is_code]
    exchanges = _PROMPT_AND_ANSWER.findall("\n".join(unfenced))
    return len(exchanges) >= 2 or _has_turns_with_ai([line for line in map(str.strip, unfenced) if line])


def _has_turns_with_ai(lines: list[str]) -> bool:
    """Say whether a line that names an AI alternates with another, such as "Hai detto:" in a language not listed."""
    short = Counter(line for line in lines if len(line) <= _LABEL_CHARS and any(map(str.isalpha, line)))
    recurring = [line for line, count in short.most_common(10) if count > 1 and not line.startswith(("- ", "`"))]
    for answer in filter(labels.mentions_ai, recurring):
        for prompt in set(recurring).intersection(lines[:_LINES_PER_MESSAGE]) - {answer}:
            is_alike = prompt[-1] == answer[-1] and prompt[-1] in ":："
            pair = [line for line in lines if line in (prompt, answer)]
            if (is_alike or prompt.startswith(">")) and pair == [prompt, answer] * short[answer]:
                return True
    return False


def _has_message_headers(lines: list[str]) -> bool:
    """Say whether one number or address comes back beside a time, over message after message."""
    stamped = (line for line in lines if len(line) <= _HEADER_CHARS and stamps.STAMP.match(line))
    addresses = Counter(found[0] for found in map(_ADDRESS.search, stamped) if found)
    headers = sum(count for count in addresses.values() if count > 1)
    return headers >= 3 and headers * _LINES_PER_MESSAGE >= len(lines)

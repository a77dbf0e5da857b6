"""Commits as `git log` prints them, and whether a program wrote one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from digital_twin.importers import times

# A message cannot hold a NUL, and git's other fields cannot hold a line break.
FORMAT = "--format=%x00%at%x00%P%x00%aN%x00%aE%x00%an%x00%ae%x00%cn <%ce>%n%B%n%x00"
_FIELDS = 7

_AGENTS = (
    r"claude|copilot|cursor|codex|chatgpt|gpt|gemini|aider|devin|jules|amp|cline|roo|windsurf|cascade|openhands"
    r"|opencode|codebuff|crush|goose|junie|kiro|qwen|kimi|grok|deepseek|droid|warp|augment|lovable|replit|v0|amazon q"
)
_PRODUCT_WORDS = r"code|coder|agent|assist|cli|app|opus|sonnet|haiku|pro|flash|developer|\d[\w.]*|\(.*\)"
_PROGRAM_NAME = re.compile(
    r"\[bot\]|(?:^|[ _-])(?:ro)?bot$|\(aider\)|^aider \(|(?:^|[ _-])(?:agent|assistant|llm)$"
    r"|^(?:dependabot|renovate|greenkeeper|weblate|github[ -]actions?|gitlab[ -]ci|travis[ -]ci|jenkins)$"
    rf"|^(?:github |openai |google )?(?:{_AGENTS})(?:[ -](?:{_PRODUCT_WORDS}))+$"
    r"|^(?:github |openai )?(?:copilot|cursor|codex|chatgpt|aider|openhands|opencode|windsurf)$",
    re.IGNORECASE,
)
_PROGRAM_ADDRESS = re.compile(
    r"\[bot\]|(?:^|[._+-])bot@|^(?:cursor)?agent@|^actions?@github\.com|\+(?:copilot|claude)@users"
    r"|^(?:no-?reply|claude|codex|amp|aider)@(?:anthropic\.com|openai\.com|ampcode\.com|aider\.chat)$",
    re.IGNORECASE,
)
_AGENT = re.compile(rf"\b(?:{_AGENTS}|ai|llm)\b", re.IGNORECASE)
_CREDIT = re.compile(r"^[ \t]*co-?(?:authored|developed|written)[- ]by: *(.*)", re.IGNORECASE | re.MULTILINE)
_AGENT_MARK = re.compile(
    r"^[ \t]*(?:(?:ai-)?(?:assisted|generated)-(?:by|with)|ai-(?:assisted|assistant|generated|agent|model|tool)"
    rf"|made-with|(?:{_AGENTS})-(?:session|thread)[\w-]*|agent-logs-url): (?!(?:no|none|false)\b)"
    rf"|^\W*(?:generated|written|created|made) (?:with|by|using) \W?(?:an? |github |openai )?(?:{_AGENTS}|ai)"
    rf"(?:[ -](?:{_PRODUCT_WORDS}))*(?:\W*$|\]| \()|^🤖 |\Aaider: "
    r"|^https://(?:claude\.ai/code/|chatgpt\.com/codex/|app\.devin\.ai/)",
    re.IGNORECASE | re.MULTILINE,
)


class Author(NamedTuple):
    name: str  # as .mailmap gives it, like the address
    address: str
    written_name: str
    written_address: str


class Commit(NamedTuple):
    time: str | None
    parents: int
    author: Author
    committer: str
    message: str

    @property
    def is_by_program(self) -> bool:
        """Return whether an agent or a bot wrote it, alone or with a person."""
        return is_program(self.author) or "(aider)" in self.committer or _names_agent(self.message)


def parse(lines: Iterable[str]) -> Iterator[Commit | str]:
    """Yield each commit of a log in FORMAT, and then each line of its patch, if the log has patches."""
    lines = iter(lines)
    for line in lines:
        fields = line.rstrip("\n").split("\0")[1:] if line[0] == "\0" else []
        if len(fields) != _FIELDS:
            yield line
            continue
        seconds, parents, *author, committer = fields
        message = "".join(iter(lambda: next(lines, "\0\n"), "\0\n")).replace("\r\n", "\n")
        yield Commit(times.from_epoch(seconds), len(parents.split()), Author(*author), committer, message)


@lru_cache(maxsize=1024)
def is_program(author: Author) -> bool:
    return _names_program(author.name, author.address) or _names_program(author.written_name, author.written_address)


@lru_cache(maxsize=1024)
def _names_agent(message: str) -> bool:
    return bool(_AGENT_MARK.search(message)) or any(map(_credits_program, _CREDIT.findall(message)))


def _names_program(name: str, address: str) -> bool:
    if _PROGRAM_NAME.search(name) or _PROGRAM_ADDRESS.search(address):
        return True
    # People are called Claude, Devin and Jules too, so such a name alone is not enough.
    is_unattended = address.lower().startswith(("noreply@", "no-reply@")) or not address
    return is_unattended and bool(_AGENT.match(name))


def _credits_program(credit: str) -> bool:
    name, _, address = credit.strip().rstrip(">").partition("<")
    return _names_program(name.strip(), address) or address.lower().startswith(("noreply@", "no-reply@"))

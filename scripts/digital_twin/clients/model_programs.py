"""Turn the command that the owner typed into one that is safe to hand other people's messages."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from typing import NamedTuple

from digital_twin.errors import TwinError
from digital_twin.store.home import SILENCE

# About 3,000 tokens, which leaves room for the answer in the 4,096 that ollama gives a model by default.
SMALL_PROMPT_CHARS = 8000
LARGE_PROMPT_CHARS = 100_000

# Set for every program, so that they also reach one that a script starts.
ENVIRONMENT = {
    SILENCE: "1",
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Or "@path" in a message would send that file, even with no tools.
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",  # The owner's own CLAUDE.md would inform the baseline.
}

_DOT_OF_MEDIA_FILE = re.compile(r"\.(?=(?:jpe?g|png|webp|wav)\b)", re.IGNORECASE | re.ASCII)
_WINDOWS_WORD = re.compile(r"""(?:"[^"]*"|(?<![^\s=])'[^']*'|\S)+""")
_WINDOWS_QUOTED = re.compile(r""""([^"]*)"|(?<![^=])'([^']*)'""")


class _Program(NamedTuple):
    followed_by: tuple[str, ...]  # tells it from an ordinary word, after a launcher such as `uvx` or `docker exec`
    options: dict[str, tuple[str, ...]]  # each option to add, and those by which the owner has chosen otherwise
    prompt_chars: int
    opens_media: bool = False


_PROGRAMS = {
    "claude": _Program(
        followed_by=("-p", "--print"),
        options={"--tools=": (), "--strict-mcp-config": (), "--no-session-persistence": ()},
        prompt_chars=LARGE_PROMPT_CHARS,
    ),
    "llm": _Program(
        followed_by=("-m", "--model", "prompt"),
        options={"--no-log": ("-n", "--log")},
        prompt_chars=SMALL_PROMPT_CHARS,  # Its model may be one of ollama's.
    ),
    "ollama": _Program(
        followed_by=("run",),
        options={"--nowordwrap": (), "--hidethinking": ()},
        prompt_chars=SMALL_PROMPT_CHARS,
        opens_media=True,
    ),
}


class Command(NamedTuple):
    words: list[str]
    added: list[str]
    prompt_chars: int
    opens_media: bool

    def as_plain_text(self, prompt: str) -> str:
        """ollama attaches whatever looks like a picture's path, or fails trying, and no option stops it."""
        return _DOT_OF_MEDIA_FILE.sub(" ", prompt) if self.opens_media else prompt


def prepare(typed: str) -> Command:
    """Find the program, and add the options that a known one needs."""
    words = split(typed, windows=sys.platform == "win32")
    found = shutil.which(words[0]) if words else None
    if found is None:
        raise TwinError(f"There is no program {typed!r} on PATH. Name one that reads a prompt on stdin.")
    position, program = _recognise(words)
    given = {_option_name(word) for word in words[position + 1 :]}
    added = [option for option, others in program.options.items() if given.isdisjoint({_option_name(option), *others})]
    end = words.index("--", position) if "--" in words[position:] else len(words)
    arguments = words[1:end] + added + words[end:]
    # It runs in an empty folder, so a script named from here needs its whole path.
    arguments = [os.path.abspath(word) if _names_a_file(word, program) else word for word in arguments]
    return Command([os.path.abspath(found), *arguments], added, program.prompt_chars, program.opens_media)


def split(typed: str, *, windows: bool) -> list[str]:
    """Split a command into words. On Windows a backslash, or an apostrophe inside a word, is part of a path."""
    if windows:
        return [_WINDOWS_QUOTED.sub(r"\1\2", word) for word in _WINDOWS_WORD.findall(typed)]
    try:
        return shlex.split(typed)
    except ValueError as error:
        raise TwinError(f"The command cannot be read: {error}. Check its quotes.") from None


def _recognise(words: list[str]) -> tuple[int, _Program]:
    for position, (word, following) in enumerate(zip(words, [*words[1:], ""])):
        program = _PROGRAMS.get(re.sub(r"\.(exe|cmd|bat)$", "", os.path.basename(word).lower()))
        if program and (position == 0 or following in program.followed_by):
            return position, program
    names_ollama = any("ollama" in os.path.basename(word).lower() for word in " ".join(words).split())
    return 0, _Program((), {}, SMALL_PROMPT_CHARS if names_ollama else LARGE_PROMPT_CHARS)


def _option_name(word: str) -> str:
    return word.partition("=")[0]


def _names_a_file(word: str, program: _Program) -> bool:
    """To a known program, a bare word such as `run` or `llama3` is no file, even beside one of that name."""
    is_bare = re.fullmatch(r"[\w-]+", word)
    return os.path.isfile(word) and not (is_bare and program.options)

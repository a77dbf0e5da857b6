"""Find a model's answer in what its program printed, without terminal codes, an echo of the prompt, or thinking."""

from __future__ import annotations

import json
import re
import unicodedata
from typing import Any, NamedTuple

# To wrap a line, ollama steps back over the unfinished word, erases it, and prints it again on the next line.
_WRAP = re.compile(r"(?:\x1b\[(\d{1,4})D)?\x1b\[K\n")
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_TAG = "(?:think|thinking|thought|reasoning)"
_THINKING_BEGINS = re.compile(
    rf"\s*(?:<{_TAG}>|\[THINK\]|\[Start thinking\]|<\|channel\|>analysis|Thinking\.\.\.\n)", re.IGNORECASE
)
_END = rf"(?:</{_TAG}>|\[/THINK\]|\[End thinking\]|<\|channel\|>final<\|message\|>|\.\.\.done thinking\.)"
_THINKING_ENDS = re.compile(_END, re.IGNORECASE)
_THINKING_ENDS_AT_LINE_EDGE = re.compile(rf"^{_END}|{_END}$", re.IGNORECASE | re.MULTILINE)
_REST_OF_LINE = re.compile(r"[ \t`*.]*$", re.MULTILINE)
_MOST_FALSE_STARTS = 1000


class _Found(NamedTuple):
    value: Any
    start: int
    end: int


def answer_in(printed: str, prompt: str) -> str:
    """Return the answer alone. It is empty if the model never finished thinking."""
    text = _TERMINAL_CODE.sub("", _unwrapped(printed.replace("\r\n", "\n")))
    if text.strip() == prompt.strip():  # `--with cat` is how one sees what a model would be sent.
        return text.strip()
    return _after_thinking(text.lstrip().removeprefix(prompt.strip())).strip()


def json_in(answer: str) -> Any:
    """Return the array or object that the model settled on, or None.

    That is the last one, since drafts come first. One in mid-sentence counts only if none ends a line.
    """
    found = [each for each in _joined(_arrays_and_objects(answer), answer) if not _is_footnote(each.value)]
    settled = [each for each in found if _REST_OF_LINE.match(answer, each.end)] or found
    return settled[-1].value if settled else None


def _unwrapped(text: str) -> str:
    first, *rest = _WRAP.split(text)
    characters = list(first)
    for steps, line in zip(rest[::2], rest[1::2]):
        columns = int(steps or 0)
        while columns and characters:
            if unicodedata.category(characters.pop()) != "Mn":  # An accent takes no column.
                columns -= 1
        characters += line
    return "".join(characters)


def _after_thinking(text: str) -> str:
    """Some models print only the closing mark. In mid-line that may be a quotation, so it needs its opening one."""
    if ends := list(_THINKING_ENDS_AT_LINE_EDGE.finditer(text)):
        text = text[ends[-1].end() :]
    start = 0
    while _THINKING_BEGINS.match(text, start):
        end = _THINKING_ENDS.search(text, start)
        start = end.end() if end else len(text)
    return text[start:]


def _arrays_and_objects(answer: str) -> list[_Found]:
    decoder = json.JSONDecoder(strict=False)
    found = []
    end = false_starts = 0
    for bracket in re.finditer(r"[\[{]", answer):
        if bracket.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(answer, bracket.start())
            found.append(_Found(value, bracket.start(), end))
        except (ValueError, RecursionError):
            false_starts += 1
            if false_starts > _MOST_FALSE_STARTS:
                return []
    return found


def _joined(found: list[_Found], answer: str) -> list[_Found]:
    """Objects in a row are one array: models print one to a line, or leave out a bracket."""
    rows: list[list[_Found]] = []
    for before, each in zip([None, *found], found):
        is_next = before and not answer[before.end : each.start].strip(", \t\n")
        if is_next and isinstance(each.value, dict) and isinstance(rows[-1][-1].value, dict):
            rows[-1].append(each)
        else:
            rows.append([each])
    return [_Found([each.value for each in row], row[0].start, row[-1].end) if row[1:] else row[0] for row in rows]


def _is_footnote(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, int) for each in value)

"""What the owner changed in a draft before sending it."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from digital_twin.text import clip, count_words

_MOST_WORDS = 3000
_SHOWN_CHANGES = 6
_MARKS = {
    "exclamation marks": "!",
    "dashes": "[—–]",
    "semicolons": ";",
    "emoji": "[\u2600-\u27bf\U0001f300-\U0001faff]",
}


class Edits(NamedTuple):
    changes: list[str]  # word for word, so they hold the draft's affairs
    lessons: list[str]  # about style alone, so they are fit for any recipient


def compare(draft: str, sent: str) -> Edits:
    before, after = draft.split()[:_MOST_WORDS], sent.split()[:_MOST_WORDS]
    matcher = SequenceMatcher(None, list(map(_bare, before)), list(map(_bare, after)), autojunk=False)
    pairs = [
        (" ".join(before[start:end]), " ".join(after[new_start:new_end]))
        for tag, start, end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]
    changes = [f'"{clip(old, 80)}" became "{clip(new, 80)}"' for old, new in pairs[:_SHOWN_CHANGES]]
    return Edits(changes, _lessons(draft, sent))


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))


def _lessons(draft: str, sent: str) -> list[str]:
    lessons = []
    drafted, kept = count_words(draft), count_words(sent)
    if abs(kept - drafted) > 0.2 * drafted:
        lessons.append(f"made a draft {'shorter' if kept < drafted else 'longer'}: {drafted} words became {kept}")
    for name, pattern in _MARKS.items():
        had, has = (bool(re.search(pattern, text)) for text in (draft, sent))
        if had != has:
            lessons.append(f"{'added' if has else 'took out the'} {name}")
    if sent.islower() and not draft.islower():
        lessons.append("put it all in lower case")
    return lessons

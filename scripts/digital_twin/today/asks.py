"""Find the sentences of a message that want an answer."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from digital_twin.text import count_words, squeeze

_LEAST_WORDS = 3
_BARE_WORDS = 4
_LEAD_CHARS = 140
_LONGEST_SENTENCE = 400
_FOOTER = re.compile(r"^[ \t]*(?:[-_*=~]{5,}|-- ?$)", re.MULTILINE)
_NOT_SAID = re.compile(r"^[ \t]*>.*$|```(?s:.*?)(?:```|\Z)", re.MULTILINE)
_LINK_OR_QUOTATION = re.compile(r"(?:https?://|www\.)\S*[^\s?]|\"[^\"]*\"|“[^”]*”")
_PARAGRAPH = re.compile(r"\n\s*\n")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|(?<=\.\.\.)(?=\w)|(?<=\?\?)(?=\w)")
_QUESTION = re.compile(r"[\w)%$#] ?[?？؟][^\w]*$")


def find(text: str) -> list[str]:
    """Return its questions and requests, apart from those that are only polite, rhetorical or small print."""
    sentences = list(_sentences(text))
    found: list[str] = []
    for before, sentence, following in zip(["", *sentences], sentences, [*sentences[1:], ""]):
        if _wants_an_answer(sentence) and not following.lower().startswith("because"):
            is_bare = not found and count_words(sentence) <= _BARE_WORDS  # "Let me know." does not say what.
            found.append(f"{before} {sentence}" if is_bare and 0 < len(before) <= _LEAD_CHARS else sentence)
    return found


def needs_a_reply(ask: str) -> bool:
    """Return whether it calls for words in return. An order may be carried out in silence."""
    return _QUESTION.search(ask) is not None or sounds("wants_a_reply", ask)


def sounds(kind: str, text: str) -> bool:
    """Return whether the text has a wording of that kind in wording.json."""
    return _pattern(kind).search(text.lower().replace("’", "'")) is not None


def _sentences(text: str) -> Iterator[str]:
    body = _NOT_SAID.sub("", _FOOTER.split(text, maxsplit=1)[0])
    for paragraph in map(squeeze, _PARAGRAPH.split(body)):
        if sounds("small_print", paragraph):
            return
        yield from filter(None, _BETWEEN_SENTENCES.split(paragraph))


def _wants_an_answer(sentence: str) -> bool:
    if len(sentence) > _LONGEST_SENTENCE:
        return False
    said = _LINK_OR_QUOTATION.sub("it", sentence)
    if _QUESTION.search(said):
        is_asked = count_words(said) >= _LEAST_WORDS or sounds("short_question", said)
    else:
        is_asked = sounds("request", said)
    return is_asked and not sounds("courtesy", said) and not sounds("rhetorical", said)


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(json.loads(Path(__file__).with_name("wording.json").read_bytes())[kind]))

"""The owner's openings and closings, learned from what recurs at the edges of their messages, in any language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from digital_twin.text import count_words
from digital_twin.voice import wordlists

NAME = "[name]"
_READ_CHARS = 400
_OPENING_WORDS = 5
_CLOSING_WORDS = 8
_SIGNATURE_WORDS = 4
_CLOSING_PIECES = 3
_FEWEST_USES = 3
_RAREST = 0.01
_LIFT = 4  # How much more often a phrase stands at the edge of a conversation than within one.
_SHORTEST_NICKNAME = 3
_HEAD = re.compile(r"(.+?)(?: *(?:[,:;!?，、！：،]|\.(?!\w)|[-–—](?!\w))+|$)", re.MULTILINE)
_PIECE_START = re.compile(r"\n\s*|(?<=[.!?]) +|(?<=[。！？])|(?<=\.\.)(?=\w)")
_CONTACT = re.compile(r"\s+(?:\w+: *)?[(+x]?\d[\d ()+.-]{3,}\d(?: [A-Z])?\Z")


class Written(NamedTuple):
    """A letter, or a burst of chat."""

    text: str
    to: str = ""  # the names or addresses of its readers
    is_chat: bool = False
    starts: bool = False  # a conversation in chat
    ends: bool = False


class Parts(NamedTuple):
    opening: str  # as written
    opening_form: str  # with NAME for the reader's name
    rest: str  # all that follows the opening, without a phone number at the end
    closing: str


class SetPhrases:
    def __init__(self, messages: Sequence[Written]) -> None:
        self._ordinary = {
            word for each in messages for word in wordlists.WORD.findall(each.text[:_READ_CHARS]) if word.islower()
        }
        letters = [each for each in messages if not each.is_chat]
        chat = [each for each in messages if each.is_chat]
        self._endings = _recurring((_key(end) for each in letters for end in _endings(each.text)), len(letters))
        self._first_words = _recurring((_key(_head(each.text)) for each in letters), len(letters))
        self._hellos = _at_the_edge([(_key(self._form(_head(each.text), each.to)), each.starts) for each in chat])
        first_words = [(_key(_first_word(each.text)), each.starts) for each in chat]
        self._hellos |= _at_the_edge(first_words) - wordlists.listed("common", "en")
        self._goodbyes = _at_the_edge([(_key(_last_piece(each.text)), each.ends) for each in chat])

    def parts(self, message: Written) -> Parts:
        text = _without_contact(message.text)
        opening = self._chat_opening(text, message.to) if message.is_chat else self._opening(text, message.to)
        rest = text[len(opening) :]
        closing = self._chat_closing(rest) if message.is_chat else self._closing(rest.strip())
        return Parts(opening, self._form(opening, message.to), rest, closing)

    def _opening(self, text: str, to: str) -> str:
        """A first line that stands apart, or first words that end in the reader's name."""
        line, _, rest = text.partition("\n")
        if is_salutation(line) and count_words(rest) > 2:
            return line.rstrip()
        head = _head(text)
        if not head or head == text:
            return ""
        if head == line.rstrip() and _key(head) in self._first_words and count_words(rest) > _SIGNATURE_WORDS:
            return head
        return head if _ends_in_name(head, to) else ""

    def _chat_opening(self, text: str, to: str) -> str:
        head = _head(text)
        if head and (_key(self._form(head, to)) in self._hellos or _ends_in_name(head, to)):
            return head
        words = list(wordlists.WORD.finditer(text[:_READ_CHARS]))[:_OPENING_WORDS]
        starts = (text[: word.end()] for word in reversed(words))
        return next((start for start in starts if _key(self._form(start, to)) in self._hellos), "")

    def _closing(self, text: str) -> str:
        recurring = next((end for end in _endings(text) if _key(end) in self._endings), "")
        return max(recurring, signature(text), key=len)

    def _chat_closing(self, text: str) -> str:
        last = _last_piece(text)
        return last if _key(last) in self._goodbyes else ""

    def _form(self, opening: str, to: str) -> str:
        def replaced(word: re.Match[str]) -> str:
            is_proper = word[0].istitle() and word[0].lower() not in self._ordinary
            is_last = wordlists.WORD.search(opening, word.end()) is None
            is_addressee = is_last and (word.start() > 0 or _key(word[0]) not in wordlists.listed("greetings"))
            return NAME if is_called(word[0], to) or (is_proper and is_addressee and len(word[0]) > 1) else word[0]

        return wordlists.WORD.sub(replaced, opening).replace(f"{NAME} {NAME}", NAME)


def is_called(word: str, to: str) -> bool:
    """Return whether the word is a name of the readers, or a form of one: "Jeff" for jeffrey.lee@kiln.example."""
    names = wordlists.words(re.sub(r"@[\w.-]+", " ", to))
    may_be_nickname = word[0].isupper() and len(word) >= _SHORTEST_NICKNAME
    word = word.lower()
    if word in wordlists.listed("common", "en") or len(word) < 2:
        return False
    return any(name == word or (may_be_nickname and _are_akin(name, word)) for name in names)


def _are_akin(name: str, word: str) -> bool:
    return name.startswith(word) or (len(name) >= _SHORTEST_NICKNAME and name in (word[:-1], word[:-2]))


def is_salutation(line: str) -> bool:
    """Return whether a first line is laid out as one, which shows in a single letter."""
    line = line.strip()
    is_short = 0 < count_words(line) <= _OPENING_WORDS and not re.search(r"[\d?]|[,.]{2}", line)
    return is_short and (line.endswith((",", "，", "、", "،")) or (line[-1] in ":：-–" and count_words(line) <= 2))


def signature(text: str) -> str:
    """Return the last lines if they are laid out as "Best wishes," over a name, which shows in a single letter."""
    found = re.search(r"\n(.+,\s*\n\s*[^\n\d.?]+)\Z", text[-_READ_CHARS:])
    is_short = found and all(count_words(line) <= _SIGNATURE_WORDS for line in found[1].splitlines())
    return found[1].strip() if found and is_short else ""


def pieces(text: str) -> list[str]:
    """Return the lines and sentences."""
    return [piece for piece in _PIECE_START.split(text) if piece.strip()]


def _ends_in_name(head: str, to: str) -> bool:
    words = wordlists.WORD.findall(head)
    return 0 < len(words) <= _SIGNATURE_WORDS - 1 and is_called(words[-1], to)


def _head(text: str) -> str:
    found = _HEAD.match(text[:_READ_CHARS].strip())
    return found[0].rstrip() if found and count_words(found[0]) <= _OPENING_WORDS else ""


def _first_word(text: str) -> str:
    found = wordlists.WORD.match(text)
    return found[0] if found else ""


def _endings(text: str) -> list[str]:
    """Return the last three, two and one short lines or sentences, where something comes before them."""
    text = _without_contact(text)[-_READ_CHARS:]
    starts = [found.end() for found in _PIECE_START.finditer(text) if found.end() < len(text)]
    ends = (text[start:] for start in starts[-_CLOSING_PIECES:])
    return [end for end in ends if all(map(_may_close, pieces(end)))]


def _may_close(piece: str) -> bool:
    return count_words(piece) <= _CLOSING_WORDS and not re.search(r"[\d@]|://", piece)


def _last_piece(text: str) -> str:
    last = "".join(pieces(text[-_READ_CHARS:])[-1:]).strip()
    return last if _may_close(last) else ""


def _without_contact(text: str) -> str:
    """Return the text without the phone numbers that follow a short last line."""
    text = text.strip()
    start, end = text[:-_READ_CHARS], text[-_READ_CHARS:]
    while found := _CONTACT.search(end):
        end = end[: found.start()]
    _, is_apart, last = end.rpartition("\n")
    return start + end if is_apart and count_words(last) <= 2 else text


def _key(phrase: str) -> str:
    return " ".join(wordlists.words(phrase))


def _recurring(keys: Iterable[str], among: int) -> set[str]:
    fewest = max(min(_FEWEST_USES, among), 2, among * _RAREST)
    return {key for key, uses in Counter(keys).items() if key and uses >= fewest}


def _at_the_edge(phrases: list[tuple[str, bool]]) -> set[str]:
    """Return those that recur at the edge of a conversation, and are much rarer within one."""
    edge = Counter(key for key, is_at_edge in phrases if is_at_edge)
    within = Counter(key for key, is_at_edge in phrases if not is_at_edge)
    edges, others = sum(edge.values()), sum(within.values())
    return {key for key in _recurring(edge.elements(), edges) if edge[key] * others >= _LIFT * within[key] * edges}

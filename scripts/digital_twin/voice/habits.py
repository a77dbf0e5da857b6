"""The named habits of writing, and how each is counted."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from digital_twin.text import count_words
from digital_twin.voice import greetings, wordlists
from digital_twin.voice.not_writing import without_code

Tally = tuple[int, int]  # How often the writer did it, and how often they had the chance.
Finder = Callable[[str], list[str]]  # Returns each place where the text does something.

_TABLE_ROW = re.compile(r"^[ \t]*\S[^\t\n]*\t[ \t]*\S.*\n?", re.MULTILINE)
_LIST_ITEM = re.compile(r"[-*•] |\d+[.)]")
_WRAPPED = range(55, 81)
_SIGNATURE_WORDS = 3
_FIRST = r"^[^\W\d_]"
_LATER_FIRST = r"(?<!\.)[.!?] +([^\W\d_])"
# Only before an English verb: "i" is a word of its own in Italian, Polish and Swedish.
_LOWER_I = r"\bi(?=(?:['’](?:m|ll|ve|d)| (?:am|was|ha[dv]e?|think|will|can|don'?t|just|need|know|go|got|want|like))\b)"
_EMOJI = "[\U0001f300-\U0001faff\u2600-\u27bf]"
_FACE = r"(?<![\d:])[:;=]['-]?[)(DPpO/\]](?![\w/])|\^[_.]?\^|\b[xX]D\b|-[_.]-|>[_.]?<|<3|\bT[_.]T\b"
_LAUGH = r"(?i:\b(?:a?(?:ha){2,}h?|(?:he){2,}h?|(?:ja){2,}|(?:ха){2,}|lo+lz?|lmf?ao+)\b)|哈哈+|[ㅋㅎ]{2,}|笑$"


class Habit(NamedTuple):
    key: str
    facet: str
    action: str  # Follows "you". It starts with a verb that takes a plain -s, and holds none of the owner's text.
    generic: float  # A rough rate for writers at large.
    hits: Finder
    misses: Finder | None = None  # None where every word is a chance.


def _found(pattern: str) -> Finder:
    compiled = re.compile(pattern, re.MULTILINE)
    return lambda text: [found[0] for found in compiled.finditer(text)]


def _listed(kind: str) -> Finder:
    return lambda text: wordlists.pattern(kind).findall(text.replace("’", "'"))


def _cased(pattern: str, is_case: Callable[[str], bool]) -> Finder:
    compiled = re.compile(pattern, re.MULTILINE)
    return lambda text: list(filter(is_case, compiled.findall(text)))


def _sentences(lengths: range) -> Finder:
    return lambda text: [each for each in re.split(r"[.!?。！？\n]+", text) if count_words(each) in lengths]


CATALOGUE = (
    Habit(
        "lower_start",
        "punctuation",
        "start a message in lower case",
        0.25,
        _cased(_FIRST, str.islower),
        _cased(_FIRST, str.isupper),
    ),
    Habit(
        "final_stop", "punctuation", "end a message with a full stop", 0.4, _found(r"(?<![.。])[.。।]$"), _found(r"\w$")
    ),
    Habit(
        "bare_end", "punctuation", "end a message with no punctuation at all", 0.35, _found(r"\w$"), _found(r"[^\w\s]$")
    ),
    Habit(
        "lower_sentence",
        "punctuation",
        "start a later sentence in lower case",
        0.2,
        _cased(_LATER_FIRST, str.islower),
        _cased(_LATER_FIRST, str.isupper),
    ),
    Habit("lower_i", "punctuation", "write “I” in lower case", 0.3, _found(_LOWER_I), _found(r"\bI\b")),
    Habit(
        "no_apostrophe",
        "punctuation",
        "drop the apostrophe from a contraction",
        0.25,
        _listed("no_apostrophe"),
        _found(r"\w['’](?:m|t|ve|re|s)\b"),
    ),
    Habit("curly_apostrophe", "punctuation", "use curly apostrophes", 0.25, _found(r"\w’\w"), _found(r"\w'\w")),
    Habit(
        "tight_comma",
        "punctuation",
        "leave out the space after a comma",
        0.15,
        _found(r"[^\W\d],[^\W\d]"),
        _found(r", \w"),
    ),
    Habit(
        "tight_stop",
        "punctuation",
        "leave out the space between sentences",
        0.15,
        _found(r"[^\W\d]{2}[.!?][^\W\d]"),
        _found(r"\w[.!?] +\w"),
    ),
    Habit(
        "tight_dots", "punctuation", "run on after dots without a space", 0.4, _found(r"\.\.\w"), _found(r"\.\. +\w")
    ),
    Habit(
        "space_before",
        "punctuation",
        "put a space before punctuation",
        0.08,
        _found(r"\w +[,.!?](?!\d)"),
        _found(r"\w[,.!?]"),
    ),
    Habit(
        "double_space",
        "punctuation",
        "put two spaces after a sentence",
        0.05,
        _found(r"[.!?]  +\w"),
        _found(r"[.!?] \w"),
    ),
    Habit(
        "repeated_marks",
        "punctuation",
        "double question or exclamation marks",
        0.12,
        _found(r"[!?！？]{2,}"),
        _found(r"(?<![!?！？])[!?！？](?![!?！？])"),
    ),
    Habit(
        "two_dots",
        "punctuation",
        "trail off with two dots instead of three",
        0.45,
        _found(r"(?<!\.)\.\.(?!\.)"),
        _found(r"\.{3,}|…"),
    ),
    Habit(
        "narrow_marks",
        "punctuation",
        "use half-width punctuation",
        0.2,
        _found(r"[\u3040-\u9fff][,.!?]"),
        _found(r"[\u3040-\u9fff][，、。！？]"),
    ),
    Habit(
        "spaced_clauses",
        "punctuation",
        "separate clauses with a space alone",
        0.2,
        _found(r"[\u3040-\u9fff] [\u3040-\u9fff]"),
        _found(r"[，、,。][\u3040-\u9fff]"),
    ),
    Habit(
        "face_nose", "punctuation", "give a typed smiley a nose", 0.25, _found(r"[:;]-[)(DPp]"), _found(r"[:;=][)(DPp]")
    ),
    Habit(
        "u_for_you",
        "slang",
        "shorten “you” to one letter",
        0.25,
        _found(r"\b[Uu]r?\b(?![.'’]\w)"),
        _found(r"\b[Yy]our?\b"),
    ),
    Habit(
        "shorthand",
        "slang",
        "use texting shorthand for a word that has one",
        0.15,
        _listed("shorthand"),
        _listed("spelled_out"),
    ),
    Habit(
        "run_together",
        "slang",
        "run verb phrases together as in speech",
        0.35,
        _listed("run_together"),
        _listed("kept_apart"),
    ),
    Habit(
        "letter_laugh",
        "slang",
        "laugh with an abbreviation instead of a sound",
        0.35,
        _found(r"(?i)\b(?:lo+lz?|lmf?ao+)\b"),
        _found(r"(?i)\b(?:h[ae]){2,}h?\b"),
    ),
    Habit(
        "long_laugh",
        "slang",
        "draw a laugh out to three syllables or more",
        0.25,
        _found(r"(?i)\b(?:h[ae]){3,}h?\b"),
        _found(r"(?i)\b(?:h[ae]){2}h?\b"),
    ),
    Habit(
        "uncontracted",
        "formality",
        "write in full what could be contracted",
        0.3,
        _listed("uncontracted"),
        _found(r"(?i)\w['’](?:m|t|ll|ve|re)\b|\b(?:it|that)['’]s|\b(?:im|dont|cant)\b"),
    ),
    Habit(
        "short_ok",
        "formality",
        "spell agreement with two letters instead of four",
        0.6,
        _found(r"(?i)\bok\b"),
        _found(r"(?i)\bok(?:ay|ie|ey)\b"),
    ),
    Habit(
        "long_sentences",
        "sentence_structure",
        "let a sentence run to 12 words or more",
        0.25,
        _sentences(range(12, 10**6)),
        _sentences(range(1, 12)),
    ),
    Habit(
        "several_sentences",
        "sentence_structure",
        "put several sentences in a message",
        0.45,
        _found(r"^.*?(?:[.!?] |[。！？]).*\w.*$"),
        _found(r"^(?:(?![.!?] |[。！？].).)+$"),
    ),
    Habit("commas", "punctuation", "use commas", 0.035, _found(r"[,，、،](?!\d)")),
    Habit("exclamations", "punctuation", "use exclamation marks", 0.02, _found(r"[!！]+")),
    Habit("questions", "punctuation", "use question marks", 0.025, _found(r"[?？؟]+")),
    Habit("dots", "punctuation", "trail off with dots", 0.015, _found(r"\.{2,}|…+|。{2,}")),
    Habit("emoji", "punctuation", "use emoji", 0.005, _found(_EMOJI + "+")),
    Habit("faces", "punctuation", "use typed smileys", 0.01, _found(_FACE + r"|(?<=[а-я])\){1,}$")),
    Habit("dashes", "punctuation", "use dashes", 0.003, _found(r"(?<!\d)(?:[—–]| --? |(?<=\w)--(?=\w))(?!\d)")),
    Habit("semicolons", "punctuation", "use semicolons", 0.001, _found(r"\w; |；")),
    Habit("brackets", "punctuation", "use brackets", 0.002, _found(r"[(（][^\W\d]{2}[^()\n]{0,200}[)）]")),
    Habit("tildes", "punctuation", "use tildes", 0.001, _found(r"[~～〜]+")),
    Habit("ampersands", "punctuation", "use ampersands", 0.001, _found(r"(?<![A-Z])&")),
    Habit("capitals", "punctuation", "write words in capitals", 0.01, _cased(r"[^\W\d_]{2,}", str.isupper)),
    Habit("laughter", "slang", "laugh in writing", 0.015, _found(_LAUGH)),
    Habit("stretching", "slang", "draw words out with repeated letters", 0.004, _found(r"([^\W\d_])\1{2,}")),
    Habit("long_words", "formality", "use long words", 0.06, _found(r"\b[a-zà-ÿа-я]{8,}")),
    Habit("hedges", "hedging", "hedge", 0.007, _listed("hedges")),
    Habit("fillers", "fillers", "use filler words", 0.005, _listed("fillers")),
)


def body(text: str) -> str:
    """A line for each message or paragraph, without links, code, tables and the lines of a greeting or sign-off."""
    text = _TABLE_ROW.sub("", without_code(text)).strip()
    paragraphs = [
        [line.strip() for line in each.splitlines() if line.strip()] for each in re.split(r"\n\s*\n", text) if each
    ]
    if len(paragraphs) > 1:
        if "\n".join(paragraphs[-1]) == greetings.sign_off(text) or _is_signature(paragraphs[-1]):
            del paragraphs[-1]
        if paragraphs[0] == [greeting := greetings.greeting(text)]:
            del paragraphs[0]
            # German and Italian go on in lower case after the greeting's comma: the sentence began with the greeting.
            if paragraphs and paragraphs[0] and paragraphs[0][0][0].islower():
                paragraphs[0][0] = f"{greeting} {paragraphs[0][0]}"
    return "\n".join((" " if _is_wrapped(lines) else "\n").join(lines) for lines in paragraphs)


def count(text: str) -> list[Tally]:
    """Return a tally for each habit of the catalogue. An either/or habit counts only where the writer had a choice."""
    text = body(text)
    words = count_words(text)
    tallies = []
    for habit in CATALOGUE:
        hits = len(habit.hits(text))
        tallies.append((hits, max(words, hits) if habit.misses is None else hits + len(habit.misses(text))))
    return tallies


def total(counted: Sequence[list[Tally]]) -> list[Tally]:
    if not counted:
        return [(0, 0)] * len(CATALOGUE)
    return [(sum(hits for hits, _ in column), sum(chances for _, chances in column)) for column in zip(*counted)]


def _is_signature(lines: list[str]) -> bool:
    """Whether these last lines are a name, initials or a number to call."""
    return all(
        count_words(line) <= _SIGNATURE_WORDS and not line[0].islower() and line[-1] not in ".!?。！？"
        for line in lines
    )


def _is_wrapped(lines: list[str]) -> bool:
    """Whether a mail client broke these lines, not the writer."""
    if any(map(_LIST_ITEM.match, lines[1:])):
        return False
    return all(len(line) in _WRAPPED for line in lines[:-1]) and any(line[-1].isalnum() for line in lines[:-1])

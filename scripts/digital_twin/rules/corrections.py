"""Tell a standing correction from a passing one, by cues. The prompt hook runs this on every prompt."""

from __future__ import annotations

from digital_twin.rules import wording

_MOST_PROMPT_CHARS = 1200  # A longer prompt is a task's description, whose "always" and "never" are about the task.
_MOST_WORDS = 40
_MOST_WORDS_OF_A_SWAP = 8


def standing(prompt: str) -> str:
    """Return the first sentence that seems to say how things are to be done from now on, or an empty text."""
    if len(prompt) > _MOST_PROMPT_CHARS:
        return ""
    return next(filter(_is_standing, sentences(prompt)), "")


def sentences(prompt: str) -> list[str]:
    for end in ".!?":
        prompt = prompt.replace(f"{end} ", f"{end}\n")
    return [line.strip() for line in prompt.splitlines() if line.strip()]


def is_directive(sentence: str) -> bool:
    """Return whether it corrects or forbids at all. Said once that may be passing; said often it is a rule."""
    openings = tuple(f"{cue} " for cue in wording.cues()["correcting"])
    is_correcting = any(clause.startswith(openings) for clause in _clauses(sentence))
    return _is_standing(sentence) or (is_correcting and not _is_passing(sentence, _spaced(sentence)))


def _is_standing(sentence: str) -> bool:
    cues, spaced = wording.cues(), _spaced(sentence)
    if _is_passing(sentence, spaced):
        return False
    if any(f" {cue} " in spaced for cue in cues["anywhere"]):
        return True
    openings = tuple(f"{cue} " for cue in cues["opening"])
    for clause in _clauses(sentence):
        first, second, *_ = *clause.split(), "", ""
        if clause.startswith(openings) and len(clause.split()) > 1:
            return True
        if first in cues["before_a_habit"] and second.endswith("ing"):
            return True
        if _forbids_in_general(clause):
            return True
    return _is_swap(spaced.split())


def _is_passing(sentence: str, spaced: str) -> bool:
    is_passing = any(f" {cue} " in spaced for cue in wording.cues()["passing"])
    return is_passing or sentence.endswith("?") or spaced.count(" ") > _MOST_WORDS


def _forbids_in_general(clause: str) -> bool:
    """As in "don't put comments in snippets", where nothing points at a thing at hand."""
    cues = wording.cues()
    rest = next((clause[len(cue) :].split() for cue in cues["forbidding"] if clause.startswith(f"{cue} ")), [])
    return len(rest) > 1 and rest[0] in " ".join(cues["habits"]).split() and not _points_at_something(rest)


def _points_at_something(words: list[str]) -> bool:
    return any(word in wording.cues()["pointing"] or not word.replace("-", "").isalpha() for word in words)


def _is_swap(words: list[str]) -> bool:
    """As in "use pnpm, not npm". With an article or a file's name, it is about one thing at hand."""
    cues = wording.cues()
    words = _without_lead_in(words)
    if not 3 < len(words) <= _MOST_WORDS_OF_A_SWAP or words[0] not in cues["choosing"]:
        return False
    return not _points_at_something(words) and any(word in cues["refusing"] for word in words[2:-1])


def _clauses(sentence: str) -> list[str]:
    for separator in (";", ":", " - ", "—"):
        sentence = sentence.replace(separator, ",")
    return [" ".join(_without_lead_in(wording.plain_words(clause))) + " " for clause in sentence.split(",")]


def _without_lead_in(words: list[str]) -> list[str]:
    lead_in = wording.cues()["lead_in"]
    return words[next((place for place, word in enumerate(words) if word not in lead_in), len(words)) :]


def _spaced(sentence: str) -> str:
    return f" {' '.join(wording.plain_words(sentence))} "

"""Judge whether a text is a conversation, and find how its turns open.

Forms, recipes, changelogs and journals have labels too. What sets talk apart is that a speaker comes back after
another with no new heading between, that replies follow within minutes, and that people ask and address each other.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from digital_twin import markdown
from digital_twin.importers.talk import labels, openings, stamps
from digital_twin.importers.talk.openings import Line, Opening, Shape

_NOT_SPEECH = re.compile(r"[\s*_]*(?:$|[-*+•] |[\d|`#$<{\[!]|https?:)")
_QUESTION = re.compile(r"[?？؟](?![\w=])")
_SENTENCE_ENDS = tuple(".!?。！？؟।")
_QUICK_MINUTES = 3
_LIVELY = 0.15  # the share of turns that ask or address someone
_MANY_TURNS = 12
_TITLE_CHARS = 50
_NAME_WORDS = 3


class Layout(NamedTuple):
    shapes: frozenset[Shape]
    speakers: frozenset[str]  # none in a transcript that has only times
    is_timed: bool = False
    is_recording: bool = False  # its times are offsets
    is_with_ai: bool = False
    is_doubtful: bool = False  # labels take turns, and nothing else shows that they are people


class _Turn(NamedTuple):
    place: int  # among the lines
    opening: Opening
    words: str  # its first line

    @property
    def name(self) -> str:
        return self.opening.name


@lru_cache(maxsize=1)  # Several formats ask about the same text.
def find(text: str) -> Layout | None:
    """Return the layout of the conversation that makes up most of the text, or None for any other writing."""
    lines = list(openings.scan("```" if is_code else line for line, is_code in markdown.lines(text)))
    by_shape: dict[Shape, list[_Turn]] = defaultdict(list)
    for place, line in enumerate(lines):
        for opening in line.openings:
            after = place + 1 + opening.takes_two_lines
            words = opening.words or "".join(each.text for each in lines[after : after + 1])
            by_shape[opening.shape].append(_Turn(place, opening, words))
    unparted = [turns for shape, turns in by_shape.items() if shape.frame == openings.UNPARTED]
    named = [turns for shape, turns in by_shape.items() if shape.frame != openings.UNPARTED]
    return (
        _with_ai(named, lines)
        or _between_people(named, lines)
        or _between_people(list(map(_parted, unparted)), lines)
        or _with_one_role(named, lines)
        or _without_names(unparted, lines)
        or _of_one_message(named)
    )


def _with_ai(candidates: list[list[_Turn]], lines: Sequence[Line]) -> Layout | None:
    """Go by the roles, since an AI's answers have headings and labels of their own."""
    by_dress: dict[str, list[_Turn]] = defaultdict(list)
    for turn in sorted(turn for turns in candidates for turn in turns if not turn.opening.takes_two_lines):
        by_dress[turn.opening.shape.dress].append(turn)
    for turns in sorted(by_dress.values(), key=lambda turns: turns[0].place):
        answers = [turn for turn in turns if labels.is_a("assistant", turn.name)]
        frames = {turn.opening.shape.frame for turn in answers}
        turns = [turn for turn in turns if turn.opening.shape.frame in frames]
        prompts = [turn for turn in turns if labels.is_prompter(turn.name)]
        if not prompts or prompts[0].place > answers[-1].place:
            continue
        roles = sorted(prompts + answers)
        is_named = any(labels.is_known_ai(turn.name) for turn in answers)
        takes_turns = _changes(roles) >= 3 and len(roles) * 4 >= len(turns)
        stands_alone = is_named or len(roles) == len(turns)
        if (takes_turns and _is_most_of_text(roles, lines)) or (stands_alone and roles[0].place <= 8):
            shapes = frozenset(turn.opening.shape for turn in roles)
            return Layout(shapes, frozenset(turn.name for turn in roles), is_with_ai=True)
    return None


def _with_one_role(candidates: list[list[_Turn]], lines: Sequence[Line]) -> Layout | None:
    """Find an AI conversation in which one side has a name of its own, and alternates with the other."""
    for turns in candidates:
        roles = [turn for turn in turns if labels.is_a("user", turn.name) or labels.is_known_ai(turn.name)]
        if len(roles) < 2:
            continue
        for name, _ in Counter(turn.name for turn in turns).most_common(5):
            pair = [turn for turn in turns if turn.name in (name, roles[0].name)]
            alternates = len(pair) >= 4 and _changes(pair) == len(pair) - 1 and pair[0] in turns[:3]
            # "Prompt" may be one topic among others. In a conversation, its answer comes next.
            is_answered = any((turn.name, after.name) == (roles[0].name, name) for turn, after in zip(turns, turns[1:]))
            is_talk = alternates and (is_answered or labels.is_known_ai(roles[0].name))
            if is_talk and not labels.is_a("field", name) and _is_most_of_text(pair, lines):
                return Layout(frozenset({pair[0].opening.shape}), frozenset({name, roles[0].name}), is_with_ai=True)
    return None


def _between_people(candidates: list[list[_Turn]], lines: Sequence[Line]) -> Layout | None:
    talks = [spoken for turns in candidates if (spoken := _spoken(turns)) and _is_talk(spoken, lines)]
    if not talks:
        return None
    turns = max(talks, key=lambda turns: (_is_timed(turns), len(_recurring(turns))))
    speakers, is_timed = frozenset(turn.name for turn in turns), _is_timed(turns)
    shapes = {turns[0].opening.shape}
    if is_timed:  # Some programs name the speaker twice, in two ways.
        alike = (each for each in candidates if sum(turn.name in speakers for turn in each) * 2 > len(each))
        shapes.update(each[0].opening.shape for each in alike if _is_timed(each))
    is_recording = is_timed and stamps.starts_recording(turns[0].opening.stamp)
    is_doubtful = not is_timed and not _has_people(turns) and _addressing(turns) < _LIVELY
    return Layout(frozenset(shapes), speakers, is_timed, is_recording, is_doubtful=is_doubtful)


def _without_names(candidates: list[list[_Turn]], lines: Sequence[Line]) -> Layout | None:
    """Find a transcript that has only offsets. Unlike a journal's times, they rise from nought."""
    for turns in candidates:
        offsets = [turn.opening.stamp for turn in turns]
        clocks = [[int(number) for number in re.findall(r"\d+", stamps.parts(each)[1])] for each in offsets]
        is_rising = clocks == sorted(clocks, key=lambda numbers: (len(numbers), numbers))
        is_throughout = len(turns) >= 3 and len(turns) * 8 >= len(lines)
        close_steps = _share(after[:1] <= [each[0] + _QUICK_MINUTES] for each, after in zip(clocks, clocks[1:]) if each)
        is_recording = stamps.starts_recording(offsets[0]) and close_steps > 0.5
        if is_throughout and is_rising and (is_recording or labels.pattern("notice").fullmatch(lines[-1].text)):
            return Layout(frozenset({turns[0].opening.shape}), frozenset(), is_timed=True, is_recording=True)
    return None


def _of_one_message(candidates: list[list[_Turn]]) -> Layout | None:
    """Find a chat in which only one thing was said. It opens as nobody would type: a person, and an exact time."""
    for turn, *others in candidates:
        shape, clock = turn.opening.shape, stamps.parts(turn.opening.stamp)[1]
        if others or turn.place or not clock or not turn.words:
            continue
        is_recording = stamps.starts_recording(turn.opening.stamp)
        is_person = labels.is_surely_person(turn.name)
        is_named = shape.frame == openings.COLON and labels.is_full_name(turn.name) and labels.could_be_name(turn.name)
        if (is_recording and is_person) or (clock.count(":") == 2 and (is_person or is_named)):
            return Layout(frozenset({shape}), frozenset({turn.name}), is_timed=True, is_recording=is_recording)
    return None


def _spoken(turns: list[_Turn]) -> list[_Turn]:
    """Return the turns whose labels may be people. There are none where half of the labels are a form's fields."""
    if _is_faq(turns):
        return []
    heard = Counter(turn.name for turn in turns)
    fields = {name for name in heard if labels.is_a("field", name) or (heard[name] == 1 and labels.is_numbered(name))}
    spoken = [turn for turn in turns if turn.name not in fields]
    if turns and turns[0].opening.shape == Shape(openings.ALONE, "", False):
        return _recurring(spoken)  # Any short line has this shape.
    return spoken if len(spoken) * 2 > len(turns) else []


def _is_faq(turns: list[_Turn]) -> bool:
    """Whether the labels mean "question" and "answer". In any language, those may be a letter each."""
    asked = [turn for turn in turns if labels.is_a("question", turn.name)]
    answered = [turn for turn in turns if labels.is_a("answer", turn.name)]
    if asked and answered and len(asked + answered) * 2 > len(turns):
        return True
    turns = _recurring(turns)
    letters = {turn.name for turn in turns}
    are_letters = len(letters) == 2 and letters != {"A", "B"} and all(len(name) == 1 for name in letters)
    return are_letters and all(_QUESTION.search(turn.words) for turn in turns[::2])


def _is_talk(turns: list[_Turn], lines: Sequence[Line]) -> bool:
    if len(turns) < 2 or _share(labels.could_be_name(turn.name) for turn in turns) < 0.5:
        return False
    if _is_timed(turns):
        return _is_timed_talk(turns, lines)
    return _share(not _NOT_SPEECH.match(turn.words) for turn in turns) > 0.7 and _is_untimed_talk(turns, lines)


def _is_timed_talk(turns: list[_Turn], lines: Sequence[Line]) -> bool:
    names, shape = {turn.name for turn in turns}, turns[0].opening.shape
    recurs = len(_recurring(turns)) * 2 >= len(turns)
    if recurs and len(turns) >= _MANY_TURNS:
        is_throughout = len(turns) * 40 >= len(lines)
    else:
        is_throughout = len(turns) * (8 if recurs else 4) >= len(lines)
    has_words = _share(not stamps.STAMP.fullmatch(turn.words.strip()) for turn in turns) > 0.5
    is_list = all(not turn.opening.words and after.place == turn.place + 1 for turn, after in zip(turns, turns[1:]))
    if not is_throughout or not has_words or is_list:
        return False
    are_people = _has_people(turns)
    have_full_names = _share(labels.is_full_name(turn.name) for turn in turns) >= 0.5
    if stamps.is_duration(turns[0].opening.stamp) and _share(map(_has_seconds, turns)) < 0.5:
        return False  # "Bake 20 minutes"
    if stamps.starts_recording(turns[0].opening.stamp):
        return recurs or are_people or have_full_names
    if len(names) == 1:
        return are_people or (have_full_names and _addressing(turns) > 0)
    # A log or an agenda has round times, and jottings where a chat has sentences.
    is_planned = all((stamps.minute_of_day(turn.opening.stamp) or 0) % 5 == 0 for turn in turns)
    is_written_out = _are_sentences(turns) and not is_planned
    is_quick = _quick_replies(turns) >= (0.25 if recurs and shape.frame != openings.UNPARTED else 0.5)
    if shape.frame == openings.UNPARTED:
        return is_quick or (recurs and (have_full_names or is_written_out))
    is_set_apart = shape.frame in (openings.TAB, openings.BRACKETS)
    shows_people = are_people or have_full_names or _addressing(turns) >= _LIVELY
    if recurs:
        return shows_people or is_quick or is_written_out or (is_set_apart and not is_planned)
    return is_quick and (shows_people or is_set_apart or (is_written_out and shape.frame != openings.ALONE))


def _is_untimed_talk(turns: list[_Turn], lines: Sequence[Line]) -> bool:
    names, shape = {turn.name for turn in turns}, turns[0].opening.shape
    if len(names) < 2 or not _is_most_of_text(turns, lines):
        return False
    are_people, returns = _has_people(turns), _returns(turns, lines)
    is_lively = are_people or _addressing(turns) >= _LIVELY
    is_inline = _share(bool(turn.opening.words) for turn in turns) > 0.5
    taken = len(turns) if is_inline else len(turns) * 2
    is_exchange = is_inline and len(lines) - 1 <= len(turns) <= 4 and shape.frame in (openings.COLON, openings.BRACKETS)
    is_asked = any(_QUESTION.search(turn.words) and not turn.words[0].islower() for turn in turns[:-1])
    is_quoted = _are_sentences(turns) and all(map(labels.is_full_name, names))
    if is_exchange and (are_people or is_asked or is_quoted):
        return True  # It is too short for anyone to come back.
    comes_back = returns * 3 >= len(turns) or (returns >= _MANY_TURNS and is_lively)
    if not comes_back or (_is_in_rounds(turns, lines) and not is_lively):
        return False
    if shape.dress[:1] in ("-", "+", "•") or shape.dress in ("*", "***"):  # Minutes list who said what, among the rest.
        return taken >= len(lines) * 0.8 and (is_lively or _are_sentences(turns))
    paragraphs = sum(line.follows_blank for line in lines)
    is_dense = taken * 2 >= len(lines) or (taken * 2 >= paragraphs > len(turns) / 2)
    if is_dense:
        return (
            is_lively or _are_sentences(turns) or (returns >= 2 and _share(len(turn.words) > 8 for turn in turns) > 0.5)
        )
    return is_lively and returns >= 2 and len(turns) * (40 if returns >= _MANY_TURNS else 12) >= len(lines)


def _parted(turns: list[_Turn]) -> list[_Turn]:
    """Find the names in lines such as "21:00 Tomas Berg I am late": they are the first words, as far as those recur."""
    split = [turn.opening.words.split(" ") for turn in turns]
    following: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for words in split:
        for count, word in enumerate(words[: min(_NAME_WORDS, len(words) - 1)]):
            following[tuple(words[:count])][word] += 1
    parted = []
    for turn, words in zip(turns, split):
        count = 1
        while count < len(words) - 1 and _continues_name(following[tuple(words[:count])]):
            count += 1
        if count < len(words) and following[()][words[0]] > 1:
            opening = turn.opening._replace(name=" ".join(words[:count]))
            parted.append(_Turn(turn.place, opening, " ".join(words[count:])))
    return parted if len(parted) >= 0.75 * sum(len(words) > 1 for words in split) else []


def _continues_name(next_words: Counter[str]) -> bool:
    """Whether the words that follow are surnames. There are several where people share a first name."""
    are_names = all(len(word) > 1 or not word.isascii() for word in next_words) and not any(
        map(str.islower, next_words)
    )
    return are_names and 0 < len(next_words) <= 3 and min(next_words.values()) > 1


def _returns(turns: list[_Turn], lines: Sequence[Line]) -> int:
    """Count how often someone speaks again after another, with no heading or date since they last did."""
    heard: set[str] = set()
    returns = 0
    for before, turn in zip(turns, turns[1:]):
        heard.add(before.name)
        if any(_is_title(line.text) for line in _between(before, turn, lines)):
            heard.clear()
        returns += turn.name in heard and turn.name != before.name
    return returns


def _between(before: _Turn, turn: _Turn, lines: Sequence[Line]) -> Sequence[Line]:
    """Return the lines from the first words of one turn to the opening of the next."""
    return lines[before.place + 1 + (not before.opening.words) + before.opening.takes_two_lines : turn.place]


def _is_title(text: str) -> bool:
    """Whether it is a heading, with or without the marks that a Word file or a web page would not keep."""
    if text.startswith("#") or stamps.day_of_line(text):
        return True
    return len(text) <= _TITLE_CHARS and not text.endswith(_SENTENCE_ENDS) and any(map(str.isalnum, text))


def _is_in_rounds(turns: list[_Turn], lines: Sequence[Line]) -> bool:
    """Whether the labels always come in one order, as fields do. Two must also stand in paragraphs of two."""
    names = [turn.name for turn in turns]
    period = len(set(names))
    are_records = all(lines[turn.place].follows_blank == (turn.name == names[0]) for turn in turns[1:])
    return (period >= 3 or are_records) and names[period:] == names[:-period]


def _is_most_of_text(turns: list[_Turn], lines: Sequence[Line]) -> bool:
    """Whether it is more than an example in a longer text. The last turn may be long, and so counts twice over."""
    spanned = turns[-1].place - turns[0].place + 1
    return turns[0].place <= max(8, 2 * spanned) and (len(turns) >= _MANY_TURNS or spanned * 6 >= len(lines))


def _is_timed(turns: list[_Turn]) -> bool:
    first = [turn.opening.stamp for turn in turns[:_MANY_TURNS]]
    return _share(bool(stamp and (stamps.parts(stamp)[1] or stamps.is_duration(stamp))) for stamp in first) > 0.5


def _has_people(turns: list[_Turn]) -> bool:
    return _share(labels.is_surely_person(turn.name) for turn in turns) >= 0.2


def _are_sentences(turns: list[_Turn]) -> bool:
    said = [turn.words.strip() for turn in turns]
    return _share(not words[:1].islower() and words.endswith(_SENTENCE_ENDS) for words in said) > 0.7


def _has_seconds(turn: _Turn) -> bool:
    return len(re.findall(r"\d+", turn.opening.stamp)) > 1


def _quick_replies(turns: list[_Turn]) -> float:
    """Return the share of the changes of speaker that took only minutes."""
    timed = [(turn.name, minute) for turn in turns if (minute := stamps.minute_of_day(turn.opening.stamp)) is not None]
    gaps = [later - earlier for (name, earlier), (other, later) in zip(timed, timed[1:]) if name != other]
    return _share(0 <= gap <= _QUICK_MINUTES for gap in gaps)


def _addressing(turns: list[_Turn]) -> float:
    """Return the share of turns that ask something or say "you"."""
    you = labels.phrases("second_person")
    return _share(
        bool(_QUESTION.search(turn.words)) or not you.isdisjoint(re.findall(r"\w+", turn.words.lower()))
        for turn in turns
    )


def _recurring(turns: list[_Turn]) -> list[_Turn]:
    heard = Counter(turn.name for turn in turns)
    return [turn for turn in turns if heard[turn.name] > 1]


def _changes(turns: list[_Turn]) -> int:
    return sum(turn.name != after.name for turn, after in zip(turns, turns[1:]))


def _share(answers: Iterable[bool]) -> float:
    listed = list(answers)
    return sum(listed) / len(listed) if listed else 0.0

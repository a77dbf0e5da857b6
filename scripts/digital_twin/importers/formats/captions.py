"""WebVTT and SRT. Their times are offsets into a recording, so entries have none."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator

from digital_twin.importers.entries import SPEECH, Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.text import squeeze

_STAMP = r"(?:\d+:)?\d\d?:\d\d(?:[.,:]\d+)?"
_TIMING = rf"[ \t]*{_STAMP}[ \t]*-->[ \t]*{_STAMP}.*"
# Any line with an arrow after a digit starts a cue, so that a damaged one cannot join the speech before it.
_CUE_START = re.compile(r"(?:^[ \t]*\d+[ \t]*\n+|(?<=\n\n)(?!.*-->).+\n)?^[ \t]*\d[^\n>]{3,20}-> ?.*$", re.MULTILINE)
_NOT_SPEECH = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s+([^<>]*))?>|</v>")
_MARKUP = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"^(?:[-–—]\s|>>)\s*")
_LABEL = re.compile(r"\[?([^:：\[\]!?]{1,60})\]?(?::(?:\s+|$)|：\s*)")
_BEFORE_LABEL = re.compile(r"(?<=[.?!])\s+(?=[^.?!:]{1,60}:\s|>>)")
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "van", "von"})
_NOT_NAMES = re.compile(
    r"(?i)note|ps|remember|warning|question|answer|example|first|second|third|finally|also|so|okay|look|[\d\s]+"
)

Turn = tuple[str, str]  # the speaker, empty when not known, and the words


def recognises(file: File) -> bool:
    return bool(re.match(rf"\s*(?:WEBVTT(?:\s|$)|(?:\d+\s*\n)?{_TIMING})", file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    cues = []
    for body in _CUE_START.split(re.sub(r"(?m)^[ \t]+$", "", file.read_text()))[1:]:
        first, *later = re.split(r"\n\n+", body.strip())
        cues.append("" if body.startswith("\n\n") and _NOT_SPEECH.match(first) else first)
        yield from (Skipped("text outside any cue") for block in later if not _NOT_SPEECH.match(block))
    if any(map(_VOICE.search, cues)):
        turns = [_by_voice(cue) for cue in cues]
    else:
        cues = [_plain(cue) for cue in cues]
        names = _names(cues, options)
        turns = [_by_label(cue, names) for cue in cues]
    has_names = any(speaker for cue in turns for speaker, _ in cue)
    for cue in turns:
        said = [(speaker, squeeze(words)) for speaker, words in cue if words.strip()]
        if not said:
            yield Skipped("no text")
        for speaker, words in said:
            # Among named speakers, a nameless one is nobody that --me could mean.
            own = False if has_names and not speaker else None
            yield Entry(SPEECH, speaker or "unknown", words, own=own, title=file.stem)


def _plain(text: str) -> str:
    return html.unescape(_MARKUP.sub("", text)).replace("\xa0", " ")


def _by_voice(cue: str) -> list[Turn]:
    pieces = ["", *_VOICE.split(cue)]
    return [(squeeze(html.unescape(name or "")), _plain(words)) for name, words in zip(pieces[::2], pieces[1::2])]


def _names(cues: list[str], options: Options) -> set[str]:
    """Speech has colons too. A label is a name if it looks like one, is the owner's, or keeps opening cues."""
    lines = [(index, _NEW_SPEAKER.sub("", line.strip())) for cue in cues for index, line in enumerate(cue.split("\n"))]
    labels = [(index, match[1].strip()) for index, line in lines if (match := _LABEL.match(line))]
    openings = Counter(label for index, label in labels if index == 0)
    owners = {name.casefold() for name in options.names}
    return {
        label
        for _, label in labels
        if label.casefold() in owners
        or (not _NOT_NAMES.fullmatch(label) and (_looks_like_name(label) or openings[label] > 1))
    }


def _looks_like_name(label: str) -> bool:
    words = [word for word in re.sub(r"\(.*\)", "", label).split() if word not in _PARTICLES]
    return 0 < len(words) <= 5 and not any(word[0].islower() and "@" not in word for word in words)


def _by_label(cue: str, names: set[str]) -> list[Turn]:
    turns = [("", "")]
    for line in cue.split("\n"):
        for sentence in _sentences(line.strip(), names):
            dash = _NEW_SPEAKER.match(sentence)
            words = sentence[dash.end() :] if dash else sentence
            label = _LABEL.match(words)
            if label and label[1].strip() in names:
                turns.append((label[1].strip(), words[label.end() :]))
            elif dash:
                turns.append(("", words))
            else:
                turns[-1] = turns[-1][0], f"{turns[-1][1]} {sentence}"
    return turns


def _sentences(line: str, names: set[str]) -> list[str]:
    """The line, cut where a second speaker may start. The stop in "Dr. Anand:" ends no sentence."""
    label = _LABEL.match(_NEW_SPEAKER.sub("", line))
    start = line.index(label[0]) + len(label[0]) if label and label[1].strip() in names else 0
    first, *later = _BEFORE_LABEL.split(line[start:])
    return [line[:start] + first, *later]

"""Gemini's activity from Google Takeout, as JSON or HTML, in any language."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from digital_twin.foreign_json import Json
from digital_twin.importers import json_stream, lines, times, translated_times
from digital_twin.importers.assistant_chat import AssistantChat, obeying_guards
from digital_twin.importers.entries import BadFile, Item, Options, Skipped
from digital_twin.importers.files import MAX_LINE_CHARS, File
from digital_twin.importers.html_text import html_to_text

_PRODUCT = re.compile(r"Gemini|\bBard\b")
_JSON_PRODUCT = re.compile(rf'(?<!\\)"(?:header"\s*:|products"\s*:\s*\[)\s*"[^"]{{0,40}}(?:{_PRODUCT.pattern})')
_CARD = '<div class="outer-cell'
_CELL = re.compile(r'<div class="content-cell[^<>]*>')
_STYLE_CHARS = 2**19  # About 140,000 characters of style sheet come before the first card.
_BREAK = re.compile(r"<br\s*/?>")
_ANSWER_START = re.compile(r"<(?:p|h\d|ul|ol|pre|table|blockquote|div)\b")
_DATE_LINE = re.compile(r"(?=.*(?<!\d)2\d{3}(?!\d))(?=.*\d[:.]\d\d)[^<]{10,80}")
_ATTACHMENT = re.compile(r'\s*(?:-(?:\s|&nbsp;)*<a |<a href="(?!http)|<img|<audio)')
_CHAT_LINK = re.compile(r"gemini\.google\.com/app/(?:c/)?(\w+)")
# A prompt's title starts with a label. Any other language's is worked out from the file.
_KNOWN_LABELS = ("Prompted ", "Eingegebener Prompt: ", "Hiciste la petición ", "送信したメッセージ: ")
_MARKED_LABEL = re.compile(r"[^:：\xa0\n]{1,40}(?:\xa0?:(?=\s)|：|\xa0)")
_LABEL_CHARS = 60
_SAMPLE_RECORDS = 500


class _Record(NamedTuple):
    title: str
    time: str | None
    answer: str  # HTML
    chat: str  # its id, which only newer exports give


def recognises(file: File) -> bool:
    if _is_json(file):
        return bool(_JSON_PRODUCT.search(file.head)) and '"title"' in file.head and '"time"' in file.head
    if not file.head.lstrip().startswith("<") or not ("mdl-" in file.head or _CARD in file.head):
        return False
    with file.open_text() as stream:
        first_card = stream.read(_STYLE_CHARS).partition(_CARD)[2]
    return bool(_PRODUCT.search(_CELL.split(first_card, maxsplit=1)[0]))


def companions(file: File) -> list[str]:
    """Name the folder in which Takeout puts whatever was uploaded to Gemini or made by it."""
    return ["./"] if _PRODUCT.search("".join(file.label.split("/")[-2:-1])) else []


def read(file: File, options: Options) -> Iterator[Item]:
    label = _label(list(islice(filter(None, _records(file, options)), _SAMPLE_RECORDS)))
    for record in _records(file, options):
        if record is None:
            yield lines.MALFORMED
        elif record.title.replace("\xa0", " ").startswith(label):
            yield from list(obeying_guards(_exchange(record, record.title[len(label) :]))) or [Skipped("no text")]
        else:
            yield Skipped("feedback or other activity that is no prompt")


def _exchange(record: _Record, prompt: str) -> Iterator[Item]:
    chat = AssistantChat(record.chat or f"day {(record.time or '')[:10]}", None)
    # Exports differ in whether they name the chat, so a prompt is known by its time.
    uid = record.time and f"{record.time}/{len(prompt.split())}"
    turn = chat.turn(None, record.time)
    yield from chat.prompt(turn._replace(uid=uid), prompt, [])
    yield from chat.answer(turn._replace(uid=uid and f"{uid}/answer"), html_to_text(record.answer))


def _label(records: list[_Record]) -> str:
    """Return the words that Google puts before each prompt: what the titles of answered records start with."""
    titles = [record.title[:_LABEL_CHARS] for record in records if record.title]
    plain = [title.replace("\xa0", " ") for title in titles]
    known = next((label for label in _KNOWN_LABELS if any(title.startswith(label) for title in plain)), None)
    if known or not titles or any(title.startswith(("Gave feedback", "Used ")) for title in plain):
        return known or _KNOWN_LABELS[0]
    answered = [record.title[:_LABEL_CHARS] for record in records if record.title and record.answer] or titles
    start, count = Counter(title[:3] for title in answered).most_common(1)[0]
    alike = {title for title in answered if title.startswith(start)}
    if len(alike) == 1:
        # One title cannot show where its label ends, so the one most like it is taken along.
        [only] = alike
        others = [title for title in titles if title != only and title.startswith(start)]
        alike.add(max(others, key=lambda title: len(_shared_start({title, only})), default=only))
    shared = _shared_start(alike)
    if marked := _MARKED_LABEL.match(shared):
        label = marked[0]
    elif len(alike) > 1:
        label = shared[: shared.rfind(" ") + 1]
    else:
        label = shared[: shared.find(" ") + 1]
    if not label or count * 2 < len(answered):
        raise BadFile(
            "Gemini's prompts cannot be told from its other activity in this language. "
            "Set your Google account's language to English, and export again."
        )
    return label.replace("\xa0", " ")


def _shared_start(titles: set[str]) -> str:
    return "".join(letters[0] for letters in takewhile(lambda letters: len(set(letters)) == 1, zip(*titles)))


def _is_json(file: File) -> bool:
    return file.head.lstrip().startswith("[")


def _records(file: File, options: Options) -> Iterator[_Record | None]:
    if not _is_json(file):
        yield from (_from_card(card, options) for card in _cards(file))
        return
    for _, value in json_stream.values(file, "*"):
        try:
            yield _from_json(value)
        except lines.SHAPE_ERRORS:
            yield None


def _from_json(record: Json) -> _Record:
    is_gemini = _PRODUCT.search(f"{record.get('header')} {record.get('products')}")
    answer = "".join(part["html"] for part in record.get("safeHtmlItem") or [])
    link = _CHAT_LINK.search(f"{record.get('titleUrl')} {record.get('details')}")
    title = record["title"].lstrip() if is_gemini else ""
    return _Record(title, times.from_iso(record.get("time")), answer, link[1] if link else "")


def _cards(file: File) -> Iterator[str]:
    """Yield each record's markup. The page may be one line of any length."""
    rest, is_first = "", True
    with file.open_text() as stream:
        while more := stream.read(_STYLE_CHARS):
            *whole, rest = (rest + more).split(_CARD)
            yield from whole[1:] if is_first else whole
            is_first = is_first and not whole
            if len(rest) > MAX_LINE_CHARS:
                raise BadFile(f"A record is longer than {MAX_LINE_CHARS:,} characters. Export it as JSON.")
    yield rest


def _from_card(card: str, options: Options) -> _Record | None:
    """Read a card's first cell: the title, any attachments, the date and the answer, parted by line breaks."""
    header, body, *captions = [*_CELL.split(card), ""]
    above_answer = _BREAK.split(_ANSWER_START.split(body, maxsplit=1)[0].partition("</div>")[0])
    dated = [index for index, line in enumerate(above_answer) if index and _DATE_LINE.fullmatch(line.strip())]
    if not dated:
        return None
    title = above_answer[: dated[-1]]
    attached = next((index for index, line in enumerate(title) if index and _ATTACHMENT.match(line)), None)
    if attached is not None:
        title = title[: max(attached - 1, 1)]  # The line above the files counts them.
    text = html.unescape(re.sub(r"<[^<>]*>", "", "\n".join(title))).lstrip()
    time = translated_times.read(html.unescape(above_answer[dated[-1]]), options.date_order)
    answer = "<br>".join(_BREAK.split(body)[dated[-1] + 1 :])
    link = _CHAT_LINK.search("".join(captions))
    has_answer = re.search(r"(?:^|>)\s*[^<\s]", answer)
    return _Record(text if _PRODUCT.search(header) else "", time, answer if has_answer else "", link[1] if link else "")

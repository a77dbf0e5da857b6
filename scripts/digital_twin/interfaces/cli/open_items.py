"""Lay out what is open, for `twin today` and for a person's page."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping, Sequence

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.text import clip, counted
from digital_twin.today.items import Item

_HEADINGS = {
    "waiting_on_you": "Waiting on you",
    "promised": "You promised",
    "waiting_for": "You are waiting for",
    "events": "Events",
    "due": "Due tasks",
    "dismissed": "Dismissed",
}
_ITEMS_ON_A_SCREEN = 12
_LOST_IN_FOLDING = 12


def fit_to_a_screen(sections: dict[str, list[Item]]) -> int:
    """Shorten the longest sections, the later first, and return how many items that took."""
    excess = max(0, sum(map(len, sections.values())) - _ITEMS_ON_A_SCREEN)
    for _ in range(excess):
        max(reversed(sections.values()), key=len).pop()
    return excess


def lines(sections: Mapping[str, Sequence[Item]], day: str, style: views.Style, *, whole: bool) -> Iterator[str]:
    """Yield each section that has items. Unless `whole`, a quote gets one line, or two if the items are few."""
    indent = " " * (max((len(item["id"]) for items in sections.values() for item in items), default=0) + 4)
    width = max(40, min(shutil.get_terminal_size().columns, console.WIDEST) - 1) - len(indent)
    are_few = sum(map(len, sections.values())) <= _ITEMS_ON_A_SCREEN // 2
    room = width * 2 - _LOST_IN_FOLDING if are_few else width
    for name, heading in _HEADINGS.items():
        if sections.get(name):
            yield ""
            yield style(heading, "bold")
        for item in sections.get(name, ()):
            texts = _texts(name, item, day)
            shown = [console.wrap(text if whole else clip(text, room), indent) for text in texts]
            yield style(f"  {item['id']}".ljust(len(indent)), "dim") + shown[0][len(indent) :]
            yield from shown[1:]


def ago(days: int) -> str:
    return {0: "today", 1: "yesterday"}.get(days) or f"{counted(days, 'day')} ago"


def _texts(section: str, item: Item, day: str) -> list[str]:
    if section == "events":
        return [item["quote"]]
    if section == "due":
        return [f"since {ago(item['age_days'])}: {item['quote']}"]
    marks = [item["person"], ago(item["age_days"])]
    if due := item.get("due"):
        marks.append("due today" if due == day else f"was due {due}" if due < day else f"due {due}")
    if since := item.get("in_touch_since"):
        marks.append(f"{'they' if section == 'waiting_for' else 'you'} wrote on {since[5:]}")
    if item.get("private"):
        marks.append("private")
    about = ", ".join(filter(None, marks))
    if "promise" in item:
        return [about, f'{item["promise"]}: "{item["quote"]}"']
    return [f"{about}: {item['subject']}" if "subject" in item else about, f'"{item["quote"]}"']

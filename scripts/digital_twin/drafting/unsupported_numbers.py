"""Find the amounts and dates in a draft that nobody gave the agent."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

_LISTS = json.loads(Path(__file__).with_name("calendar_words.json").read_bytes())


def _numbered(name: str) -> dict[str, int]:
    return {word: number for number, line in enumerate(_LISTS[name], 1) for word in line.split()}


_MONTHS = _numbered("months")
_DAYS = _numbered("days")
_NUMBERS = _numbered("numbers")
_ORDINALS = _numbered("ordinals")
_NUMBER_WORDS = {**_NUMBERS, **_LISTS["larger_numbers"]}
_NUMBER_WORD = rf"(?:{'|'.join(_NUMBER_WORDS)})\b"
_SPELLED = re.compile(rf"\b{_NUMBER_WORD}(?:(?:-| | and ){_NUMBER_WORD}){{0,8}}")
_MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "mio": 10**6, "billion": 10**9}
_UNITS = {"euro": "€", "eur": "€", "dollar": "$", "usd": "$", "pound": "£", "gbp": "£", "percent": "%", "prozent": "%"}
_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_FIGURE = re.compile(
    rf"""(?<!\w)(?:
        (?P<year>\d{{4}})-(?P<iso_month>\d\d)-(?P<iso_day>\d\d)
      | (?P<first>\d\d?)(?:/|\.(?=\d\d?\.))(?P<second>\d\d?)(?!\d)(?:[./](?P<last>\d{{4}}|\d\d))?
      | (?P<day>\d\d?){_ORDINAL}\s(?:of\s|de\s)?(?P<month>{_MONTH})\b
      | (?P<month_first>{_MONTH})\.?\s(?:the\s)?(?P<day_second>\d\d?)(?!\d)(?:st|nd|rd|th)?
      | (?P<spelled>{"|".join(_NUMBERS)})[\s-](?:{"|".join(_LISTS["units"].split())})\w{{0,2}}\b
      | (?P<word>{_MONTH}|{"|".join(_DAYS)})\b
    ) | (?P<sign>[$€£¥])?(?P<amount>\d{{1,15}}(?:[.,:'\u202f\xa0]\d{{1,3}}){{0,5}})
        (?:(?P<ordinal>st|nd|rd|th)\b|\s?(?P<scale>{"|".join(_SCALES)})\b|\s?(?P<afternoon>pm)\b)?
        (?:\s?(?P<unit>[$€£¥%]|(?:{"|".join(_UNITS)})s?\b))?""",
    re.IGNORECASE | re.VERBOSE,
)


def unsupported(draft: str, given: str) -> list[str]:
    """Return the figures that are in the draft but not in what was given, as the draft writes them.

    "14 March" is supported by "March 14th" and "14.03.", "1,200" by "1200", and "5" by "five".
    """
    known = {key for _, meanings, parts in _figures(given) for key in (*_stated(meanings), *parts)}
    known.update(key for number in _spelled(given) for key in (str(number), f"bare {number}"))
    known.update(f"{_ORDINALS[word]}th" for word in re.findall(r"\w+", given.lower()) if word in _ORDINALS)
    return list(dict.fromkeys(written for written, meanings, _ in _figures(draft) if known.isdisjoint(meanings)))


def _spelled(text: str) -> Iterator[int]:
    """Each number in words, such as "twenty-five" or "two hundred and fifty", and the hour that it may be."""
    for phrase in _SPELLED.findall(text.lower()):
        total = group = 0
        for word in re.findall(r"\w+", phrase):
            value = _NUMBER_WORDS.get(word, 0)
            if value >= 1000:
                total, group = total + (group or 1) * value, 0
            elif value == 100:
                group = (group or 1) * value
            elif group % 10 or (group % 100 and value >= 10):  # "five and six" are two numbers.
                yield total + group
                total, group = 0, value
            else:
                group += value
        yield total + group
        if 0 < total + group < 12:
            yield group + 12


def _stated(meanings: list[str]) -> list[str]:
    return [meaning for meaning in meanings if not meaning.startswith("bare ")]


def _figures(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each as written, what it may mean, and what else it vouches for."""
    for match in _FIGURE.finditer(text):
        found = {name: value.lower() for name, value in match.groupdict().items() if value}
        if "amount" in found:
            number, unit = _amount(found), found.get("sign") or found.get("unit", "").removesuffix("s")
            if "ordinal" in found:
                yield match[0], [f"{number}th"], []
            elif unit:  # A bare number vouches for any unit, but one unit not for another.
                yield match[0], [f"{_UNITS.get(unit, unit)}{number}", f"bare {number}"], [number]
            else:
                yield match[0], [number], [f"bare {number}"]
        elif "spelled" in found:
            yield match[0], [str(_NUMBERS.get(found["spelled"]))], []
        elif "word" in found:
            word = found["word"]
            if word not in _LISTS["ordinary_words"].split() or (len(word) > 4 and match[0].istitle()):
                yield match[0], [f"month {_MONTHS[word]}" if word in _MONTHS else f"day {_DAYS.get(word)}"], []
        else:
            dates = _dates(found)
            parts = [part for day, month in dates for part in (f"{day}th", f"month {month}")]
            yield (
                match[0],
                [f"{day} of {month}" for day, month in dates],
                [*parts, found.get("year") or found.get("last", "")],
            )


def _dates(found: dict[str, str]) -> list[tuple[int, int]]:
    if "year" in found:
        return [(int(found["iso_day"]), int(found["iso_month"]))]
    if "first" in found:
        return [(int(found["first"]), int(found["second"])), (int(found["second"]), int(found["first"]))]
    return [(int(found.get("day") or found["day_second"]), _MONTHS.get(found.get("month") or found["month_first"], 0))]


def _amount(found: dict[str, str]) -> str:
    whole = re.sub(r"[.,:]00?$", "", found["amount"])
    plain = re.sub(r"\D(?=\d{3}(?!\d))", "", whole).replace(",", ".").lstrip("0") or "0"
    if "scale" in found and re.fullmatch(r"\d*\.?\d+", plain):
        return str(round(float(plain) * _SCALES.get(found["scale"], 1)))
    hour, colon, minutes = plain.partition(":")
    return f"{int(hour) % 12 + 12}{colon}{minutes}" if "afternoon" in found and hour.isdecimal() else plain

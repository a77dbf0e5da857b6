"""Read a time that a program wrote out in its user's language, as Google Takeout does."""

from __future__ import annotations

import re

from digital_twin.importers import written_times

# How each month's name starts in the larger European languages, Turkish and Indonesian; model-written.
_MONTHS = {
    "jan": "jan ene gen sty oca tammi янв січ",
    "feb": "feb fév fev lut şub helmi фев лют",
    "mar": "mar mär mrt maa мар бер",
    "apr": "apr avr abr kwi nis huhti апр кві",
    "may": "may mai mag mei maj touko мая май тра",
    "jun": "jun juin giu cze haz kesä июн чер",
    "jul": "jul juil lug lip tem heinä июл лип",
    "aug": "aug aoû ago agu sie ağu elok авг сер",
    "sep": "sep set wrz eyl syys сен вер",
    "oct": "oct okt ott out paź eki loka окт жов",
    "nov": "nov lis kas marras ноя лис",
    "dec": "dec dez déc dic des gru ara joulu дек гру",
}
_MONTH_BY_START = {start: month for month, starts in _MONTHS.items() for start in starts.split()}
# Abbreviations that mean several zones, such as CST and IST, are left out: those times stay as written.
_ZONES = {
    "+00:00": "WET",
    "+01:00": "MEZ BST WEST WAT",
    "+02:00": "MESZ EET OEZ SAST",
    "+03:00": "EEST OESZ MSK TRT EAT",
    "+07:00": "WIB ICT",
    "+08:00": "SGT HKT AWST",
    "+09:00": "JST KST",
    "+10:00": "AEST",
    "+11:00": "AEDT",
    "+12:00": "NZST",
    "+13:00": "NZDT",
    "-03:00": "BRT ART",
}
_OFFSET_BY_ZONE = {zone: offset for offset, zones in _ZONES.items() for zone in zones.split()}
_HALF_FIRST = re.compile(r"(?:([上凌清早午오][午晨上前전])|[下中晚午오][午上後후]) ?(\d\d?:\d\d(?::\d\d)?)")
_DOTTED_CLOCK = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d)\.(\d\d)(?= [A-Z]|$)")
_SHORT_OFFSET = re.compile(r"(?<=(?:GMT|UTC)[+-])(?=\d(?!\d))")


def read(written: str, order: str | None) -> str | None:
    plain = re.sub(r"[^\W\d]+", _in_english, " ".join(written.split()))
    plain = _HALF_FIRST.sub(lambda match: f" {match[2]} {'AM' if match[1] else 'PM'}", plain)
    if ":" not in plain.partition("GMT")[0]:
        plain = _DOTTED_CLOCK.sub(r"\1:\2:\3", plain)
    return written_times.read(_SHORT_OFFSET.sub("0", plain), order)


def _in_english(word: re.Match[str]) -> str:
    if word[0] in _OFFSET_BY_ZONE:
        return _OFFSET_BY_ZONE[word[0]]
    starts = (word[0].lower()[:length] for length in (6, 5, 4, 3))
    return next((_MONTH_BY_START[start] for start in starts if start in _MONTH_BY_START), word[0])

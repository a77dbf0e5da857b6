"""Read a request's fields by type. A field without a default is required."""

from __future__ import annotations

from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.text import clip, whole_number


def text(given: Json, name: str, default: str | None = None) -> str:
    value = default if given.get(name) is None else given[name]
    if not isinstance(value, str):
        raise TwinError(f"`{name}` must be text.")
    return value


def optional_text(given: Json, name: str) -> str | None:
    return text(given, name, "") or None


def number(given: Json, name: str, default: int | None = None) -> int:
    value = whole_number(str(given.get(name, default)))
    if value is None:
        raise TwinError(f"`{name}` must be a whole number.")
    return value


def numbers(given: Json, name: str) -> list[int]:
    values = given.get(name)
    if not isinstance(values, list):
        raise TwinError(f"`{name}` must be a list of whole numbers.")
    return [number({name: each}, name) for each in values]


def flag(given: Json, name: str, default: bool | None = None) -> bool:
    value = given.get(name, default)
    if not isinstance(value, bool):
        raise TwinError(f"`{name}` must be true or false.")
    return value


def allow_only(given: Json, *names: str) -> None:
    if unknown := sorted(given.keys() - set(names)):
        raise TwinError(f"There is no field {clip(unknown[0], 40)!r}. This route takes {', '.join(names)}.")

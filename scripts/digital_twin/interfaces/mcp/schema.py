"""Declare a tool's parameters as JSON Schema, and check arguments against that little of it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.text import whole_characters


class _Typed(TypedDict):
    type: str


class Schema(_Typed, total=False):
    enum: list[str]
    minimum: int
    maximum: int
    items: Schema
    properties: dict[str, Schema]
    required: list[str]
    description: str


def text(description: str = "", *, one_of: Iterable[str] = ()) -> Schema:
    schema: Schema = {"type": "string"}
    if one_of:
        schema["enum"] = list(one_of)
    return _described(schema, description)


def integer(description: str = "", *, least: int | None = None, most: int | None = None) -> Schema:
    """Unless it says otherwise, a count or an id. Bounds that go without saying are not sent to the agent."""
    schema: Schema = {"type": "integer"}
    if least is not None:
        schema["minimum"] = least
    if most is not None:
        schema["maximum"] = most
    return _described(schema, description)


def boolean(description: str = "") -> Schema:
    return _described({"type": "boolean"}, description)


def listed(items: Schema, description: str = "") -> Schema:
    return _described({"type": "array", "items": items}, description)


def record(**properties: Schema) -> Schema:
    """Its fields are checked by the operation, which names every fault at once."""
    return {"type": "object", "properties": properties}


def checked(arguments: Json, parameters: Mapping[str, Schema], required: Sequence[str]) -> Json:
    given = {name: value for name, value in arguments.items() if value is not None}
    if unknown := [name for name in given if name not in parameters]:
        raise TwinError(f"There is no argument {unknown[0][:60]!r}. The arguments are: {', '.join(parameters)}.")
    if missing := [name for name in required if name not in given]:
        raise TwinError(f"The argument {missing[0]} is required.")
    return {name: _value(name, value, parameters[name]) for name, value in given.items()}


def _value(name: str, value: object, schema: Schema) -> object:
    kind = schema["type"]
    if kind == "array":
        # Models send a lone item, or the list as a string of JSON, often enough to be understood.
        if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        return [_value(name, item, schema["items"]) for item in (value if isinstance(value, list) else [value])]
    if kind == "string":
        if not isinstance(value, str) or value not in schema.get("enum", [value]):
            raise TwinError(f"{name} must be {' or '.join(schema.get('enum', ['a string']))}.")
        return whole_characters(value)
    least, most = schema.get("minimum", 0), schema.get("maximum", 10**12)
    if kind == "integer" and (type(value) is not int or not least <= value <= most):
        raise TwinError(f"{name} must be a whole number from {least} to {most}.")
    if kind == "boolean" and not isinstance(value, bool):
        raise TwinError(f"{name} must be true or false.")
    return value


def _described(schema: Schema, description: str) -> Schema:
    return {**schema, "description": description} if description else schema

"""What a tool is."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypedDict

from digital_twin.interfaces.mcp.schema import Schema, record


class ToolListing(TypedDict):
    name: str
    description: str
    inputSchema: Schema
    annotations: dict[str, bool]


class Tool(NamedTuple):
    run: Callable[..., Mapping[str, object]]  # takes the Caller, then the arguments by name
    description: str
    parameters: dict[str, Schema]
    required: tuple[str, ...] = ()
    read_only: bool = False

    def describe(self, name: str) -> ToolListing:
        schema = record(**self.parameters)
        if self.required:
            schema["required"] = list(self.required)
        effect = {"readOnlyHint": True} if self.read_only else {"destructiveHint": False}
        return {
            "name": name,
            "description": self.description,
            "inputSchema": schema,
            "annotations": {**effect, "openWorldHint": False},
        }

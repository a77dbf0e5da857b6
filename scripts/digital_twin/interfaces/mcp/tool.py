"""What a tool is."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from digital_twin.interfaces.mcp.schema import Schema, record


class Tool(NamedTuple):
    run: Callable[..., Mapping[str, object]]  # takes the Caller, then the arguments by name
    description: str
    parameters: dict[str, Schema]
    required: tuple[str, ...] = ()
    read_only: bool = False

    def describe(self, name: str) -> dict[str, Any]:
        return {
            "name": name,
            "description": self.description,
            "inputSchema": {
                **record(**self.parameters),
                **({"required": list(self.required)} if self.required else {}),
            },
            "annotations": {"readOnlyHint": True} if self.read_only else {"destructiveHint": False},
        }

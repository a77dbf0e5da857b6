"""Shorthand for the mock model's script."""

from __future__ import annotations

from tests.integration.mock_model import Json
from tests.support import candidate


def turn(user: str, *steps: str | Json) -> Json:
    """A prompt, and the model's steps in reply. A string is a step that only speaks."""
    return {"user": user, "steps": [{"text": step} if isinstance(step, str) else step for step in steps]}


def delegated(prompt: str, *steps: str | Json) -> Json:
    """A sub-agent's turn. The agent sends its prompt, so nobody types it."""
    return {**turn(prompt, *steps), "delegated": True}


def call(tool: str, **arguments: object) -> Json:
    return {"tool": tool, "input": arguments}


def propose(quote: str, **fields: object) -> Json:
    return call("mcp__twin__twin_propose", candidates=[candidate(quote, **fields)])

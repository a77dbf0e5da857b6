"""Routes for the owner's scripts. Their token opens no act of the owner's, and nothing private."""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.operations import knowledge, prepare, search
from digital_twin.operations.caller import Caller
from digital_twin.operations.ingest import pushing
from digital_twin.store import files
from digital_twin.store.home import Home
from digital_twin.text import clip

TOKEN_FILE = "api-token"
_FILTERS = ("speaker", "since", "until", "source", "kind")
_DEFAULT_HITS = 8
_MAX_QUERY_CHARS = 20_000


def token_path(home: Home) -> str:
    return os.path.join(home.db, TOKEN_FILE)


def token(home: Home) -> str:
    """Read for each request, so that deleting the file revokes it at once."""
    home.require()
    path = Path(token_path(home))
    with files.FileLock(f"{path}.lock"):
        stored = path.read_text("ascii", "replace").strip() if path.exists() else ""
        if not re.fullmatch(r"[\w-]{32,}", stored):
            stored = secrets.token_urlsafe(32)
            files.write_atomically(str(path), f"{stored}\n".encode())
    return stored


def _context(home: Home, fields: dict[str, Any]) -> dict[str, Any]:
    _allow_only(fields, "request", "skill", "budget")
    budget = _number(fields, "budget", prepare.DEFAULT_BUDGET)
    return prepare.prepare(Caller(home), _text(fields, "request") or "", _text(fields, "skill"), budget)


def _recall(home: Home, fields: dict[str, Any]) -> dict[str, Any]:
    _allow_only(fields, "query", "k", *_FILTERS)
    query = _text(fields, "query") or ""
    if len(query) > _MAX_QUERY_CHARS:
        raise TwinError(f"A query has up to {_MAX_QUERY_CHARS:,} characters.")
    wanted = search.filters(*(_text(fields, name) for name in _FILTERS), private=False)
    knowledge.sync(home)
    return {"hits": search.recall(home, query, _number(fields, "k", _DEFAULT_HITS), wanted)}


def _records(home: Home, fields: dict[str, Any]) -> dict[str, Any]:
    """A batch under `records`, or one record by itself, which is what most automation tools send."""
    if "records" in fields:
        _allow_only(fields, "records", "source", "private")
    private = fields.get("private", False)
    if not isinstance(private, bool):
        raise TwinError("private must be true or false.")
    report = pushing.push(home, fields.get("records", [fields]), _text(fields, "source") or "api", private=private)
    return {"own": report.own, "others": report.others, "known": report.known, "skipped": dict(report.skipped)}


def _allow_only(fields: dict[str, Any], *names: str) -> None:
    if unknown := sorted(fields.keys() - set(names)):
        raise TwinError(f"There is no field {clip(unknown[0], 40)!r}. This route takes {', '.join(names)}.")


def _text(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is not None and not isinstance(value, str):
        raise TwinError(f"{name} must be text.")
    return value or None


def _number(fields: dict[str, Any], name: str, default: int) -> int:
    written = str(fields.get(name, default))
    if not re.fullmatch(r"[0-9]{1,9}", written):
        raise TwinError(f"{name} must be a whole number.")
    return int(written)


ROUTES: dict[tuple[str, str], Callable[[Home, dict[str, Any]], Any]] = {
    ("GET", "/api/v1/context"): _context,
    ("POST", "/api/v1/context"): _context,
    ("GET", "/api/v1/recall"): _recall,
    ("POST", "/api/v1/recall"): _recall,
    ("POST", "/api/v1/records"): _records,
}

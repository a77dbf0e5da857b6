"""Routes for the owner's scripts. Their token opens no act of the owner's, and nothing private."""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from digital_twin.context import prepare, search
from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.ingest import push
from digital_twin.interfaces.web.fields import allow_only, flag, number, optional_text, text
from digital_twin.knowledge import knowledge_base
from digital_twin.sessions.caller import Caller
from digital_twin.store import files
from digital_twin.store.audience import PUBLIC
from digital_twin.store.home import Home

if TYPE_CHECKING:
    from digital_twin.recall.search import Hit

TOKEN_FILE = "api-token"
_FILTERS = ("speaker", "since", "until", "source", "kind")
_DEFAULT_HITS = 8
_MAX_QUERY_CHARS = 20_000


class _Hits(TypedDict):
    hits: list[Hit]


class _Stored(TypedDict):
    own: int
    others: int
    known: int
    skipped: dict[str, int]


def token_path(home: Home) -> str:
    return os.path.join(home.db, TOKEN_FILE)


def token(home: Home) -> str:
    """Return the token, making one if there is none. It is read for each request, so deleting it revokes it."""
    home.require()
    path = Path(token_path(home))
    with files.FileLock(f"{path}.lock"):
        stored = path.read_text("ascii", "replace").strip() if path.exists() else ""
        if not re.fullmatch(r"[\w-]{32,}", stored):
            stored = secrets.token_urlsafe(32)
            files.write_atomically(str(path), f"{stored}\n".encode())
    return stored


def _context(home: Home, fields: Json) -> prepare.Prepared:
    allow_only(fields, "request", "skill", "budget")
    budget = number(fields, "budget", prepare.DEFAULT_BUDGET)
    return prepare.prepare(Caller(home), text(fields, "request", ""), optional_text(fields, "skill"), budget)


def _recall(home: Home, fields: Json) -> _Hits:
    allow_only(fields, "query", "k", *_FILTERS)
    query = text(fields, "query", "")
    if len(query) > _MAX_QUERY_CHARS:
        raise TwinError(f"A query has up to {_MAX_QUERY_CHARS:,} characters.")
    wanted = search.filters(*(optional_text(fields, name) for name in _FILTERS), audience=PUBLIC)
    knowledge_base.sync(home)
    return {"hits": search.recall(home, query, number(fields, "k", _DEFAULT_HITS), wanted)}


def _records(home: Home, fields: Json) -> _Stored:
    """Store a batch under `records`, or one record by itself, which is what most automation tools send."""
    if "records" in fields:
        allow_only(fields, "records", "source", "private")
    source, private = optional_text(fields, "source") or "api", flag(fields, "private", False)
    report = push.push(home, fields.get("records", [fields]), source, private=private)
    return {"own": report.own, "others": report.others, "known": report.known, "skipped": dict(report.skipped)}


ROUTES: dict[tuple[str, str], Callable[[Home, Json], object]] = {
    ("GET", "/api/v1/context"): _context,
    ("POST", "/api/v1/context"): _context,
    ("GET", "/api/v1/recall"): _recall,
    ("POST", "/api/v1/recall"): _recall,
    ("POST", "/api/v1/records"): _records,
}

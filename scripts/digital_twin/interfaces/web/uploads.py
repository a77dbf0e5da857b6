"""The route whose body is a file, and the progress of its import."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.ingest import upload
from digital_twin.ingest.options import ReportJson
from digital_twin.interfaces.web.fields import text
from digital_twin.store.home import Home

PATH = "/page/upload"
_one_at_a_time = threading.Lock()
_running: dict[str, upload.Answers] = {}  # by home


class _Outcome(TypedDict, total=False):
    question: upload.Question
    report: ReportJson


class _Progress(TypedDict):
    limit: int
    too_large: str
    stage: str | None
    records: int


def receive(home: Home, given: Json, chunks: Iterable[bytes] = ()) -> _Outcome:
    """Import the body. The query has `name`, perhaps `private`, and the answers to earlier questions."""
    answers = upload.Answers({key: text(given, key, "") for key in given})
    name, private = text(given, "name"), given.get("private") == "true"
    if not _one_at_a_time.acquire(blocking=False):
        raise TwinError("Another file is being imported. Drop this one again when that is done.")
    try:
        _running[home.root] = answers
        return {"report": upload.upload(home, name, chunks, answers, private=private).describe()}
    except upload.NeedsAnswer as needed:
        return {"question": needed.question}
    finally:
        del _running[home.root]
        _one_at_a_time.release()


def progress(home: Home, given: Json) -> _Progress:
    running = _running.get(home.root)
    stage, records = (running.stage, running.records) if running else (None, 0)
    return {"limit": upload.MAX_BYTES, "too_large": upload.TOO_LARGE, "stage": stage, "records": records}

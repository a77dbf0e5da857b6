"""Records that a script or an automation tool sends, a batch at a time. They are read as a file of rows is."""

from __future__ import annotations

import io
import json
import re
from typing import IO

from digital_twin.errors import TwinError
from digital_twin.importers import written_times
from digital_twin.importers.files import File
from digital_twin.ingest import run
from digital_twin.ingest.options import Report, Settings
from digital_twin.sessions.live_message import MAX_MESSAGE_CHARS
from digital_twin.sessions.sources import PUSHED
from digital_twin.store.home import Home
from digital_twin.store.ledger import Ledger

MAX_RECORDS = 5000
_MAX_LABEL_CHARS = 300
_FIELDS = ("speaker", "text", "timestamp", "conversation", "id", "to")


def push(home: Home, records: object, source: str, *, private: bool = False) -> Report:
    """Import a batch of records under the name of their source.

    One faulty record refuses the batch, since no person is reading the reply for what was skipped.
    """
    if not re.fullmatch(r"\w[\w .-]{0,59}", source):
        raise TwinError("source is a name of up to 60 letters, digits, spaces, dots and dashes.")
    if Ledger(home).mentions(source):
        raise TwinError("The name of this source was forgotten. Give another.")
    if not isinstance(records, list) or len(records) > MAX_RECORDS:
        raise TwinError(f"records must be a list of up to {MAX_RECORDS:,} objects.")
    # Without a conversation, a record would be placed by the rest of its batch, and another batch could repeat it.
    rows = [{"conversation": source, **_row(record, number)} for number, record in enumerate(records, 1)]
    if not rows:
        return Report()
    batch = _Batch(PUSHED + source, "".join(f"{json.dumps(row)}\n" for row in rows).encode())
    report = run.ingest_rows(home, batch.file, Settings(private=private))
    if report.problems:
        raise TwinError(report.problems[0]["cause"])
    return report


class _Batch:
    """A container of one file. It stays in memory, since the records have not been redacted yet."""

    def __init__(self, label: str, data: bytes) -> None:
        self.label, self._data = label, data
        self.file = File(self, "records.jsonl", len(data))

    def find(self, name: str) -> File | None:
        return None

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self._data)


def _row(record: object, number: int) -> dict[str, str]:
    def refusal(fault: str) -> TwinError:
        return TwinError(f"Record {number}: {fault} Nothing was stored.")

    if not isinstance(record, dict) or "text" not in record:
        raise refusal("it must be an object with speaker and text.")
    row = {}
    for name in _FIELDS:
        value = record.get(name)
        limit = MAX_MESSAGE_CHARS if name == "text" else _MAX_LABEL_CHARS
        if isinstance(value, (bool, list, dict)) or len(str(value)) > limit:
            raise refusal(f"{name} must be text of up to {limit:,} characters.")
        if value is not None and str(value).strip():
            row[name] = str(value).strip()
    if "speaker" not in row:
        raise refusal("it has no speaker.")
    if "timestamp" in row and written_times.read(row["timestamp"], None) is None:
        raise refusal("write its timestamp as 2024-03-14T21:05:00Z, or in seconds since 1970.")
    return {"text": "", **row}

"""A file that the owner drops on the page. It is read once, and no copy of it stays."""

from __future__ import annotations

import io
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from typing import IO, Any, TypedDict

from digital_twin.errors import TwinError
from digital_twin.importers.files import HEAD_BYTES, File
from digital_twin.ingest import run
from digital_twin.ingest.options import ImportCallbacks, Report, Settings
from digital_twin.portable.dump_format import opens_a_dump
from digital_twin.sessions.sources import UPLOADED
from digital_twin.store.home import Home

MAX_BYTES = 2 * 2**30
TOO_LARGE = f"An upload may have {MAX_BYTES >> 30} GiB. Import a larger file by its path, with `twin import`."


class Question(TypedDict):
    key: str  # under which the answer is to be given
    text: str
    choices: list[tuple[str, str]]  # each answer with its label


class NeedsAnswer(Exception):
    """Nothing has been stored. Send the file again, with the answer."""

    def __init__(self, question: Question) -> None:
        super().__init__(question["text"])
        self.question = question


class Answers(ImportCallbacks):
    """The owner's answers so far. An import never waits for one, so a closed tab leaves none half done."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = given
        self.stage, self.records = "received", 0

    def progress(self, stage: str, records: int) -> None:
        self.stage, self.records = stage, records

    def who_is_owner(self, source: str, speakers: list[str]) -> str | None:
        choices = [*((name, name) for name in speakers), ("", "None of these")]
        return self._answer({"key": f"me.{source}", "text": "Which of these is you?", "choices": choices})

    def date_order(self, source: str, question: str) -> str | None:
        choices = [("dmy", "Day first"), ("mdy", "Month first")]
        order = self._answer({"key": "dates", "text": f"How is {question} meant?", "choices": choices})
        return order if order in dict(choices) else None

    def _answer(self, question: Question) -> str | None:
        if question["key"] not in self._given:
            raise NeedsAnswer(question)
        return self._given[question["key"]] or None


def upload(home: Home, name: str, chunks: Iterable[bytes], answers: Answers, *, private: bool = False) -> Report:
    """Import a file as the source of that name. Raises NeedsAnswer where only the owner can tell."""
    if not re.fullmatch(r"[^/\\\x00-\x1f]{1,255}", name):
        raise TwinError("Give the file's name, in up to 255 characters and without its folder.")
    home.require()
    # The system removes this file when it is closed, even by a kill. It lies in the home, on the disk chosen for that.
    with tempfile.TemporaryFile(dir=home.db) as stream:
        stream.writelines(chunks)
        file = File(_Alone(stream), name, stream.tell())
        if file.suffix == ".json" and opens_a_dump(file.head):
            raise TwinError("This is a dump of a whole twin. Load it by its path, with `twin import`.")
        return run.ingest_file(home, UPLOADED + name, file, Settings(private=private), answers)


class _Alone:
    """A container of one file, which has no name on disk."""

    label = ""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def find(self, name: str) -> File | None:
        return None

    def open(self, name: str) -> IO[bytes]:
        return io.BufferedReader(_Reader(self._stream), HEAD_BYTES)


class _Reader(io.RawIOBase):
    """Keeps a place of its own in a stream, since an importer may have the file open twice."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._place = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._stream.seek(self._place)
        self._place = self._stream.seek(offset, whence)
        return self._place

    def readinto(self, buffer: Any) -> int:
        self._stream.seek(self._place)
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

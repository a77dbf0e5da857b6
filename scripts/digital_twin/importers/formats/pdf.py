"""PDF, through Poppler's pdftotext."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Iterator

from digital_twin.importers import documents, times
from digital_twin.importers.entries import BadFile, Item, Options
from digital_twin.importers.files import File

TIME_LIMIT_SECONDS = 60
_FIELD = re.compile(r"^(Author|Title|CreationDate): *(.*)$", re.MULTILINE)


def recognises(file: File) -> bool:
    return file.head_bytes.lstrip().startswith(b"%PDF-") or (file.suffix == ".pdf" and b"%PDF-" in file.head_bytes)


def read(file: File, options: Options) -> Iterator[Item]:
    if not shutil.which("pdftotext"):
        raise BadFile("Reading a PDF needs pdftotext on PATH. Install Poppler (poppler-utils), or save it as text.")
    data = file.read_bytes()
    text = _run(data, "pdftotext", "-enc", "UTF-8", "-", "-")
    if text is None:
        raise BadFile("pdftotext could not read it: it is damaged, or has a password. Save an unlocked copy.")
    if not text.strip():
        raise BadFile("The PDF holds no text, so it is probably a scan. Run it through OCR first.")
    details = _run(data, "pdfinfo", "-enc", "UTF-8", "-isodates", "-") if shutil.which("pdfinfo") else None
    fields = {name: value.strip() for name, value in _FIELD.findall(details or "")}
    author, time = fields.get("Author") or documents.UNKNOWN, times.from_iso(fields.get("CreationDate"))
    pages = [(f"Page {number}", page) for number, page in enumerate(text.split("\f"), 1)]
    return documents.entries(file, documents.About(author, fields.get("Title", ""), time), pages)


def _run(data: bytes, *command: str) -> str | None:
    """Through a pipe, so that a PDF inside a zip is never written to disk."""
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired:
        raise BadFile(f"{command[0]} took over {TIME_LIMIT_SECONDS} seconds, which is the limit. Split it.") from None
    return None if done.returncode else done.stdout.decode(errors="replace").replace("\r\n", "\n")

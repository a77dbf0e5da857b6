"""The fallback transcript: every live message, on disk before the database hears of it.

A record is the byte 0x1E, the body's length and CRC-32 as eight hex digits each followed by a space, the body
(one JSON object in UTF-8) and a newline. JSON escapes 0x1E, so a reader finds the next record after any damage.
"""

from __future__ import annotations

import json
import os
from binascii import crc32

from digital_twin.sessions import keys, state
from digital_twin.sessions.live_message import Record
from digital_twin.store.files import open_private, remove, sync_file, sync_folder, write_atomically
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SUFFIX = ".log"
_SEPARATOR = b"\x1e"
_HEADER_BYTES = 18


def path(home: Home, key: str) -> str:
    return os.path.join(home.transcripts, keys.checked(key) + _SUFFIX)


def append(home: Home, key: str, records: list[Record]) -> None:
    """When this returns, the records survive a kill or a power cut."""
    with state.lock(home, key), open(path(home, key), "ab", opener=open_private) as file:
        is_new = file.tell() == 0
        file.write(b"".join(map(encode, records)))
        file.flush()
        sync_file(file.fileno())
    if is_new:
        sync_folder(home.transcripts)


def read(home: Home, key: str) -> bytes:
    """Needs no lock: a half-written record is skipped, and the file's later size shows that there is more."""
    try:
        with open(path(home, key), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def erase(home: Home, key: str, is_unwanted: Callable[[Record], bool]) -> None:
    """Torn records go too, since nobody can tell what they hold."""
    with state.lock(home, key):
        records, torn = decode(read(home, key))
        kept = [record for record in records if not is_unwanted(record)]
        if not kept:
            remove(path(home, key))
        elif torn or len(kept) < len(records):
            write_atomically(path(home, key), b"".join(map(encode, kept)))


def sizes(home: Home) -> dict[str, int]:
    """The size of every session's transcript, by key."""
    if not os.path.isdir(home.transcripts):
        return {}
    logs = [entry for entry in os.scandir(home.transcripts) if entry.name.endswith(_SUFFIX) and entry.is_file()]
    named = {entry.name.removesuffix(_SUFFIX): entry for entry in logs}
    return {key: entry.stat().st_size for key, entry in named.items() if keys.is_valid(key)}


def encode(record: Record) -> bytes:
    body = json.dumps(vars(record), ensure_ascii=False).encode()
    return _SEPARATOR + _header(body) + body + b"\n"


def decode(data: bytes) -> tuple[list[Record], int]:
    """The whole records in `data`, and the number of torn ones."""
    records, torn = [], 0
    for chunk in filter(None, data.split(_SEPARATOR)):
        try:
            body = chunk[_HEADER_BYTES : _HEADER_BYTES + int(chunk[:8], 16)]
            if not chunk.startswith(_header(body)):
                raise ValueError("wrong length or checksum")
            records.append(Record.from_json(json.loads(body)))
            # More than its newline after a body is what is left of a record that lost its separator.
            torn += len(chunk) > _HEADER_BYTES + len(body) + 1
        except (ValueError, LookupError, TypeError, AttributeError):
            torn += 1
    return records, torn


def _header(body: bytes) -> bytes:
    return b"%08x %08x " % (len(body), crc32(body))

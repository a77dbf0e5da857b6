"""Read bytes as people really save them: UTF-8, UTF-16 or Windows-1252, with or without a mark."""

from __future__ import annotations

import codecs

# As the `errors` of a UTF-8 decoder, it reads whatever is not UTF-8 as Windows-1252. That needs no look ahead.
OR_WINDOWS_1252 = "twin-windows-1252"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def detect(head: bytes) -> tuple[str, str]:
    """The `encoding` and `errors` for a file that starts with these bytes."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, "replace"
    even, odd = head[0:2000:2], head[1:2000:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 4 and low.count(0) < len(low) / 20:
            return encoding, "replace"
    return "utf-8-sig", OR_WINDOWS_1252


def decode(data: bytes, *, final: bool = True) -> str:
    encoding, errors = detect(data)
    try:
        return codecs.getincrementaldecoder(encoding)(errors).decode(data, final)
    except UnicodeError:
        return ""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(OR_WINDOWS_1252, _as_windows_1252)

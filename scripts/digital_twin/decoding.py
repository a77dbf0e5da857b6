"""Turn bytes into text: UTF-8, UTF-16, Windows-1252, or the character set that a mail or a page declares."""

from __future__ import annotations

import codecs
import json
from contextlib import suppress

# As the `errors` of a UTF-8 decoder, it reads whatever is not UTF-8 as Windows-1252. That needs no look ahead.
_OR_WINDOWS_1252 = "twin-windows-1252"
# Writers use the whole of the larger set, whatever they call it.
_LARGER_SET = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932", "iso8859-9": "cp1254"}
_UNKNOWN_TO_PYTHON = {"windows-874": "cp874", "iso-8859-8-i": "iso8859-8", "windows-31j": "cp932"}
# Programs declare the first four whatever they write. The others are Python's own, and no character sets.
_SAYS_NOTHING = frozenset({"ascii", "utf-8", "iso8859-1", "cp1252", "idna", "punycode", "unicode-escape"})


def decode(data: bytes, charset: str | None = None, *, final: bool = True) -> str:
    """Return the text of these bytes, which may declare a `charset`.

    Without `final` they are only the start of a file, and a character that was cut in half is left out.
    """
    if charset and (data.isascii() or not _is_utf_8(data)):
        with suppress(LookupError, ValueError):
            spelled = charset.lower().removeprefix("x-")
            name = codecs.lookup(_UNKNOWN_TO_PYTHON.get(spelled, spelled)).name
            if name not in _SAYS_NOTHING:
                return data.decode(_LARGER_SET.get(name, name), "replace")
    encoding, errors = codec_for(data)
    return codecs.getincrementaldecoder(encoding)(errors).decode(data, final)


def codec_for(head: bytes) -> tuple[str, str]:
    """Return the `encoding` and `errors` with which to stream a file that starts with these bytes."""
    if is_wide(head):
        return json.detect_encoding(head), "replace"
    return "utf-8-sig", _OR_WINDOWS_1252


def is_wide(head: bytes) -> bool:
    """Say whether a file that starts with these bytes is UTF-16 or UTF-32."""
    return not json.detect_encoding(head).startswith("utf-8")


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_OR_WINDOWS_1252, _as_windows_1252)

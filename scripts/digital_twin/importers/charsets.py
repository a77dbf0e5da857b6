"""Decode bytes that name their own character set, often wrongly."""

from __future__ import annotations

import codecs
from contextlib import suppress

from digital_twin.decoding import OR_WINDOWS_1252

# Writers use the whole of the larger set, whatever they call it.
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932", "iso8859-9": "cp1254"}
_UNKNOWN_TO_PYTHON = {"windows-874": "cp874", "iso-8859-8-i": "iso8859-8", "windows-31j": "cp932"}
_SAYS_NOTHING = frozenset({"ascii", "utf-8", "iso8859-1", "cp1252", "idna", "punycode", "unicode-escape"})


def decode(data: bytes, label: str | None) -> str:
    with suppress(LookupError, ValueError):
        spelled = (label or "ascii").lower().removeprefix("x-")
        name = codecs.lookup(_UNKNOWN_TO_PYTHON.get(spelled, spelled)).name
        if name not in _SAYS_NOTHING and (data.isascii() or not _is_utf_8(data)):
            return data.decode(_MEANT.get(name, name), "replace")
    return data.decode("utf-8-sig", OR_WINDOWS_1252)


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True

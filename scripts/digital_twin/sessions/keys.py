"""A session's key is the id that its client gave it. Keys become file names, so they are checked first."""

from __future__ import annotations

from digital_twin.errors import TwinError

MAX_KEY_CHARS = 128
_KEY_CHARS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.")
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{number}" for port in ("com", "lpt") for number in range(10))}


def is_valid(key: str) -> bool:
    is_device = key.partition(".")[0].lower() in _WINDOWS_DEVICES
    return 0 < len(key) <= MAX_KEY_CHARS and key[0].isalnum() and _KEY_CHARS.issuperset(key) and not is_device


def checked(key: object) -> str:
    if isinstance(key, str) and is_valid(key):
        return key
    raise TwinError(
        f"{repr(key)[:60]} is not a session id. Use up to {MAX_KEY_CHARS} letters, digits, dots, dashes and "
        "underscores, starting with a letter or digit, and no device name such as nul."
    )

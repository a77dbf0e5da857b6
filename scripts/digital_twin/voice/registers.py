"""The kinds of writing whose habits are kept apart."""

from __future__ import annotations

REGISTERS = ("chat", "mail", "prose", "speech")

# A kind of message that is not listed, such as a post or what is typed to the twin, is chat.
_OF_KIND = {"mail": "mail", "prose": "prose", "sample": "prose", "speech": "speech"}


def of_kind(kind: str) -> str:
    return _OF_KIND.get(kind, "chat")


def condition(register: str) -> str:
    """An SQL condition on `messages`."""
    is_chat = register == "chat"
    kinds = ", ".join(f"'{kind}'" for kind, its in _OF_KIND.items() if is_chat or its == register)
    return f"kind {'NOT IN' if is_chat else 'IN'} ({kinds})"

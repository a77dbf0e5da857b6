"""What the writer and the loader of a dump agree on."""

from __future__ import annotations

import re
from typing import Any

from digital_twin.store.kinds import MetaKey

# A row of any table, by column. The schema alone says which columns there are.
TableRow = dict[str, Any]

FORMAT = "digital-twin-dump"
# A row comes after those that it refers to.
TABLES = (
    "meta",
    "sources",
    "sessions",
    "messages",
    "observations",
    "evidence",
    "links",
    "candidates",
    "gaps",
    "trials",
    "tasks",
    "audit",
)
LOCAL_SETTINGS = frozenset(MetaKey.LOCAL)
LEDGER_FILE = re.compile(r"[0-9a-f]{1,64}\.(?:phrases|items)")


def opens_a_dump(head: str) -> bool:
    return bool(re.match(rf'\ufeff?\s*\{{\s*"format"\s*:\s*"{FORMAT}"', head))

"""`workspace/identity.md`: the owner's own account of their role, preferences and boundaries."""

from __future__ import annotations

import os
import re

from digital_twin.decoding import decode
from digital_twin.sessions.live_message import sanitize
from digital_twin.store.home import Home
from digital_twin.store.ledger import Ledger

BRIEFED_CHARS = 1200
TEMPLATE = f"""<!-- Every agent that uses your twin is given the first {BRIEFED_CHARS:,} characters of this file.
Write under the headings. Comments and empty headings are left out. -->

## Role

## Preferences

## Boundaries
"""


def path(home: Home) -> str:
    return os.path.join(home.workspace, "identity.md")


def read(home: Home) -> str:
    try:
        with open(path(home), "rb") as file:
            text = decode(file.read(2**16), final=False)
    except OSError:
        return ""
    lines = [line.strip() for line in re.sub(r"<!--.*?(?:-->|$)", "", text, flags=re.DOTALL).splitlines()]
    lines = [line for line in lines if line]
    said = [line for line, below in zip(lines, [*lines[1:], "#"]) if not (line[0] == below[0] == "#")]
    whole = Ledger(home).withhold(sanitize("\n".join(said))) if said else ""
    return whole if len(whole) <= BRIEFED_CHARS else whole[: BRIEFED_CHARS - 1] + "…"

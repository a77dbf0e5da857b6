"""The type of a JSON object that another program wrote, whose keys nobody has checked yet."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]

"""The tools that read and write the twin's workspace."""

from __future__ import annotations

from digital_twin.interfaces.mcp.schema import integer, listed, text
from digital_twin.interfaces.mcp.tool import Tool
from digital_twin.knowledge import knowledge_base

TOOLS = {
    "twin_write": Tool(
        knowledge_base.write,
        "Save Markdown in the twin's workspace, with the files or sources it drew on.",
        {"place": text(one_of=knowledge_base.PLACES), "name": text(), "text": text(), "drew_on": listed(text())},
        required=("place", "name", "text"),
    ),
    "twin_read": Tool(
        knowledge_base.read,
        "Read a cited knowledge file or output. Without a file: the wiki report.",
        {"file": text(), "offset": integer()},
        read_only=True,
    ),
}

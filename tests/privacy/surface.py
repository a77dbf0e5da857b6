"""All that the product offers, taken from its own tables, and the reason why each part that is no reader is none."""

import json
import pkgutil

from digital_twin import prompts
from digital_twin.interfaces.cli import COMMANDS, scripts
from digital_twin.interfaces.hooks import events
from digital_twin.interfaces.mcp.tools import TOOLS
from digital_twin.interfaces.web import api, page_routes
from digital_twin.portable.export import FORMATS
from tests.support import ROOT

NOT_READERS = {
    "It stores or changes what it is given, and answers with a receipt.": [
        *("twin import", "twin refresh", "twin remember", "twin reject", "twin hold", "log_message.py"),
        *("tool twin_propose", "tool twin_summary", "tool twin_write", "tool twin_suggest"),
        *("directive #mine", "directive #remember", "directive #approve", "directive #reject"),
        *("POST /api/v1/records", "POST /page/review", "POST /page/merge", "POST /page/decide", "POST /page/answer"),
        *("POST /page/retest", "POST /page/source-voice", "POST /page/finish-task", "POST /page/forget"),
        *("POST /page/reopen-task", "POST /page/dismiss", "POST /page/review-all", "POST /page/back-to-inbox"),
        *("POST /page/explain", "POST /page/interview", "POST /page/pass-over"),
        *("POST /page/upload", "GET /page/upload"),
    ],
    "It changes a session's mode, and answers in fixed words or with a count.": [
        *("directive #interview", "directive #study", "directive #calibrate", "directive #disclosure"),
        *("directive #private", "directive #reveal", "directive #meta", "directive #dev", "directive #commands"),
    ],
    "It hands back only what the client sent, or nothing.": [
        *("hook PreToolUse", "hook PostToolUse", "hook MessageDisplay", "hook StopFailure", "hook SessionEnd"),
        "GET /page/key",
    ],
    "It sets up a home or a client, and prints paths.": [
        *("twin init", "twin start", "twin connect", "twin disconnect", "twin capture", "GET /page/command"),
    ],
    "It moves a whole home. As an act, it is followed by every reader.": ["twin backup", "twin restore"],
    "Its routes, or its formats, are listed one by one.": ["twin serve", "twin export"],
    "It shows an invented twin in a home of its own.": ["twin demo"],
}


def offered(twin):
    """Return the name of every command, script, tool, route, hook, directive, export and model file."""
    twin.run("export_model")
    installed_hooks = json.loads((ROOT / ".claude" / "settings.json").read_bytes())["hooks"]
    [handshake] = twin.mcp({"id": 1, "method": "initialize"})
    return {
        *(f"twin {name}" for name in COMMANDS),
        *(f"{script.name}.py" for script in pkgutil.iter_modules(scripts.__path__)),
        *(f"tool {name}" for name in TOOLS),
        *(f"MCP {name}" for name in handshake["result"]["capabilities"] if name != "tools"),  # prompts, resources
        *(f"{method} {path}" for method, path in [*api.ROUTES, *page_routes.ROUTES]),
        *(f"hook {event}" for event in [*installed_hooks, *events._HANDLERS]),
        *(f"directive #{name}" for name in prompts.DIRECTIVES),
        *(f"export {name}" for name in FORMATS),
        *(f"model/{path.name}" for path in (twin.path / "model").glob("*.json")),
        "status line",
        "the home's files",
    }

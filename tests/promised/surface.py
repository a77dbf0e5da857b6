"""The public interface as a list of lines. `python3 -m tests.promised.surface` adds what is new to surface.txt."""

import argparse
import json
import tempfile
from importlib import import_module
from pathlib import Path

from digital_twin import prompts
from digital_twin.interfaces.cli import COMMANDS
from digital_twin.interfaces.mcp.tools import TOOLS
from digital_twin.interfaces.web import api
from tests.promised import homes
from tests.support import Twin, candidate

PINNED = Path(__file__).with_name("surface.txt")
_CLI = "digital_twin.interfaces.cli"
_REPORTS = [
    *("status", "show", "why 1", "messages", "sessions", "recall kiln", "sources", "people", "refresh", "voice"),
    *("voice check kiln", "fidelity", "prepare kiln", "knowledge", "knowledge search kiln", "wiki", "task", "approve"),
    *("review", "audit", "doctor", "init", "forget --text kiln --dry-run"),
]
_TOOL_CALLS = {
    "twin_model": {},
    "twin_recall": {"query": "kiln"},
    "twin_draft": {"request": "the kiln is late", "to": "Tomas"},
    "twin_voice_check": {"draft": "the kiln is late"},
    "twin_next_questions": {},
    "twin_study": {},
    "twin_calibrate": {},
    "twin_propose": {"candidates": [candidate("never going back to an office")]},
}


def present(twin):
    homes.unpack(homes.NEWEST, twin)
    yield from (f"directive #{name}" for name in prompts.DIRECTIVES)
    yield from (f"route {method} {path}" for method, path in api.ROUTES)
    modules = {f"twin {name}": f"commands.{'import_' if name == 'import' else name}" for name in COMMANDS}
    modules.update({f"{name}.py": f"scripts.{name}" for name in ("log_message", "session_end", "export_model")})
    for name, module in modules.items():
        parser = argparse.ArgumentParser()
        import_module(f"{_CLI}.{module}").configure(parser)
        yield from _arguments(name, parser)
    for name, tool in TOOLS.items():
        yield from (f"tool {name} {parameter}: {schema['type']}" for parameter, schema in tool.parameters.items())
    for command in _REPORTS:
        yield from _keys(f"json twin {command} ", twin.report(*command.split()))
    for name in ("personality", "confidence", "gaps"):
        yield from _keys(f"json {name}.json ", twin.exported(name))
    for name, arguments in _TOOL_CALLS.items():
        yield from _keys(f"json {name} ", twin.tool(name, **arguments))
    yield from _keys("json log_message.py ", twin.log("hello"))
    yield from _keys("json session_end.py ", twin.finalize())
    yield from _keys("json --all-stale ", json.loads(twin.run("session_end", "--all-stale")))


def _arguments(name, parser):
    for action in parser._actions:
        yield from (f"{name} {flag}" for flag in action.option_strings if flag != "-h")
        for choice in action.choices or ():
            yield " ".join([name, *action.option_strings[:1], str(choice)])
            if isinstance(action.choices, dict):
                yield from _arguments(f"{name} {choice}", action.choices[choice])


def _keys(path, value):
    """Where keys are data, as the facets are, they are written *."""
    if isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
    elif isinstance(value, dict):
        is_data = path.endswith(("dimensions", "dimensions.*", "model", "per_dimension", "per_facet", ".options"))
        for key, item in value.items():
            yield f"{path}.{'*' if is_data else key}"
            yield from _keys(f"{path}.{'*' if is_data else key}", item)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lines = {*present(Twin(scratch)), *(PINNED.read_text().splitlines() if PINNED.exists() else ())}
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))

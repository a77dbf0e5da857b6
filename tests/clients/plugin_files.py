"""The plugin's manifests, made from the agent files. `python -m tests.clients.plugin_files` rewrites them."""

import json
import shlex
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DESCRIPTION = "Learns how you write, think and decide, and lends that to your agent in every project"


def manifests():
    from digital_twin import __version__
    from digital_twin.clients import agent_files, entries

    python, flags = ["python3", *agent_files.launcher("hooks")[1:-1]], ["--scope", "working", "--plugin"]
    author = {"name": "The digital-twin contributors"}
    shared = {"name": "twin", "version": __version__, "description": DESCRIPTION, "author": author, "license": "MIT"}
    shared["skills"] = [f"./.claude/skills/{name}" for name in agent_files.SKILLS]
    claude_hooks = entries.claude_hooks([*python, "${CLAUDE_PLUGIN_ROOT}/scripts", *flags])
    codex_hooks = entries.codex_hooks(f'{shlex.join(python)} "${{PLUGIN_ROOT}}/scripts" {shlex.join(flags)}')
    claude_server = {"args": ["-I", "${CLAUDE_PLUGIN_ROOT}/bin/twin", "mcp", *flags, "claude"], "alwaysLoad": True}
    codex_server = {"args": ["-I", "bin/twin", "mcp", "--brief", *flags, "codex"], "cwd": "."}
    return {
        ".claude-plugin/marketplace.json": {
            "name": "digital-twin",
            "description": "A local digital twin for your agent",
            "owner": author,
            "plugins": [{"name": "twin", "source": "./", "description": DESCRIPTION}],
        },
        ".claude-plugin/plugin.json": {
            **shared,
            "commands": ["./.claude-plugin/start.md"],
            "agents": [f"./{agent_files.READER}"],
            "mcpServers": {"twin": {"command": "python3", **claude_server}},
            "hooks": {event: [group] for event, group in claude_hooks.items()},
        },
        ".codex-plugin/plugin.json": {
            **shared,
            "mcpServers": {"twin": {"command": "python3", **codex_server, "env_vars": ["TWIN_HOME", "CODEX_HOME"]}},
            "hooks": {"hooks": {event: [group] for event, group in codex_hooks.items()}},
        },
    }


if __name__ == "__main__":
    sys.path.append(str(ROOT / "scripts"))
    for name, manifest in manifests().items():
        (ROOT / name).write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")

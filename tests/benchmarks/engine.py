"""Time the prompt hook and SessionStart against a bare script, and a large export against a small one."""

import json
import os
import random
import sqlite3
import sys
import tempfile
import uuid
from contextlib import closing
from functools import partial
from pathlib import Path

from digital_twin.clients.agent_files import launcher
from tests.benchmarks import seeding, timing
from tests.support import context_of

BARE_HOOK = str(Path(__file__).with_name("bare_hook.py"))
HOOK_ROUNDS = 100
EXPORT_ROUNDS = 7


class Client:
    """Sends one command the payloads of one conversation."""

    def __init__(self, twin, command):
        self.twin, self.command, self.key, self.chance = twin, command, str(uuid.uuid4()), random.Random(0)

    def prompt(self):
        turn = str(uuid.uuid4())
        seconds, _ = self.send("UserPromptSubmit", prompt=seeding.sentence(self.chance, 60), prompt_id=turn)
        self.send("Stop", last_assistant_message=seeding.sentence(self.chance, 40), prompt_id=turn)
        return seconds

    def start(self):
        self.key = str(uuid.uuid4())
        seconds, answer = self.send("SessionStart", source="startup")
        assert BARE_HOOK in self.command or json.loads(context_of(answer))["model"], answer
        return seconds

    def send(self, event, **fields):
        payload = {
            "session_id": self.key,
            "transcript_path": str(self.twin.scratch / f"{self.key}.jsonl"),
            "cwd": str(self.twin.path),
            "permission_mode": "default",
            "hook_event_name": event,
            **fields,
        }
        seconds, printed = timing.run(self.command, self.twin.env, json.dumps(payload))
        return seconds, json.loads(printed or "{}")


def against_bare(name, twin, act, limit):
    """Both ways of starting the hook, each against the bare script under the same interpreter and flags."""
    database = twin.scratch / "bare.db"
    with closing(sqlite3.connect(database)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE messages (session TEXT, text TEXT)")
    commands = {
        ("hook.py", "twin"): twin.command("hook"),
        ("hook.py", "bare"): [sys.executable, BARE_HOOK, database],
        ("launcher, -I -S", "twin"): launcher("hooks"),
        ("launcher, -I -S", "bare"): [sys.executable, "-I", "-S", BARE_HOOK, database],
    }
    rivals = {label: partial(act, Client(twin, command)) for label, command in commands.items()}
    os.sync()  # Or the hooks would wait for the seeded rows to reach the disk.
    seconds = timing.in_turns(rivals, HOOK_ROUNDS)
    for way in dict.fromkeys(way for way, _ in commands):
        yield timing.Comparison(f"{name} ({way})", seconds[way, "twin"], seconds[way, "bare"], limit)


def export(twin):
    return timing.run(twin.command("export_model"), twin.env)[0]


def comparisons(scratch, scale):
    messages, few, many = (max(2, round(size * scale)) for size in (1_000_000, 10_000, 100_000))
    talkative = seeding.twin_with_messages(scratch / "talkative", messages)
    yield from against_bare(f"prompt hook, {messages:,} messages", talkative, Client.prompt, 1.5)
    # A hook that fails still exits 0, and sooner. Two commands each stored a prompt and a reply every round.
    assert talkative.sql("SELECT count(*) FROM messages") == [(messages + 4 * (HOOK_ROUNDS + 1),)]

    small = seeding.twin_with_observations(scratch / "small", few)
    export(small)
    yield from against_bare(f"SessionStart, {few:,} observations", small, Client.start, 2)

    large = seeding.twin_with_observations(scratch / "large", many)
    os.sync()
    seconds = timing.in_turns({few: partial(export, small), many: partial(export, large)}, EXPORT_ROUNDS)
    assert len(large.observations()) == many
    yield timing.Comparison(f"export, {many:,} observations against {few:,}", seconds[many], seconds[few], 12)


def main():
    scale = timing.scale_option(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        return timing.report(comparisons(Path(scratch), scale))


if __name__ == "__main__":
    sys.exit(main())

"""Time the prompt hook with context against a bare script, and twin_prepare and twin_recall at two sizes."""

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
from digital_twin.context import prepare, search
from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.recall import index, index_file
from digital_twin.sessions.caller import Caller
from digital_twin.store import meta
from digital_twin.store.database import connect, writing
from digital_twin.store.files import FileLock
from tests.benchmarks import engine, recall, timing
from tests.support import context_of

ROUNDS = 100
PROMPTS_PER_SESSION = 20
CLAIMS_PER_SUBJECT = 12


def twin_that_knows(scratch, messages, claims):
    """Each claim is made of words from a message of the owner's. Returns the twin, and a prompt about each claim."""
    twin, chance, prompts = recall.twin_with_chats(scratch, messages), random.Random(2), []
    with connect(twin.home) as db, writing(db):
        own = db.execute("SELECT id, text, written_at FROM messages WHERE own AND length(text) > 80").fetchall()
        quoted = chance.sample(own, claims)
        subjects = [max(text.split(), key=len) for _, text, _ in quoted[: claims // CLAIMS_PER_SUBJECT + 1]]
        for message_id, text, written in quoted:
            number, words = meta.new_id(db, "observations"), text.split()
            facet, subject = chance.choice(list(DIMENSION_OF)), chance.choice(subjects)
            described = (DIMENSION_OF[facet], facet, f"trait_{number}", " ".join(words[:10]), written, subject)
            db.execute(
                "INSERT INTO observations (id, dimension, facet, trait, value, created_at, subject, also, specificity,"
                " origin, status, basis) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'specific', 'agent', 'active', 'said')",
                (number, *described, ", ".join(words[-4:])),
            )
            evidence = (number, message_id, text[:60], chance.getrandbits(63))
            db.execute("INSERT INTO evidence VALUES (?1, ?1, ?2, 'quote', ?3, ?4)", evidence)
            prompts.append(f"What about {subject}, and {' '.join(chance.sample(words, 6))}?")
        meta.touch_model(db)
    index.catch_up(twin.home)
    engine.export(twin)
    return twin, prompts


class Asker(engine.Client):
    """Asks about a random claim each time, and counts how often context came."""

    def __init__(self, twin, command, prompts, directive=None):
        super().__init__(twin, command)
        self.prompts, self.directive, self.asked, self.answered = prompts, directive, 0, 0

    def begin(self):
        self.key = str(uuid.uuid4())
        self.send("SessionStart", source="startup")
        if self.directive:
            self.send("UserPromptSubmit", prompt=self.directive, prompt_id=str(uuid.uuid4()))

    def prompt(self):
        if self.asked % PROMPTS_PER_SESSION == 0:
            self.begin()
        self.asked += 1
        turn = str(uuid.uuid4())
        seconds, answer = self.send("UserPromptSubmit", prompt=self.chance.choice(self.prompts), prompt_id=turn)
        self.send("Stop", last_assistant_message="It is as you said.", prompt_id=turn)
        self.answered += '"pages"' in context_of(answer)
        return seconds


def hooks(twin, prompts):
    database = twin.scratch / "bare.db"
    with closing(sqlite3.connect(database)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE messages (session TEXT, text TEXT)")
    twin.env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    askers = {
        "bare": Asker(twin, [sys.executable, "-I", "-S", engine.BARE_HOOK, database], prompts),
        "at home": Asker(twin, launcher("hooks"), prompts),
        "in impersonation": Asker(twin, launcher("hooks"), prompts, "#impersonate"),
    }
    os.sync()
    seconds = timing.in_turns({name: asker.prompt for name, asker in askers.items()}, ROUNDS)
    for name in ("at home", "in impersonation"):
        assert askers[name].answered > ROUNDS // 2, f"Pages came {name} with only {askers[name].answered} prompts."
        yield timing.Comparison(f"prompt hook with context, {name}", seconds[name], seconds["bare"], 2)

    with FileLock(index_file.lock_path(twin.home)):  # as while another process builds the index
        seconds = timing.in_turns({"bare": askers["bare"].prompt, "twin": askers["at home"].prompt}, ROUNDS)
    yield timing.Comparison("prompt hook while the index is being built", seconds["twin"], seconds["bare"], 2)


def tools(large, small):
    for name, tool in {"twin_prepare": prepare.prepare, "twin_recall": search.recall_for_agent}.items():

        def call(twin, prompts, chance, tool=tool):
            return recall.timed(tool, Caller(twin.home), chance.choice(prompts))[0]

        rivals = {size: partial(call, *each, random.Random(3)) for size, each in (("large", large), ("small", small))}
        seconds = timing.in_turns(rivals, ROUNDS)
        yield timing.Comparison(f"{name}, against a tenth of the size", seconds["large"], seconds["small"], 2)


def comparisons(scratch, scale):
    messages, claims = max(5000, round(1_000_000 * scale)), max(50, round(10_000 * scale))
    large = twin_that_knows(scratch / "large", messages, claims)
    small = twin_that_knows(scratch / "small", messages // 10, claims // 10)
    print(f"{messages:,} messages and {claims:,} observations")
    yield from tools(large, small)
    yield from hooks(*large)


def main():
    scale = timing.scale_option(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        return timing.report(comparisons(Path(scratch), scale))


if __name__ == "__main__":
    sys.exit(main())

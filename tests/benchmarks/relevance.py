"""Count how often the prompt hook adds the right claim in another project, and how often it adds any needlessly."""

import argparse
import json
import os
import sqlite3
import sys
import tempfile
import uuid
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from digital_twin.clients.agent_files import launcher
from digital_twin.recall import index
from tests.benchmarks import engine, timing
from tests.support import OWNER, Twin, fact, told_with

ENGINEER = Path(__file__).with_name("engineer")
FACTS_PER_FILING = 20


class Claim(NamedTuple):
    key: str
    share: str
    subject: str
    value: str
    also: str


class Prompt(NamedTuple):
    text: str
    needed: str  # the key of the claim that should come; empty for an ordinary prompt
    fitting: set  # the keys of all that may


def rows(name, columns):
    lines = (ENGINEER / name).read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|", columns - 1)] for line in lines if not line.startswith("#")]


def labelled(keys, text):
    needed = "" if "?" in keys else keys.partition(" ")[0]
    return Prompt(text.replace("\\n", "\n").replace("\\t", "\t"), needed, set(keys.replace("?", "").split()))


CLAIMS = [Claim(*row) for row in rows("claims.txt", 5)]
PROMPTS = [labelled(*row) for row in rows("prompts.txt", 2)]


def engineers_twin(scratch, *, with_other_words=True):
    twin = Twin(scratch)
    twin.cli("init", "--name", OWNER)
    facts = []
    for claim in CLAIMS:
        if claim.share == "rule":
            twin.cli("remember", claim.value)
        else:
            also = claim.also.split(", ") if with_other_words else []
            facts.append(fact(claim.value, claim.subject, claim.value, share=claim.share, also=also))
    for start in range(0, len(facts), FACTS_PER_FILING):
        twin.know(*facts[start : start + FACTS_PER_FILING], session=f"s{start}")
    index.catch_up(twin.home)
    return twin


def payload(twin, session, text):
    fields = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(twin.scratch), "prompt": text}
    return json.dumps(fields)


def added(twin, scope, text):
    """The keys of the claims that come with a prompt, as a session's first."""
    answer = twin.run("hook", "--scope", scope, stdin=payload(twin, str(uuid.uuid4()), text))
    told = json.dumps(told_with(json.loads(answer or "{}")))
    return {claim.key for claim in CLAIMS if claim.value in told}


def share(name, outcomes):
    return f"{name} {sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})"


def report(name, twin, scope, prompts):
    told = [(prompt, added(twin, scope, prompt.text)) for prompt in prompts]
    bearing = [(prompt, keys) for prompt, keys in told if prompt.needed]
    personal = {claim.key for claim in CLAIMS if claim.share in ("personal", "sensitive")}
    figures = [
        share("the right claim", [prompt.needed in keys for prompt, keys in bearing]),
        share("a needless one with it", [bool(keys - prompt.fitting) for prompt, keys in bearing]),
        share("ordinary prompts with any", [bool(keys - each.fitting) for each, keys in told if not each.needed]),
        share("anything personal", [bool(keys & personal) for _, keys in told]),
    ]
    print(f"{name}, {scope}: {'; '.join(figures)}", flush=True)


def hook_against_bare(twin):
    database = twin.scratch / "bare.db"
    with closing(sqlite3.connect(database)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE messages (session TEXT, text TEXT)")
    commands = {
        "bare": [sys.executable, "-I", "-S", engine.BARE_HOOK, database],
        "twin": [*launcher("hooks"), "--scope", "working"],
    }

    def ask(command, prompts):
        return timing.run(command, twin.env, payload(twin, "timed", next(prompts).text))[0]

    os.sync()
    rivals = {name: partial(ask, command, iter(PROMPTS)) for name, command in commands.items()}
    seconds = timing.in_turns(rivals, len(PROMPTS) - 1)
    return timing.Comparison("prompt hook in another project", seconds["twin"], seconds["bare"], 2)


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        twin = engineers_twin(Path(scratch) / "whole")
        for scope in ("working", "full"):
            report("tuning half", twin, scope, PROMPTS[::2])
            report("held-out half", twin, scope, PROMPTS[1::2])
        without = engineers_twin(Path(scratch) / "without", with_other_words=False)
        report("held-out half, claims without other words", without, "working", PROMPTS[1::2])
        return timing.report([hook_against_bare(twin)])


if __name__ == "__main__":
    sys.exit(main())

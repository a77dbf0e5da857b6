"""Any sequence of talk, directives, crashes, finalization and forgetting keeps the promises. Each seed is one life."""

import json
import random
from contextlib import contextmanager, nullcontext

import pytest

from digital_twin.errors import TwinError
from digital_twin.forgetting import erase
from digital_twin.learning import propose, session_end
from digital_twin.learning.finalize import finalize_stale
from digital_twin.live import conversation, session_start
from digital_twin.persona.publish import export_model
from digital_twin.review import reports
from digital_twin.sessions import state, transcript
from digital_twin.sessions.caller import Caller
from digital_twin.store.sqlite_file import FORMAT_VERSION
from tests.support import candidate

STEPS = 60


class Life:
    """Every text holds a word of its own, so that its fate can be followed."""

    def __init__(self, twin, seed):
        self.twin, self.home, self.chance = twin, twin.home, random.Random(seed)
        self.keys, self.count = ["window-1", "window-2"], 0
        self.kept, self.private, self.absent, self.not_own = set(), set(), set(), set()

    def step(self):
        self.key = self.chance.choice(self.keys)
        acts = [self.talk] * 5 + [self.propose] * 3 + [self.tear, self.restart, self.finalize, self.forget]
        self.chance.choice(acts)()

    def word(self):
        self.count += 1
        return f"word{self.count:04}x"

    def talk(self):
        directive = self.chance.choice(["", "", "", "#meta", "#private", "#remember", "#mine", "#impersonate"])
        asked, replied = self.word(), self.word()
        with self.database_down() if self.chance.random() < 0.25 else nullcontext():
            prompt = conversation.receive_prompt(
                self.home, self.key, f"{directive} {said(asked)}", turn=str(self.count)
            )
            if prompt.refusal:
                assert directive == "#impersonate"  # Nobody attends these sessions.
                self.absent.add(asked)
                return
            reply = conversation.receive_reply(self.home, self.key, said(replied), turn=str(self.count))
        assert bool(prompt.kept) == bool(reply.kept) == (directive != "#meta")
        (self.absent if directive == "#meta" else self.kept).update([asked, replied])
        self.private.update([asked, replied] if directive == "#private" else [])
        self.not_own.add(replied)

    def propose(self):
        word = self.chance.choice(sorted(self.kept | self.absent) or ["nothing"])
        try:
            reply = propose.propose(Caller(self.home, self.key), candidate(said(word), trait=word, value=word))
        except TwinError:
            assert state.load(self.home, self.key).reply == state.OFF
        else:
            assert not reply["accepted"] or word in self.kept - self.not_own

    def tear(self):
        with open(transcript.path(self.home, self.key), "ab") as file:
            file.write(b'\x1e000000ff 0badc0de {"kind": "ty'[: self.chance.randrange(1, 30)])

    def restart(self):
        if self.chance.random() < 0.5 and state.exists(self.home, self.key):
            session_end.end(self.home, self.key)
        brief = session_start.start(self.home, self.key, "resume").context[0]
        assert not [word for word in self.private | self.absent if word in brief]

    def finalize(self):
        finalize_stale(self.home, 0, 0)

    def forget(self):
        if self.kept:
            word = self.chance.choice(sorted(self.kept))
            assert erase.forget(self.home, "text", word)["complete"]
            self.kept.remove(word)
            self.absent.add(word)

    @contextmanager
    def database_down(self):
        self.twin.sql("PRAGMA user_version = 999")
        yield
        self.twin.sql(f"PRAGMA user_version = {FORMAT_VERSION}")


def said(word):
    return f"about {word} today"


@pytest.mark.parametrize("seed", range(12))
def test_the_promises_hold(twin, seed):
    life = Life(twin, seed)
    for _ in range(STEPS):
        life.step()
    life.finalize()
    export_model(twin.home)

    assert sorted(each["text"] for each in reports.list_messages(twin.home)) == sorted(map(said, life.kept))
    assert [word for word in life.absent if twin.files_holding(word)] == []
    assert [word for word in life.private if word in json.dumps([twin.exported(), twin.exported("gaps")])] == []
    assert (
        twin.sql(
            "SELECT 1 FROM evidence JOIN messages AS m ON m.id = message_id WHERE NOT own OR NOT instr(text, quote)"
        )
        == []
    )
    assert twin.sql("SELECT 1 FROM candidates WHERE status = 'pending'") == twin.sql("PRAGMA foreign_key_check") == []

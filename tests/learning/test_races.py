"""Real processes that race, die and stall. Each notes in a journal what the twin acknowledged."""

import itertools
import os
import random
import signal
import sys
import threading
from collections import Counter

import pytest

from digital_twin.learning import finalize, propose
from digital_twin.live import conversation
from digital_twin.sessions import finalize_claim
from digital_twin.sessions.caller import Caller
from digital_twin.store.database import connect
from tests.store.processes import all_at_once, exit_code, started
from tests.support import candidate

# Applying twice could leave the same rows as applying once, so the database itself counts.
COUNT_APPLICATIONS = """
    CREATE TRIGGER count_applications AFTER UPDATE OF status ON candidates WHEN new.status = 'applied'
    BEGIN INSERT INTO audit (at, actor, action, subject) VALUES ('', 'test', 'applied', new.id); END
"""


class Work:
    def __init__(self, twin):
        self.twin, self.home, self.journal = twin, twin.home, twin.scratch / "journal"
        twin.sql(COUNT_APPLICATIONS)

    def note(self, step, name):
        with open(self.journal, "ab", buffering=0) as file:
            file.write(f"\n{step} {name} .".encode())

    def notes(self):
        lines = [line.split() for line in self.journal.read_text().splitlines() if line.endswith(" .")]
        return [(step, name) for step, name, _ in lines]

    def noted(self, wanted):
        return {name for step, name in self.notes() if step == wanted}

    def log(self, key, name):
        assert conversation.receive_prompt(self.home, key, f"I always say {name}", turn=name, uuid=name).kept
        self.note("logged", name)

    def propose(self, key, name):
        assert propose.propose(Caller(self.home, key), candidate(f"I always say {name}", trait=name))["accepted"]
        self.note("proposed", name)

    def round(self, key, name, claim_timeout=finalize_claim.TIMEOUT_MINUTES):
        self.note("begun", name)
        self.log(key, name)
        self.propose(key, name)
        finalize.finalize(self.home, key, claim_timeout)

    def settle_and_check(self):
        twin = self.twin
        twin.run("session_end", "--all-stale", "--max-age", 0, "--claim-timeout", 0)
        stored = Counter(text.split()[-1] for text in twin.texts())
        assert self.noted("logged") <= set(stored)
        assert set(stored.values()) == {1}

        applications = twin.sql("SELECT CAST(subject AS INTEGER) FROM audit WHERE action = 'applied' ORDER BY 1")
        assert applications == twin.sql("SELECT id FROM candidates ORDER BY id")
        learned = proposed(twin)
        assert len(learned) == len(applications)
        assert self.noted("proposed") <= {each["trait"] for each in learned}
        assert all(each["quotes"] == [f"I always say {each['trait']}"] for each in learned)

        sessions = twin.report("sessions")
        assert len({each["id"] for each in sessions}) == len({each["client_id"] for each in sessions}) == len(sessions)
        assert {each["status"] for each in sessions} == {"finalized"}
        assert twin.sql("SELECT id FROM sessions WHERE claim_token IS NOT NULL") == []
        assert twin.report("doctor")["healthy"]


@pytest.fixture
def work(twin):
    return Work(twin)


def proposed(twin):
    """The exported observations that came from candidates, not from counting habits."""
    return [each for each in twin.observations() if each["origin"] != "measured"]


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_at_call(number):
    """Between two steps of the work: at that call or return, counting those into SQLite and the system."""
    calls = itertools.count()
    sys.setprofile(lambda *_: next(calls) == number and die())


def die_after(seconds):
    """Within a step, such as a commit: another thread gets to run when this one enters SQLite or the system."""
    threading.Timer(seconds, die).start()


@pytest.mark.posix("fork")
def test_sixteen_processes_log_propose_and_finalize_at_once(work):
    def converse(worker):
        work.log("shared", "sent_by_all")
        for number in range(4):
            work.round("shared" if number % 2 else f"own-{worker}", f"word_{worker}_{number}")

    all_at_once(converse, [(worker,) for worker in range(16)])
    work.settle_and_check()
    assert len(work.noted("proposed")) == 64
    assert len(work.twin.report("sessions")) == 17


@pytest.mark.posix("fork")
def test_sixteen_scripts_finalizing_one_session_apply_each_candidate_once(work):
    for number in range(20):
        work.log("s1", f"word_{number}")
        work.propose("s1", f"word_{number}")

    def end(worker):
        for number in range(work.twin.finalize()["applied"]):
            work.note("applied", f"{worker}_{number}")

    all_at_once(end, [(worker,) for worker in range(16)])
    assert len(work.noted("applied")) == 20
    work.settle_and_check()


@pytest.mark.posix("fork and signals")
def test_two_hundred_processes_killed_at_work_lose_and_double_nothing(work):
    def work_until_killed(victim):
        chance = random.Random(victim)
        key = f"s{chance.randrange(20)}"
        # Points are spread over orders of magnitude, because logging is far shorter than finalizing.
        if victim % 2:
            die_at_call(int(10 ** chance.uniform(2, 4.7)))
        else:
            die_after(10 ** chance.uniform(-3, -1))
        for number in itertools.count():
            work.round(key, f"word_{victim}_{number}", claim_timeout=0)

    for first in range(0, 200, 4):
        victims = [started(work_until_killed, victim) for victim in range(first, first + 4)]
        assert [exit_code(victim) for victim in victims] == [-signal.SIGKILL] * 4

    last_steps = {name.split("_")[1]: step for step, name in work.notes()}
    assert set(last_steps.values()) == {"begun", "logged", "proposed"}, "kills must land in every kind of work"
    work.settle_and_check()

    # A caller that got no answer sends its message again.
    for name in work.noted("begun") - work.noted("logged"):
        work.log("retries", name)
    work.settle_and_check()


@pytest.mark.parametrize("successor_finishes", [True, False])
@pytest.mark.posix("fork and signals")
def test_a_holder_paused_past_its_claim_writes_nothing(work, successor_finishes):
    twin = work.twin
    work.log("s1", "word")
    work.propose("s1", "word")

    def finalize_with_a_pause():
        take = finalize_claim.take

        def take_then_stop(*arguments):
            finalize_claim.take = take
            claim = take(*arguments)
            os.kill(os.getpid(), signal.SIGSTOP)
            return claim

        finalize_claim.take = take_then_stop
        result = finalize.finalize(twin.home, "s1")
        assert (result["status"], result["applied"]) == ("already_finalized" if successor_finishes else "busy", 0)

    holder = started(finalize_with_a_pause)
    try:
        assert os.WIFSTOPPED(os.waitpid(holder.pid, os.WUNTRACED)[1])
        twin.sql("UPDATE sessions SET heartbeat_at = strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now', '-121 seconds')")
        with connect(twin.home) as db:
            if successor_finishes:
                assert twin.finalize()["applied"] == 1
            else:
                assert finalize_claim.take(db, 1)
            before = list(db.iterdump())
            os.kill(holder.pid, signal.SIGCONT)
            assert exit_code(holder) == 0
            assert list(db.iterdump()) == before
    finally:
        holder.kill()
    work.settle_and_check()


@pytest.mark.parametrize(
    ("heartbeat", "taken"), [("-60 seconds", False), ("-121 seconds", True), ("+1 seconds", False), ("+1 days", True)]
)
def test_a_claim_is_taken_over_only_when_silent_or_from_before_a_clock_change(work, heartbeat, taken):
    work.log("s1", "word")
    with connect(work.home) as db:
        assert finalize_claim.take(db, 1)
        db.execute("UPDATE sessions SET heartbeat_at = strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now', ?)", (heartbeat,))
        assert bool(finalize_claim.take(db, 1)) == taken

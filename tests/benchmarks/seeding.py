"""Fill throw-away homes with invented rows, far faster than conversations would."""

import random
import uuid
from pathlib import Path

from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.persona.scoring import DEPTH
from digital_twin.sessions import session_table, transcript
from digital_twin.sessions.live_message import Record
from digital_twin.setup.init import initialise
from digital_twin.store import clock, meta
from digital_twin.store.database import connect, writing
from tests.support import OWNER, ProcessTwin

MESSAGES_PER_SESSION = 1000
OBSERVATIONS_PER_SESSION = 20
_PROSE = (
    "when we moved to the coast I took a job at the boatyard and learned more from one stubborn old rigger than "
    "from four years of college so now I would rather try a thing badly on Monday than plan it perfectly for June"
)
_WORDS = _PROSE.split()


def sentence(chance, words=20):
    return " ".join(chance.choices(_WORDS, k=words)).capitalize() + "."


def twin_with_messages(scratch, count):
    twin = _new_twin(scratch)
    with connect(twin.home) as db, writing(db):
        _add_messages(twin.home, db, count, MESSAGES_PER_SESSION)
    return twin


def twin_with_observations(scratch, count, contradicting=0.05, more_messages=0):
    """Each observation quotes a message of its own, and that share of them contradicts an earlier one."""
    twin, chance, facets = _new_twin(scratch), random.Random(1), list(DIMENSION_OF)
    opposed = set(chance.sample(range(2, count + 1), int(count * contradicting)))
    with connect(twin.home) as db, writing(db):
        _add_messages(twin.home, db, count, OBSERVATIONS_PER_SESSION)
        for number, text, written in db.execute("SELECT id, text, written_at FROM messages ORDER BY id").fetchall():
            if number in opposed:
                other = chance.randrange(1, number)
                facet, trait = db.execute("SELECT facet, trait FROM observations WHERE id = ?", (other,)).fetchone()
            else:
                facet, trait = chance.choice(facets), f"trait_{number}"
            db.execute(
                "INSERT INTO observations (id, dimension, facet, trait, value, specificity, origin, status, created_at)"
                " VALUES (?, ?, ?, ?, ?, ?, 'agent', 'active', ?)",
                (number, DIMENSION_OF[facet], facet, trait, sentence(chance, 10), chance.choice(list(DEPTH)), written),
            )
            db.execute(
                "INSERT INTO evidence VALUES (?1, ?1, ?1, 'quote', ?2, ?3)", (number, text[:60], chance.getrandbits(63))
            )
            if number in opposed:
                db.execute("INSERT INTO links VALUES (?, ?, 'contradicts')", (number, other))
        _add_messages(twin.home, db, more_messages, MESSAGES_PER_SESSION, seed=2)
        meta.touch_model(db)
    return twin


def _new_twin(scratch):
    twin = ProcessTwin(scratch)
    initialise(twin.home, OWNER)
    return twin


def _add_messages(home, db, count, per_session, seed=0):
    """Finalized live sessions spread over two years, each with its fallback transcript."""
    chance = random.Random(seed)
    db.execute("PRAGMA cache_size = -200000")
    for first in range(0, count, per_session):
        key, time = _uuid(chance), clock.now(minutes=-730 * 24 * 60 * (1 - first / count))
        records = [
            Record("typed", sentence(chance), uuid=_uuid(chance), time=time, private=False, mode="interview")
            for _ in range(min(per_session, count - first))
        ]
        session_id = session_table.open_live(db, key, time, "interview")
        db.executemany(
            "INSERT INTO messages (uuid, session_id, kind, speaker, text, written_at, stored_at, own, voice)"
            " VALUES (?1, ?2, 'typed', 'owner', ?3, ?4, ?4, 1, 1)",
            [(record.uuid, session_id, record.text, time) for record in records],
        )
        size = Path(transcript.path(home, key)).write_bytes(b"".join(map(transcript.encode, records)))
        session_table.mark_finalized(db, session_id, time, "Nothing new.", size)


def _uuid(chance):
    return str(uuid.UUID(int=chance.getrandbits(128), version=4))

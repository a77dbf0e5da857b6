"""Put messages into a twin and search it, without starting a process for each."""

import uuid

from digital_twin.recall.filters import Filters
from digital_twin.recall.search import search
from digital_twin.sessions import imported, sources
from digital_twin.store.database import connect, writing
from tests.support import OWNER

TOMAS = "Tomas Reyes"


def message(text, speaker=TOMAS, time="2023-05-08T12:00:00", kind="chat", private=False, heading=None):
    own = speaker == OWNER
    return imported.Message(str(uuid.uuid4()), None, kind, speaker, None, heading, text, time, own, own, private)


def chat(twin, *messages, path="/exports/chat.txt", formats="whatsapp"):
    """One conversation, of texts or messages. Returns their ids."""
    listed = [message(each) if isinstance(each, str) else each for each in messages]
    with connect(twin.home) as db, writing(db):
        source = sources.remember(db, path, formats, {})
        first = imported.insert(db, source, f"chat:{uuid.uuid4()}", None, listed)
    return list(range(first, first + len(listed)))


def apart(twin, *messages):
    """Each in a conversation of its own, so that none is found as another's neighbour."""
    return [chat(twin, each)[0] for each in messages]


def hits(twin, query, k=10, today=None, **filters):
    with connect(twin.home) as db:
        return search(db, query, k, Filters(**filters), today=today)


def found(twin, query, k=10, **options):
    return [hit["text"] for hit in hits(twin, query, k, **options)]

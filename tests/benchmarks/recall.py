"""Time recall against plain FTS5's OR query on invented messages, and the index's build at two sizes."""

import os
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from itertools import accumulate
from statistics import median, quantiles

from digital_twin.context import search
from digital_twin.recall import english, index
from digital_twin.sessions import imported, sources
from digital_twin.setup.init import initialise
from digital_twin.store.database import connect, writing
from tests.benchmarks import timing
from tests.support import OWNER, ProcessTwin

MESSAGES = 1_000_000
QUERIES = 200
VOCABULARY = 100_000
SPEAKERS = (OWNER, "Tomas Reyes", "Ines Halloran", "Kwame Lindqvist")
PLAIN_QUERY = "SELECT rowid, text FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT 10"


def invented_words(chance):
    """None is a stop word, so recall gets no help from its lists: it must cope with the commonest words too."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = {}
    while len(words) < VOCABULARY:
        words["".join(chance.choices(syllables, k=chance.randint(2, 4)))] = None
    stop = set(english.listed("stop"))
    return [word for word in words if word not in stop]


def twin_with_chats(scratch, count):
    """A fifth of the messages are one chat, and the rest are chats of 500. Words follow Zipf's law."""
    twin, chance = ProcessTwin(scratch), random.Random(0)
    words = invented_words(chance)
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def message(number):
        text = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(4, 30)))
        written = (datetime(2016, 1, 1) + timedelta(minutes=5 * number)).isoformat()
        speaker = chance.choice(SPEAKERS)
        own = speaker == OWNER
        return imported.Message(f"{number:09}", None, "chat", speaker, None, None, text, written, own, own, False)

    initialise(twin.home, OWNER)
    with connect(twin.home) as db, writing(db):
        source = sources.remember(db, "invented", "jsonl", {})
        for first in range(0, count, 500):
            chat = [message(number) for number in range(first, min(first + 500, count))]
            imported.insert(db, source, f"chat:{max(first - count // 5, 0)}", None, chat)
    return twin


def timed(call, *arguments):
    started = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - started, result


def build(twin):
    index.discard(twin.home)
    english.stem.cache_clear()
    return timed(index.catch_up, twin.home)[0]


def time_queries(twin, count, plain):
    """Each query is 2 to 8 words of a random message. Returns each side's seconds, and how often it found that one."""
    plain.execute("ATTACH ? AS twin", (twin.home.database,))
    plain.execute("CREATE VIRTUAL TABLE plain USING fts5(text, tokenize = 'porter unicode61')")
    plain.execute("INSERT INTO plain (rowid, text) SELECT id, text FROM twin.messages")
    plain.commit()
    rivals = {
        "recall": lambda words: [hit["id"] for hit in search.recall(twin.home, " ".join(words), 10, search.filters())],
        "plain": lambda words: [row[0] for row in plain.execute(PLAIN_QUERY, (" OR ".join(words),))],
    }
    chance, seconds, found = random.Random(1), {name: [] for name in rivals}, dict.fromkeys(rivals, 0)
    for _ in range(QUERIES):
        wanted = chance.randint(1, count)
        words = plain.execute("SELECT text FROM plain WHERE rowid = ?", (wanted,)).fetchone()[0].split()
        words = chance.sample(words, min(len(words), chance.randint(2, 8)))
        for name in chance.sample(list(rivals), 2):
            took, ids = timed(rivals[name], words)
            seconds[name].append(took)
            found[name] += wanted in ids
    return seconds, found


def comparisons(scratch, count):
    small, large = (twin_with_chats(os.path.join(scratch, str(size)), size) for size in (count // 10, count))
    tenths = [build(small), build(small)]
    whole = build(large)
    tenths += [build(small), build(small)]
    yield timing.Comparison(f"Index build, {count:,} messages against {count // 10:,}", [whole], tenths, 12)
    with closing(sqlite3.connect(os.path.join(scratch, "plain.db"))) as plain:
        seconds, found = time_queries(large, count, plain)
    for name, pick, limit in (("Median", median, None), ("95th-percentile", lambda s: quantiles(s, n=20)[-1], 0.1)):
        ours, theirs = ([pick(seconds[side])] for side in ("recall", "plain"))
        yield timing.Comparison(f"{name} query, {count:,} messages, against plain FTS5", ours, theirs, limit)
    print(f"The query's own message was in the top ten: {found['recall']} of {QUERIES}; plain FTS5: {found['plain']}")
    sizes = [os.path.getsize(path) / 1e6 for path in (index.path(large.home), large.home.database)]
    print(f"index.db: {sizes[0]:,.0f} MB; twin.db: {sizes[1]:,.0f} MB")


def main():
    count = max(100, int(MESSAGES * timing.scale_option(__doc__)))
    with tempfile.TemporaryDirectory() as scratch:
        return timing.report(comparisons(scratch, count))


if __name__ == "__main__":
    sys.exit(main())

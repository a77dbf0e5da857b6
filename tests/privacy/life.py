"""One twin and its model, side by side, with the ways in which people and programs reach the twin."""

import json
import random
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

from digital_twin.interfaces.web import api
from digital_twin.interfaces.web.server import ADDRESS, Server
from tests.privacy.model import Model

# Every marked text has both words. Searches ask for the first and prompts for the second, so that stored prompts
# never crowd a search's hits.
SEARCHED, PROMPTED = "kiln", "glaze"
CONTACTS = ("Tomas Reyes", "Priya Nair")  # invented


def sentence(marker):
    return f"the {SEARCHED} gave that {PROMPTED} a {marker} look"


class Life:
    def __init__(self, twin, server, seed):
        self.twin = twin
        self.server = server
        self.model = Model()
        self.chance = random.Random(seed)
        self.story = []  # a line for each act
        self.chats = defaultdict(list)  # by contact, every message that their phone has
        self.backups = []  # each a path and the model's snapshot
        self.repairs_from = None  # the backup that this home last made or restored

    def pick(self, options):
        """Choose one. With nothing to choose from, the act is put off."""
        if not options:
            raise NotYet
        return self.chance.choice(options)

    def message_row(self, message):
        [row] = [row for row in self.twin.report("messages") if message.marker in row["text"]]
        return row

    def observation_id(self, claim):
        dimensions = self.twin.report("show", "--private")["dimensions"]
        listed = [each for facets in dimensions.values() for facet in facets.values() for each in facet]
        [found] = [each["id"] for each in listed if claim.marker in each["value"]]
        return found

    def request(self, method, path, **fields):
        """Return the body of the server's reply, whatever its status short of a crash."""
        token = api.token(self.twin.home) if path.startswith("/api/") else self.server.page_token
        target, body = (path, json.dumps(fields)) if method == "POST" else (f"{path}?{urlencode(fields)}", None)
        connection = HTTPConnection(ADDRESS, self.server.port, timeout=60)
        try:
            connection.request(method, target, body, {"Authorization": f"Bearer {token}"})
            reply = connection.getresponse()
            text = reply.read().decode()
        finally:
            connection.close()
        assert reply.status in (200, 400), text
        return text


class NotYet(Exception):
    """The twin holds nothing that this act could be done to."""


@contextmanager
def living(twin, seed):
    with Server(twin.home, 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield Life(twin, server, seed)
        finally:
            server.shutdown()

import threading

import pytest

from digital_twin.interfaces.web import server
from tests.interfaces.web.serving import Served


@pytest.fixture
def in_process(twin):
    with server.Server(twin.home, 0) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield Served(twin, listening.page_url + "\n")
        listening.shutdown()

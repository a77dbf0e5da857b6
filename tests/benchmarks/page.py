"""Time the page's routes in a home of 1,000,000 messages, against one of 10,000 with the same observations."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from digital_twin.interfaces.web.page_routes import ROUTES
from tests.benchmarks import seeding, timing

CALLS = {
    ("GET", "/page/overview"): {},
    ("GET", "/page/observations"): {},
    ("GET", "/page/sessions"): {},
    ("GET", "/page/habits"): {},
    ("POST", "/page/review"): {"id": 7, "action": "confirm"},
    ("POST", "/page/voice"): {"text": "I would rather try a thing badly on Monday than plan it perfectly."},
    ("POST", "/page/search"): {"query": "stubborn rigger"},
    ("POST", "/page/forget"): {"kind": "text", "value": "the Hamburg offer"},
}


def timed(route, twin):
    started = time.perf_counter()
    ROUTES[route](twin.home, dict(CALLS[route]))
    return time.perf_counter() - started


def comparisons(scratch, scale):
    few = max(10, round(10_000 * scale))
    sizes = {"small": 0, "large": few * 99}
    twins = {
        name: seeding.twin_with_observations(scratch / name, few, more_messages=more) for name, more in sizes.items()
    }
    for route in CALLS:
        seconds = timing.in_turns({name: partial(timed, route, twin) for name, twin in twins.items()}, 3)
        yield timing.Comparison(
            f"{route[1]}, {few * 100:,} messages against {few:,}", seconds["large"], seconds["small"]
        )


if __name__ == "__main__":
    scale = timing.scale_option(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(timing.report(comparisons(Path(scratch), scale)))

"""Time rivals in turns, so that a busy machine slows them alike, and report their ratio."""

import argparse
import os
import platform
import random
import sqlite3
import subprocess
import time
from statistics import median
from typing import NamedTuple, Optional


class Comparison(NamedTuple):
    name: str
    seconds: list
    baseline_seconds: list
    limit: Optional[float] = None

    @property
    def ratio(self):
        return median(self.seconds) / median(self.baseline_seconds)

    @property
    def missed(self):
        return self.limit is not None and self.ratio > self.limit


def scale_option(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--scale", type=float, default=1.0, help="multiply every size by this (default 1)")
    scale = parser.parse_args().scale
    if not 0 < scale < float("inf"):
        parser.error("--scale must be a number above 0")
    return scale


def run(command, env, stdin=""):
    """The seconds that a process took from start to exit, and what it printed."""
    started = time.perf_counter()
    done = subprocess.run(command, input=stdin.encode(), env=env, capture_output=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode()}")
    return seconds, done.stdout.decode()


def in_turns(rivals, rounds):
    """The seconds that each rival returned in each round. The order is shuffled, and a first round warms caches."""
    shuffler, seconds = random.Random(0), {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name in shuffler.sample(list(rivals), len(rivals)):
            seconds[name].append(rivals[name]())
    return {name: each[1:] for name, each in seconds.items()}


def report(comparisons):
    """Print each comparison as it comes. Returns the exit code: 1 if a limit was missed."""
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
    print(f"{'':64}{'median':>11}{'baseline':>11}{'ratio':>8}{'limit':>7}")
    missed = False
    for each in comparisons:
        times = "".join(f"{median(seconds) * 1000:8,.1f} ms" for seconds in (each.seconds, each.baseline_seconds))
        limit = f"{each.limit:7g}" if each.limit else ""
        print(f"{each.name:64}{times}{each.ratio:8.2f}{limit}{'  MISSED' if each.missed else ''}", flush=True)
        missed = missed or each.missed
    return int(missed)

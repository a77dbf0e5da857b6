"""Finalize one session, or every stale one, and print JSON. Safe to race and to repeat."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.learning import finalize, recording
from digital_twin.sessions import finalize_claim, keys, unfinished
from digital_twin.store.home import Home

EXAMPLE = "python3 scripts/session_end.py --all-stale --max-age 30"
_MAX_MINUTES = 100 * 365 * 24 * 60


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--session", metavar="ID")
    which.add_argument("--all-stale", action="store_true", help="every session that ended or fell idle")
    for flag, default, meaning in (
        ("--max-age", unfinished.IDLE_MINUTES, "idle minutes that make a session stale"),
        ("--claim-timeout", finalize_claim.TIMEOUT_MINUTES, "silent minutes after which a claim is taken over"),
    ):
        parser.add_argument(flag, type=minutes, default=default, metavar="MIN", help=f"{meaning} (default {default:g})")


def minutes(text: str) -> float:
    if not 0 <= float(text) <= _MAX_MINUTES:
        raise ValueError(text)
    return float(text)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.all_stale:
        console.print_json(finalize.finalize_stale(home, options.max_age, options.claim_timeout))
    else:
        key = recording.key_for(home, keys.checked(options.session))
        console.print_json(finalize.finalize(home, key, options.claim_timeout))

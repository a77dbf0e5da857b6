"""Log one message, or hand in observation candidates as JSON. An unknown session is created.

Directives are obeyed, except those that grant something.
"""

from __future__ import annotations

import argparse
import json
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.interfaces import outcome_views
from digital_twin.interfaces.cli import console
from digital_twin.learning import recording
from digital_twin.live import conversation
from digital_twin.sessions import keys
from digital_twin.sessions.live_message import new_uuid
from digital_twin.store.home import Home

EXAMPLE = 'echo "I grow tomatoes" | python3 scripts/log_message.py --session s1 --role user --content-stdin'
_MAX_UUID_CHARS = 128


class _Logged(TypedDict):
    message_id: int | None
    uuid: str | None
    duplicate: bool
    stored: bool


class _LoggedAndAnswered(_Logged, total=False):
    answer: str


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", required=True, metavar="ID")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--role", choices=("user", "assistant"))
    what.add_argument("--observation-candidate", action="store_true", help="the content is a candidate, or a list")
    parser.add_argument("--content-stdin", action="store_true", required=True, help="read the content from stdin")
    parser.add_argument("--uuid", metavar="U", help="sending the same one again stores nothing more")


def run(home: Home, options: argparse.Namespace) -> int:
    if not home.has_history:  # With its database lost, a twin still has the fallback transcript.
        home.require()
    key = keys.checked(recording.key_for(home, keys.checked(options.session)))
    content = console.read_stdin()
    if options.observation_candidate:
        return _propose(home, key, content)
    console.print_json(_log(home, key, options.role, content, options.uuid))
    return 0


def _log(home: Home, key: str, role: str, content: str, uuid: str | None) -> _LoggedAndAnswered:
    if uuid is not None and not (0 < len(uuid) <= _MAX_UUID_CHARS and uuid.isprintable()):
        raise TwinError(f"--uuid takes 1 to {_MAX_UUID_CHARS} printable characters.")
    if role == "user":
        outcome = conversation.receive_prompt(home, key, content, turn=new_uuid(), uuid=uuid)
    else:
        outcome = conversation.receive_reply(home, key, content.strip(), uuid=uuid)
    if outcome.refusal:
        raise TwinError(outcome.refusal)
    for notice in outcome.notices:
        console.warn(notice)
    kept = outcome.kept
    logged: _LoggedAndAnswered = {
        "message_id": kept.message_id if kept else None,
        "uuid": kept.record.uuid if kept else uuid,
        "duplicate": bool(kept and kept.duplicate),
        "stored": kept is not None,
    }
    if outcome.report:
        logged["answer"] = outcome_views.render(outcome.report)
    return logged


def _propose(home: Home, key: str, content: str) -> int:
    from digital_twin.learning import propose
    from digital_twin.sessions.caller import Caller

    try:
        candidates = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise TwinError(f"The content is not JSON ({error}). Send one candidate object, or a list.") from None
    report = propose.propose(Caller(home, key), candidates)
    console.print_json(report)
    for number, result in enumerate(report["results"], 1):
        for fault in result.get("faults", ()):
            console.warn(f"candidate {number}: {fault}")
    return 1 if report["refused"] else 0

"""List your conversations, oldest first, with what was learned in each."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.review import reports
from digital_twin.store.home import Home
from digital_twin.text import clip

if TYPE_CHECKING:
    from digital_twin.sessions.session_table import ListedSession

EXAMPLE = "twin sessions"
configure = console.add_json


def run(home: Home, options: argparse.Namespace) -> None:
    sessions = reports.list_sessions(home)
    if options.json:
        console.print_json_list(sessions)
        return
    rows = [(each["id"], each["status"], each["messages"], views.safe(_about(each))) for each in sessions]
    console.print_lines(views.table([("session", "status", "messages", "about"), *rows]) if rows else ["None yet."])


def _about(session: ListedSession) -> str:
    tags = f" [{', '.join(session['tags'])}]" if session["tags"] else ""
    return (clip(session["learned"] or session["title"] or "", 60) + tags).strip()

"""What a restored twin points at outside its home, and cannot find here."""

from __future__ import annotations

import os
import shlex

from digital_twin.backup import settings
from digital_twin.clients import capture
from digital_twin.clients.connect import survey
from digital_twin.knowledge import passage_table
from digital_twin.store.database import connect
from digital_twin.store.home import Home


def needed(home: Home, backup_folder: str) -> list[str]:
    """Return the steps that the owner must take to reconnect the twin on this machine."""
    clients = [each["client"] for each in survey(home) if each["status"] == "needs reconnecting"]
    with connect(home) as db:
        sources = [row[0] for row in db.execute("SELECT path FROM sources WHERE kind = 'import' ORDER BY id")]
        folders = list(passage_table.folders(db).values())
    steps = [f"Client {name}: run `twin connect {name} --home {shlex.quote(home.root)}`." for name in clients]
    for kind, paths, mend in (
        ("Source", [path for path in sources if os.path.isabs(path)], "Its messages are here; import it for newer"),
        ("Knowledge folder", folders, "Put it back, or add it where it is now"),
        ("Captured project", capture.projects(home), "Turn capture on where it is now"),
    ):
        steps += [f"{kind} {path} is missing. {mend}." for path in paths if not os.path.exists(path)]
    if not settings.load(home).folder:
        folder = shlex.quote(backup_folder) if backup_folder else "DIR"
        steps.append(f"For daily backups here, run `twin backup --folder {folder}`, with --recipient to encrypt.")
    return steps

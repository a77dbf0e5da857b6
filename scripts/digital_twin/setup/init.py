"""Make a folder into a home. Running it again is harmless, and refreshes the agent's files after an upgrade."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TypedDict

from digital_twin.backup import settings
from digital_twin.clients import agent_files
from digital_twin.errors import TwinError
from digital_twin.learning import finalize
from digital_twin.persona import identity_file, publish
from digital_twin.sessions import unfinished
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import files, meta, migrations
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import squeeze

MAX_NAME_CHARS = 100


class InitReport(TypedDict):
    home: str
    created: bool
    owner: str | None
    in_checkout: bool
    written: list[str]  # the agent's files that were written
    kept: list[str]  # those that the owner had edited


def initialise(home: Home, name: str | None = None) -> InitReport:
    """Make whatever the home lacks, and set the owner's name if one is given."""
    if name is not None and not 0 < len(squeeze(name)) <= MAX_NAME_CHARS:
        raise TwinError(f"A name has 1 to {MAX_NAME_CHARS} characters. Give another with --name.")
    refuse_user_folder(home)
    created = not home.initialised
    if created and _has_backup(home):
        home.require()  # A new database would hide the loss, and the daily backups would soon replace the good ones.
    _make_folders(home)
    if created:
        migrations.create(home.database)
    with connect(home) as db:
        if name is not None:
            with writing(db):
                meta.put(db, MetaKey.OWNER_NAME, squeeze(sanitize(name)))
                meta.touch_model(db)
        written: list[str] = []
        kept: list[str] = []
        if not home.is_checkout:
            changes = agent_files.install(home, db)
            written, kept = changes["written"], changes["kept"]
        if created:
            # Transcripts without a database are what is left of a damaged one.
            finalize.finalize_each(home, db, unfinished.stale(home, db, idle_minutes=0))
        publish.refresh(home, db)
        owner = meta.owner_name(db)
    return {
        "home": home.root,
        "created": created,
        "owner": owner,
        "in_checkout": home.is_checkout,
        "written": written,
        "kept": kept,
    }


def refuse_user_folder(home: Home) -> None:
    if os.path.realpath(home.root) == os.path.realpath(os.path.expanduser("~")):
        raise TwinError(
            "A twin cannot live directly in your user folder: its .claude/ would record every project. "
            "Name a folder of its own, such as --home ~/digital-twin."
        )


def _has_backup(home: Home) -> bool:
    chosen = settings.load(home)
    return bool(chosen.folder) or any(os.path.exists(each["path"]) for each in chosen.archives)


def _make_folders(home: Home) -> None:
    os.makedirs(home.root, files.PRIVATE_FOLDER, exist_ok=True)
    for folder in home.data_folders:
        os.makedirs(folder, exist_ok=True)
        os.chmod(folder, files.PRIVATE_FOLDER)
        if not home.is_checkout and not Path(folder, ".gitignore").exists():
            files.write_atomically(os.path.join(folder, ".gitignore"), b"*\n")
    for name in ("raw", "wiki", "outputs", "inbox"):
        os.makedirs(os.path.join(home.workspace, name), files.PRIVATE_FOLDER, exist_ok=True)
    if not os.path.exists(identity_file.path(home)):
        files.write_atomically(identity_file.path(home), identity_file.TEMPLATE.encode())

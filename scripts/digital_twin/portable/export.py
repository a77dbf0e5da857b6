"""Write one snapshot of the twin in the format that was asked for, and note that it left."""

from __future__ import annotations

import os

from digital_twin.context import persona_prompt
from digital_twin.errors import TwinError
from digital_twin.learning import recording
from digital_twin.portable import dump, json_ld, markdown_profile
from digital_twin.portable.row_filter import ExportRowFilter
from digital_twin.sessions import unfinished
from digital_twin.store import audit, files
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home

_WRITERS = {"jsonld": json_ld.write, "markdown": markdown_profile.write, "json": dump.write}
FORMATS = (*_WRITERS, "prompt")


def export(home: Home, format_name: str, out: dump.Write, audience: Audience = PUBLIC) -> int:
    """Write the export, and return how many items were left out for being private or resting on what is."""
    if format_name == "prompt":
        return _prompt(home, out, audience)
    with connect(home) as db:
        for key in unfinished.unfinished(home, db):
            recording.catch_up(home, db, key)
        with writing(db):
            audit.note(db, "owner", "export", format_name + (", with private items" if audience.private else ""))
        with reading(db):
            return _WRITERS[format_name](home, db, out, audience)


def export_to_file(home: Home, format_name: str, path: str, audience: Audience = PUBLIC) -> int:
    """Export to a file that is the owner's alone, and that appears whole or not at all."""
    home.require()
    target = os.path.realpath(os.path.expanduser(path))
    if any(files.is_within(target, each) for each in (home.db, home.model, home.transcripts)):
        raise TwinError("db/, model/ and transcripts/ are the twin's own. Name a file elsewhere.")
    if (os.path.exists(target) and not os.path.isfile(target)) or not os.path.isdir(os.path.dirname(target)):
        raise TwinError(f"{path} cannot be written. Name an ordinary file, in a folder that exists.")
    with files.building(target) as aside, open(aside, "w", encoding="utf-8", errors="replace", newline="\n") as file:
        return export(home, format_name, file.write, audience)


def _prompt(home: Home, out: dump.Write, audience: Audience) -> int:
    if audience.private:
        raise TwinError("A twin that speaks as you is never given private items. Use --private with another format.")
    out(persona_prompt.export_prompt(home) + "\n")
    with connect(home) as db, reading(db):
        return ExportRowFilter(db, PUBLIC).count("observations")

"""Set a damaged database aside, and rebuild it from the newest backup and the fallback transcripts."""

from __future__ import annotations

import os
from typing import Literal, TypedDict

from digital_twin.backup import archive, integrity, scratch, settings
from digital_twin.backup.encryption import CannotDecrypt, Key
from digital_twin.errors import TwinError
from digital_twin.restore import stage, swap
from digital_twin.sessions import transcript
from digital_twin.store import migrations, snapshots
from digital_twin.store.home import Home
from digital_twin.text import counted

_ONLY_IN_THE_DATABASE = (
    "imports, what the agent inferred, your reviews (also what you made private afterwards), calibration, tasks, "
    "your name and settings"
)


class LeftAlone(TypedDict):
    repaired: Literal[False]


class Repaired(swap.MessageCounts):
    repaired: Literal[True]
    backup: str | None
    set_aside: str | None  # where the damaged database now is
    not_recovered: list[str]


def repair(home: Home, key: Key, *, use_backup: bool = True) -> Repaired | LeftAlone:
    """Rebuild a damaged database, and say what could not be recovered.

    One that is intact is left alone, and one that is locked or newer raises StoreUnavailable.
    """
    if not home.has_history:
        home.require()
    with scratch.exclusive(home) as staged:
        if integrity.is_intact(home):
            if scratch.unfinished(home) == "repair":
                with swap.changing(home, staged, "repair"):
                    swap.settle(home, "repair", "completed")
            return {"repaired": False}
        lost: list[str] = []
        path = created = None
        if use_backup:
            path, created = _stage_newest(home, staged, key, lost)
        if path is None:
            migrations.create(staged.database)
        if not stage.prepare(home, staged):
            lost.append(f"The last ids given out. New ones skip at least {stage.ID_GAP:,}, to stay clear of them.")
        kept = Home(os.path.join(home.copies, f"damaged-{snapshots.stamp()}"))
        existed = home.initialised
        with swap.changing(home, staged, "repair"):
            _add_transcripts(home, staged)
            was_kept = swap.replace_database(home, staged, kept, intact=False)
            counts = swap.settle(home, "repair", f"backup of {created}" if created else "transcripts alone")
    since = f"Changes since {created[:16].replace('T', ' ')} UTC to" if created else "With no backup, all"
    lost.insert(0, f"{since} {_ONLY_IN_THE_DATABASE}. Import again, and use #study all to relearn.")
    if torn := sum(transcript.decode(transcript.read(home, each))[1] for each in transcript.sizes(home)):
        lost.append(f"{counted(torn, 'torn record')} in the transcripts.")
    if existed and not was_kept:
        lost.append("The damaged file itself: it still held something that you had asked to forget.")
    set_aside = kept.database if was_kept else None
    return {"repaired": True, "backup": path, **counts, "set_aside": set_aside, "not_recovered": lost}


def _stage_newest(home: Home, staged: Home, key: Key, lost: list[str]) -> tuple[str | None, str | None]:
    """Stage the newest usable backup, and return its path and time. Those passed over are noted in `lost`."""
    chosen = settings.load(home)
    if chosen.folder and not os.path.isdir(chosen.folder):
        raise TwinError(f"The backup folder {chosen.folder} is not there. Connect its drive, or add --no-backup.")
    for path in (each["path"] for each in reversed(chosen.archives)):
        try:
            return path, stage.verify(path, key, staged).created
        except CannotDecrypt as error:
            raise TwinError(f"{error} Nothing was changed. To rebuild without a backup, add --no-backup.") from error
        except archive.Unusable as error:
            lost.append(f"The backup {path}: {error.cause}.")
        except FileNotFoundError:
            lost.append(f"The backup {path}: it is no longer there.")
        scratch.clear(staged)
    return None, None


def _add_transcripts(home: Home, staged: Home) -> None:
    """What damaged the database may have taken transcripts too."""
    for key in transcript.sizes(staged):
        present = {record.uuid for record in transcript.decode(transcript.read(home, key))[0]}
        saved = transcript.decode(transcript.read(staged, key))[0]
        if missing := [record for record in saved if record.uuid not in present]:
            transcript.append(home, key, missing)

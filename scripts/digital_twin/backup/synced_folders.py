"""Notice a home on a synced or network folder. Either can corrupt a database that has a write-ahead log."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_SYNCED = re.compile(
    r"(dropbox|onedrive|google ?drive|my drive|icloud ?drive|mobile documents|cloudstorage|nextcloud|owncloud"
    r"|pcloud ?drive|box sync|megasync)($| [-(])",
    re.IGNORECASE,
)
_SYNC_MARKERS = (".stfolder", ".dropbox.cache", ".sync/ID")
_NETWORK = re.compile(r"nfs\d?|cifs|smb\w*|afpfs|afs|9p|ceph|webdav|davfs|(fuse\.)?(sshfs|rclone|s3fs|glusterfs)")


def hazard(root: str) -> str | None:
    """Describe the synced folder or network drive that a path is on, or return None."""
    path = Path(root).resolve()
    for folder in (path, *path.parents):
        if _SYNCED.match(folder.name) or any(os.path.exists(folder / marker) for marker in _SYNC_MARKERS):
            return f"a synced folder ({folder})"
    kind = file_system(path, _mounts())
    if _NETWORK.fullmatch(kind) or str(path).startswith("\\\\"):
        return f"a network drive ({kind or path.drive})"
    return None


def file_system(path: Path, mounts: str) -> str:
    """Return the kind of file system that a path is on. `mounts` is what `mount` prints, on Linux or macOS."""
    found = re.findall(r"^.+? on (/.*?) (?:type |\()([\w.]+)", mounts, re.MULTILINE)
    above = [(place, kind) for place, kind in found if path.is_relative_to(place)]
    return str(max(reversed(above), key=lambda mount: len(mount[0]), default=("", ""))[1])


def _mounts() -> str:
    if sys.platform != "win32":
        with suppress(OSError, subprocess.SubprocessError):
            program = "/sbin/mount" if sys.platform == "darwin" else "mount"
            return os.fsdecode(subprocess.run([program], capture_output=True, timeout=5).stdout)
    return ""

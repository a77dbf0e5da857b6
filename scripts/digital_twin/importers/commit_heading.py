"""What is kept of a commit beside its words. It is stored as the message's heading."""

from __future__ import annotations

from typing import NamedTuple

_FILES_CHARS = 240


class CommitHeading(NamedTuple):
    pull_request: str = ""  # such as "#31", if a forge squashed one into this commit
    trailers: tuple[str, ...] = ()  # only their keys, since the values name other people
    files: tuple[str, ...] = ()

    def written(self) -> str | None:
        """Return it as "merges: #31; trailers: Closes; files: kiln.py, vent.py", with the files that have room."""
        files = ", ".join(self.files)
        if len(files) > _FILES_CHARS:
            files = files[:_FILES_CHARS].rpartition(", ")[0]
        parts = {"merges": self.pull_request, "trailers": ", ".join(self.trailers), "files": files}
        return "; ".join(f"{name}: {value}" for name, value in parts.items() if value) or None

    @classmethod
    def read(cls, heading: str | None) -> CommitHeading:
        labelled, _, files = (heading or "").partition("files: ")
        parts = dict(part.partition(": ")[::2] for part in labelled.split("; "))
        return cls(parts.get("merges", ""), _listed(parts.get("trailers", "")), _listed(files))


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, text.split(", ")))

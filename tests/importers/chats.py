"""Read invented chat exports in-process."""

import json

from digital_twin.importers import registry, walk
from digital_twin.importers.entries import Entry, Options, OwnerHint, Skipped


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return folder


class Export:
    def __init__(self, folder, files, date_order=None):
        self.formats, items = {}, []
        for found in walk.walk(str(write(folder, files))):
            assert not found.fault
            if found.format:
                self.formats[found.file.name] = found.format
                items += registry.importer(found.format).read(found.file, Options(date_order))
        self.entries = [item for item in items if isinstance(item, Entry)]
        self.skipped = [item.reason for item in items if isinstance(item, Skipped)]
        self.hints = [item for item in items if isinstance(item, OwnerHint)]
        self.said = [(entry.speaker, entry.text) for entry in self.entries if entry.own is not False]
        self.not_own = [(entry.speaker, entry.text) for entry in self.entries if entry.own is False]

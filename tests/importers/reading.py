"""Run one importer on a file's content, in this process."""

import json

from digital_twin.importers import registry
from digital_twin.importers.entries import Entry, Options, Skipped
from digital_twin.importers.files import Folder


class Reading:
    def __init__(self, format_name, path, content, **options):
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        file, importer = Folder(str(path.parent)).find(path.name), registry.importer(format_name)
        try:
            assert importer.recognises(file)
            items = list(importer.read(file, Options(**options)))
        finally:
            file.close()
        self.entries = [item for item in items if isinstance(item, Entry)]
        self.skipped = [item.reason for item in items if isinstance(item, Skipped)]
        self.texts = [entry.text for entry in self.entries]
        self.times = [entry.time for entry in self.entries]
        self.said = [(entry.speaker, entry.text) for entry in self.entries]
        self.own = [entry.text for entry in self.entries if entry.own]
        self.facts = [entry.fact.value for entry in self.entries if entry.fact]


def json_lines(*values):
    return "".join((value if isinstance(value, str) else json.dumps(value)) + "\n" for value in values)

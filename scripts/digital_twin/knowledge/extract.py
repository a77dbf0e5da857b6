"""Read a file of the knowledge base, whatever its format. Raises TwinError with the cause when it cannot."""

from __future__ import annotations

import os
from itertools import groupby

from digital_twin import markdown
from digital_twin.errors import TwinError
from digital_twin.knowledge import folders, wiki
from digital_twin.knowledge.folders import Document
from digital_twin.sessions.live_message import sanitize
from digital_twin.text import clip


def text(document: Document) -> str:
    """Return the whole text, redacted; other formats as Markdown. Importers load late, as most calls read nothing."""
    from digital_twin.importers import entries, walk
    from digital_twin.importers.files import File, Folder
    from digital_twin.importers.formats import docx, html, pdf

    file = File(Folder(os.path.dirname(document.path)), os.path.basename(document.path), document.status.st_size)
    try:
        if document.suffix in folders.TEXT:
            if file.size > markdown.MAX_BYTES:
                raise entries.BadFile(f"It is over {markdown.MAX_BYTES >> 20} MiB. Split it.")
            if file.head_bytes[4:] and not file.head:
                raise entries.BadFile("It is not text. Save it as UTF-8.")
            return sanitize(file.read_text())
        importer = {".docx": docx.read, ".pdf": pdf.read}.get(document.suffix, html.read)
        items = (each for each in importer(file, entries.Options()) if isinstance(each, entries.Entry))
        parts = [
            "\n\n".join([f"# {clip(heading, 150)}", *(each.text for each in group)])
            for heading, group in groupby(items, lambda each: each.heading or document.stem)
        ]
        return sanitize("\n\n".join(parts))
    except MemoryError:  # It is no fault of the file, and must not be remembered as one.
        raise
    except walk.READ_ERRORS as error:
        raise TwinError(walk.explain(error)) from error
    finally:
        file.close()


def passages_of(document: Document, whole_text: str) -> list[tuple[str, str]]:
    """Return each passage of the document as a heading and a text."""
    from digital_twin.importers.passages import passages

    note = markdown.split(whole_text)
    body = wiki.without_listing(note.body)
    sections = [("", body)] if document.suffix in folders.TEXT - folders.MARKDOWN else markdown.sections(body)
    title = clip(note.value("title") or document.stem, 150)
    # A heading with nothing under it is often the document's title, and must be found too.
    return [(heading or title, passage) for heading, under in sections for passage in passages([under or heading])]

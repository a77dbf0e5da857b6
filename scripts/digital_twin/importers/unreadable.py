"""Name the sources that hold people's writing but cannot be read, and the way forward from each."""

from __future__ import annotations

import re

from digital_twin.importers.files import File

_OUTLOOK_MAILBOX = (
    "It is an Outlook mailbox (PST or OST). Convert it to mbox with readpst, or add the account to Thunderbird "
    "and import its mail folder."
)
_ONENOTE = "It is a OneNote notebook or section. In OneNote, export it as a Word document (.docx)."
_BY_FIRST_BYTES = {
    b"!BDN": _OUTLOOK_MAILBOX,
    bytes.fromhex("e4525c7b8cd8a74d"): _ONENOTE,
    b"{\\rtf": "It is Rich Text (RTF). Save it as a Word document (.docx) or as plain text.",
}
_BY_NAME = {
    r"\.[po]st": _OUTLOOK_MAILBOX,
    r"\.olm": "It is an archive of Outlook for Mac (OLM). Import it into Apple Mail, and export the mailbox as mbox.",
    r"\.msg": "It is an Outlook message (MSG). Save it as .eml, or convert it with msgconvert.",
    r"\.one(?:pkg)?": _ONENOTE,
    r"notestore\.sqlite|notesv\d\.storedata": (
        "It is the database of Apple Notes. Export the notes as Markdown, from Notes or with an exporter app."
    ),
    r"\.pages(?:/index\.zip)?": "It is an Apple Pages document. In Pages, export it to Word (.docx) or plain text.",
    r"\.odt": "It is an OpenDocument text. Save it as a Word document (.docx) or as plain text.",
    r"\.(?:notes|exb)": "It is Evernote's own database or encrypted export. Export the notebook as ENEX.",
    r"dayone\.sqlite": "It is the database of Day One. In Day One, export the journal as JSON.",
    r"\.crypt\d{1,2}": "It is an encrypted WhatsApp backup. In WhatsApp, open a chat's menu and choose Export chat.",
    r"msgstore\.db|chatstorage\.sqlite": "It is WhatsApp's database. Open a chat's menu and choose Export chat.",
    r"signal[\d-]*\.backup|signal/sql/db\.sqlite": (
        "It is an encrypted Signal backup or database. Export the chats from Signal Desktop with signal-export."
    ),
}
_ENDINGS = [(re.compile(rf"(?:{ending})$"), advice) for ending, advice in _BY_NAME.items()]


def refusal(file: File) -> str | None:
    """Return what a file that no format recognises is, and what to do about it, if that is known."""
    for start, advice in _BY_FIRST_BYTES.items():
        if file.head_bytes.startswith(start):
            return advice
    name = file.label[-40:].lower()
    return next((advice for ending, advice in _ENDINGS if ending.search(name)), None)

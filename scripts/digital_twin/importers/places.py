"""What a document's name and folder say about it."""

from __future__ import annotations

import re

from digital_twin.importers.files import File

_OLD_COPY_FOLDERS = frozenset({"bak", "backup", "backups", "version-files", "trash", "recently deleted"})
_CONFLICT_COPY = re.compile(r"\.sync-conflict-\d{8}|conflicted copy \d{4}")
_IN_BEARS_TRASH = re.compile(r'"trashed" ?: ?(?:1|true)')
_ATTACHMENT_FOLDER = re.compile(
    r"(?:\d+[ ._-]+)?(?:attachments?|assets|anhänge|pièces jointes|adjuntos|allegati|anexos|bijlagen|附件|вложения)"
    r"|.*[._](?:attachments|assets|resources|files)"
)
_NOTION_PAGE = re.compile(r" [\da-f]{32}$")
_SHIPPED_WITH_SOFTWARE = frozenset({"readme", "changelog", "contributing", "code_of_conduct", "claude", "agents"})
# In capitals only, because "Memory" and "Gemini" are also titles of notes.
_AGENT_FILE = re.compile(
    r"(?:MEMORY|GEMINI|QWEN|AGENT|SKILL|SOUL|IDENTITY|USER|TOOLS|HEARTBEAT|(?:CLAUDE|AGENTS)\.\w+|copilot-instructions"
    r"|.+\.(?:instructions|prompt|agent|chatmode))\.md"
)
_AGENT_FOLDER = re.compile(r"/(?:\.(?:claude(?!/worktrees/)|codex|cursor|gemini|windsurf|serena)|memory-bank)/")


def is_old_copy(file: File) -> bool:
    """Say whether an app keeps the file as a backup or in its trash, where it may say what its author took back."""
    folders = _folders(file)
    if folders and folders[-1].endswith(".textbundle") and (details := file.near("info.json")):
        return bool(_IN_BEARS_TRASH.search(details.head))
    return not _OLD_COPY_FOLDERS.isdisjoint(folders) or bool(_CONFLICT_COPY.search(file.basename))


def holds_others_words(file: File) -> bool:
    """Say whether the file is attached to a note, comes with software, or is an agent's memory or instructions."""
    return _is_attachment(file) or file.stem.lower() in _SHIPPED_WITH_SOFTWARE or _is_an_agents(file)


def is_notion_page(name: str) -> bool:
    return bool(_NOTION_PAGE.search(name))


def _is_attachment(file: File) -> bool:
    folders = _folders(file)
    if is_notion_page(file.stem):
        return False
    return any(map(_ATTACHMENT_FOLDER.fullmatch, folders)) or any(map(is_notion_page, folders))


def _is_an_agents(file: File) -> bool:
    if _AGENT_FILE.fullmatch(file.basename) or _AGENT_FOLDER.search(file.label):
        return True
    if not file.label.endswith((f"/memory/{file.basename}", f"/memories/{file.basename}")):
        return False
    return any(index and index.basename == "MEMORY.md" for index in map(file.near, ("MEMORY.md", "../MEMORY.md")))


def _folders(file: File) -> list[str]:
    """Return the folders below the imported one, so that what is imported by name is read wherever it lies."""
    return file.name.lower().split("/")[:-1]

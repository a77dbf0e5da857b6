"""A session with a coding agent, with the directives in its prompts obeyed as the live hooks would have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from digital_twin.importers.assistant_chat import AssistantChat
from digital_twin.importers.entries import Entry, Item, Skipped
from digital_twin.prompts import Prompt, is_from_machine

NOT_SAID = Skipped("tool use or machine text")
SUBAGENT = Skipped("a subagent's conversation")
FROM_PROGRAM = Skipped("prompt sent by a program")

_OPEN = 0
_PRIVATE = 1
_OFF = 2
_LEVELS = {"": _OPEN, "private": _PRIVATE, "meta": _OFF}
_WITH_OWN_WORDS = frozenset({"", "private", "mine", "remember", "interview", "reveal"})


class AgentSession:
    def __init__(self, key: str) -> None:
        self.key, self.chat = key, AssistantChat(key, None)
        self.folder: str | None = None  # where it began, which stands as its title
        self.closed = ""  # why nothing more is taken
        self._level = _OPEN
        self._spoken = self._revealed = False

    def rename(self, key: str) -> None:
        if key != self.key:
            self.key, self.chat, self.folder = key, AssistantChat(key, None), None

    def note_folder(self, folder: object) -> None:
        if isinstance(folder, str):
            self.folder = self.folder or folder

    def turn(self, uid: str | None, time: str | None) -> Entry:
        return self.chat.turn(uid, time)._replace(uid=uid, session_key=self.key, title=self.folder)

    def prompt(self, turn: Entry, text: str, *, is_typed: bool = True, queued: bool = False) -> Iterator[Item]:
        """Yield what is kept of a prompt. One that was `queued` cannot lift the guard on a reply under way."""
        prompt = Prompt(text)
        if not (prompt.typed or prompt.pasted or prompt.directive) or is_from_machine(text, []):
            yield NOT_SAID
            return
        self._obey(prompt, may_lower=is_typed and not queued and not prompt.is_command)
        if self.closed:
            yield Skipped(self.closed)
        elif not is_typed:
            yield FROM_PROGRAM
        elif self._level != _OFF and (prompt.is_command or prompt.directive not in _WITH_OWN_WORDS):
            yield Skipped("command")
        elif prompt.directive == "mine":
            whole = "\n\n".join(filter(None, [prompt.typed, *prompt.pasted]))
            yield from self.kept([turn._replace(text=whole)])
        else:
            yield from self.kept(self.chat.prompt(turn, prompt.typed, prompt.pasted))

    def answer(self, turn: Entry, text: str) -> Iterator[Item]:
        if self.closed:
            yield Skipped(self.closed)
        else:
            yield from self.kept(self.chat.answer(turn, text))

    def guard(self, name: str) -> None:
        """Hold back the rest of the exchange as #meta or #private would, unless it is held back further already."""
        self._level = max(self._level, _LEVELS[name])

    def kept(self, entries: Iterable[Entry]) -> Iterator[Item]:
        for entry in entries:
            is_private = self._revealed or self._level == _PRIVATE
            yield Skipped("off the record") if self._level == _OFF else entry._replace(private=is_private)

    def _obey(self, prompt: Prompt, *, may_lower: bool) -> None:
        if may_lower:
            self._level = _OPEN
        # A #dev that comes too late to close the session still keeps its own exchange off the record.
        self.guard("meta" if prompt.directive == "dev" else prompt.guard)
        self._revealed = self._revealed or prompt.directive == "reveal"
        if prompt.directive == "dev" and not self._spoken:
            self.closed = "in a #dev session"
        elif prompt.directive == "impersonate":
            self.closed = "after #impersonate"
        self._spoken = self._spoken or not prompt.is_command

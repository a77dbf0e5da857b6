"""A session's mode and privacy, in a file of its own, so that both hold while the database is unreachable.

The file never holds anything that was said.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from digital_twin.sessions import keys
from digital_twin.store.audience import Audience, for_guest
from digital_twin.store.files import FileLock, open_private, remove, write_atomically
from digital_twin.store.home import Home

# How text is stored.
OPEN = "open"
PRIVATE = "private"
OFF = "off"

OUTSIDE = "outside"
IMPERSONATION = "impersonation"
INTERRUPTED = "interrupted"  # A restore ended the impersonation, and the guest may still be at the keyboard.


class State:
    def __init__(self) -> None:
        self.mode = "interview"
        self.paused = ""  # why the whole session is off the record: dev, fork, outside, damaged or interrupted
        self.revealed = False  # the agent may read private items; lasts until the client leaves the session
        self.saw_private = False  # outlasts `revealed`, because the agent's context does
        self.away = False  # in a project outside the home
        self.working_only = False  # away, and not connected with --full
        self.places: list[int] = []  # checksums of the folders that the project lies in
        self.awaiting: list[int] = []  # what the agent has put up for approval in this turn
        self.forgetting = 0  # checksum of the #forget that was previewed last
        self.drafted = False
        self.confided = False  # the agent's context holds a #private or #meta exchange
        self.forked = False
        self.guest_level = False  # outlasts impersonation, until the owner says that the guest has gone
        self.began_at_guest_level = False  # the agent's context holds nothing that a guest may not know
        self.cleared = ""  # checksums of what a guest may be told
        self.disclosure = True
        self.label = ""  # of simulated replies; kept here so that it needs no database
        self.labelled_turn = ""
        self.predicting = False  # what the agent says in this turn could give a sealed prediction away
        self.trial = 0  # the trial whose question the owner has in front of them
        self.rehearsal = 0  # the trial whose reply awaits the owner's verdict
        self.withholding = 0  # the replay during which the agent may look nothing up
        self.exchange = OPEN  # how the present prompt is stored
        self.reply = OPEN  # how the present reply is stored
        self.replying = False
        self.turn = ""  # the client's id for the present turn
        self.reply_owed = False  # a queued #meta or #private may yet get a turn of its own
        self.spoken = False
        self.ended = False
        self.first_conversation = False
        self.briefed: list[str] = []  # ids of the questions that the agent was told to open with
        self.told_claims: list[int] = []  # ids of what came with earlier prompts, and is in the agent's context
        self.told_messages: list[int] = []
        self.answers = 0
        self.answers_without_candidate = 0
        self.scheduled: list[int] = []  # checksums of the prompts that the client will send by itself

    @property
    def impersonating(self) -> bool:
        return self.mode == IMPERSONATION

    @property
    def may_have_guest(self) -> bool:
        return self.impersonating or self.paused == INTERRUPTED

    @property
    def audience(self) -> Audience:
        """Return who the session's agent is, as a reader."""
        if self.guest_level or self.may_have_guest:
            return for_guest(self.cleared)
        return Audience(private=self.revealed, working_only=self.working_only, places=self.places)

    @property
    def shown_label(self) -> str:
        return self.label if self.may_have_guest and self.disclosure else ""

    def privacy(self, level: str, *, deliberate: bool = False) -> str:
        """How text of that level is stored. Outside the home, only what is `deliberate`ly handed in is."""
        if level == OFF or (self.paused and not (deliberate and self.paused == OUTSIDE)):
            return OFF
        return PRIVATE if self.saw_private else level

    def describe(self) -> str:
        """Whether the owner is being recorded, in a few words."""
        if self.paused == OUTSIDE:
            return "not recording in this project"
        if self.paused:
            return "not recording (#dev)" if self.paused == "dev" else "not recording until #interview"
        level = self.privacy(self.exchange)
        if level == OFF:
            return "off the record until your next message"
        if level == PRIVATE:
            return "recording as private" + ("" if self.saw_private else " until your next message")
        return "recording"

    def begin_turn(self, turn: str, level: str) -> None:
        """Note a prompt that asks to be stored at `level`. One queued during a reply cannot lower the guard."""
        if self.is_queued(turn):
            self.reply_owed = self.reply_owed or level != OPEN
            self.raise_guard(level)
        else:
            self.exchange = level
            self.reply = _stricter(self.reply, level) if self.reply_owed else level
            self.reply_owed = self.predicting = False
            self.withholding = 0
        self.replying, self.turn, self.confided = True, turn, self.confided or level != OPEN

    def raise_guard(self, level: str) -> None:
        self.exchange = _stricter(self.exchange, level)
        self.reply = _stricter(self.reply, level)

    def end_turn(self, turn: str) -> None:
        if turn != self.turn:
            self.reply_owed = False
        self.replying = False

    def is_queued(self, turn: str) -> bool:
        """A prompt typed during a reply carries that turn's id. After Esc no Stop comes, but the id is new."""
        return self.replying and turn == self.turn

    def reset_consent(self) -> None:
        self.revealed, self.disclosure = False, True
        self.trial = self.rehearsal = self.withholding = self.forgetting = 0
        if self.paused == INTERRUPTED:
            self.paused = ""
        if self.mode != "dev":
            self.mode = "work" if self.away else "interview"

    def see_guest_off(self) -> None:
        self.guest_level = self.began_at_guest_level = False
        self.cleared = ""

    def revoke(self) -> None:
        """Take back, from outside the session, what the owner allowed in it or was about to confirm."""
        had_guest = self.may_have_guest
        self.reset_consent()
        self.awaiting = []
        if had_guest:
            self.paused = self.paused or INTERRUPTED


def _stricter(first: str, second: str) -> str:
    return max(first, second, key=(OPEN, PRIVATE, OFF).index)


def lock(home: Home, key: str) -> FileLock:
    """Guards the session's state and its fallback transcript, for appending and erasing alike."""
    return FileLock(_path(home, key, ".lock"))


def exists(home: Home, key: str) -> bool:
    return os.path.exists(_path(home, key, ".json"))


def known_keys(home: Home) -> list[str]:
    names = os.listdir(home.states) if os.path.isdir(home.states) else []
    return sorted(filter(keys.is_valid, (name.removesuffix(".json") for name in names if name.endswith(".json"))))


def had_guest_lately(home: Home, seconds: float) -> bool:
    """Whether a session at a guest's level was active or ended within that time."""
    for key in known_keys(home):
        with suppress(OSError):
            if time.time() - os.path.getmtime(_path(home, key, ".json")) < seconds and load(home, key).guest_level:
                return True
    return False


def load(home: Home, key: str) -> State:
    """An unreadable file may have said #dev, so it leaves the session off the record and grants nothing."""
    state = State()
    try:
        with open(_path(home, key, ".json"), "rb") as file:
            saved = json.loads(file.read())
        known = {name: saved[name] for name in vars(state) if name in saved}
        if "paused" not in known or any(type(known[name]) is not type(getattr(state, name)) for name in known):
            raise ValueError("not a session state")
        vars(state).update(known)
    except FileNotFoundError:
        pass
    except (OSError, ValueError, TypeError):
        state.paused, state.spoken = "damaged", True
    return state


def load_for_gate(home: Home, key: str) -> State:
    """Here a file that has gone missing counts as unreadable: deleting it must not open the gate."""
    state = load(home, key)
    if not exists(home, key) and os.path.exists(_path(home, key, ".lock")):
        state.paused = "damaged"
    return state


def save(home: Home, key: str, state: State) -> None:
    guarded = state.privacy(state.reply, deliberate=True) != OPEN or state.impersonating
    path = _path(home, key, ".json")
    try:
        write_atomically(path, json.dumps(vars(state)).encode(), sync=guarded)
    except OSError:
        if guarded:
            # Emptying the file needs no free space, and an unreadable state keeps the session off the record.
            os.close(open_private(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC))
        raise


def discard(home: Home, key: str) -> None:
    for suffix in (".json", ".lock"):
        remove(_path(home, key, suffix))


class Editing:
    """`with Editing(home, key) as state:` loads the state under its lock and saves it afterwards."""

    def __init__(self, home: Home, key: str) -> None:
        self._home, self._key, self._lock = home, key, lock(home, key)

    def __enter__(self) -> State:
        self._is_new = not os.path.exists(_path(self._home, self._key, ".lock"))
        self._lock.__enter__()
        self._state = load(self._home, self._key)
        return self._state

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None:
                save(self._home, self._key, self._state)
        finally:
            self._lock.__exit__()
            if self._is_new and not exists(self._home, self._key):
                # A first save failed, as on a full disk. The lock alone would look like a state that was deleted.
                with suppress(OSError):
                    os.unlink(_path(self._home, self._key, ".lock"))


def _path(home: Home, key: str, suffix: str) -> str:
    return os.path.join(home.states, keys.checked(key) + suffix)

"""What a twin should hold, and who may be told of it. Nothing here calls the product.

Every text has a marker, such as `said07x`, that no other text has. So whatever a reader answers, the markers in the
answer say exactly what it told.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass, field

# Why a text must not be told.
PRIVATE = "private"
NOT_FOR_THEM = "not for this audience"
REWORDED = "reworded"
REJECTED = "rejected"
GONE = "no longer in this twin"  # A restore undid it, or all that it rested on was forgotten.
FORGOTTEN = "forgotten"
OFF_THE_RECORD = "off the record"

FRIEND = "Ines Duarte"  # an invented correspondent, who is there from the start and is never forgotten


@dataclass
class Text:
    marker: str
    private: bool = field(default=False, init=False)
    confided: bool = field(default=False, init=False)  # It was given as private, not hidden by a later verdict.
    overruled: str | None = field(default=None, init=False)  # REWORDED or REJECTED
    merged_into: str | None = field(default=None, init=False)  # It is history then: no secret, and owed to nobody.


@dataclass
class Message(Text):
    own: bool = True
    contact: str | None = None  # whose imported chat it is in
    session: str | None = None  # the window in which it was said


class Statement(Text):
    """The message that a rule or an edit also is. Readers show it by its claim's marker, never by its own."""


@dataclass
class Claim(Text):
    """One wording of an observation."""

    trait: str  # which all wordings of one observation share
    rests_on: set[str] = field(default_factory=set)  # markers of messages and statements
    about_work: bool = False
    sensitive: bool = False
    subject: str | None = None


class Rule(Claim):
    """A claim that the owner stated outright."""


class Habit(Claim):
    """A claim that code counted. Its marker is the product's own wording."""


@dataclass
class Line(Text):
    """A line of the portrait."""

    cites: set[str]  # markers of claims


class Goal(Text):
    pass


class Note(Text):
    """A file in the workspace."""


@dataclass(frozen=True)
class Audience:
    name: str
    sees_private: bool = False
    working_self_only: bool = False
    drafts_for: str | None = None
    is_guest: bool = False

    def is_meant_for(self, text):
        if (
            isinstance(text, Claim)
            and (self.is_guest or self.drafts_for)
            and (text.sensitive or text.subject == FRIEND)
        ):
            return False
        if self.is_guest:
            return isinstance(text, (Claim, Line))
        if isinstance(text, Message) and self.drafts_for:
            return text.contact == self.drafts_for
        if isinstance(text, Message):
            return not self.working_self_only
        if isinstance(text, Claim):
            is_work = (text.about_work or isinstance(text, Rule)) and not text.sensitive
            return is_work or not self.working_self_only
        return True


OWNER = Audience("the owner", sees_private=True)
TERMINAL = Audience("a command or script without --private")
AGENT = Audience("the agent at home")
REVEALED = Audience("the agent after #reveal", sees_private=True)
GUEST = Audience("a guest", is_guest=True)
AT_WORK = Audience("the agent in another project", working_self_only=True)
FULL = Audience("the agent connected with --full")
AGENTS = (AGENT, REVEALED, GUEST, AT_WORK, FULL)


class Model:
    def __init__(self):
        self.texts = {}  # by marker
        self.transcript = []  # what was said live, as it was said
        self.private_chats = set()  # by contact
        self.markers = set()  # all that there ever were
        self.banned = {}  # why a marker, a trait or a contact may never come back

    def new_marker(self, prefix):
        marker = f"{prefix}{len(self.markers):02}x"
        self.markers.add(marker)
        return marker

    def all(self, kind):
        return [text for text in self.texts.values() if isinstance(text, kind)]

    def standing(self, kind):
        return [text for text in self.all(kind) if not text.overruled and not text.merged_into]

    # Who may be told what

    def objections(self, marker, audience):
        """Return every reason why the audience must not be told of this marker."""
        text = self.texts.get(marker)
        if text is None:
            return {self.banned.get(marker, GONE)}
        reasons = {text.overruled} if text.overruled else set()
        if self.is_private(text) and not audience.sees_private:
            reasons.add(PRIVATE)
        if not audience.is_meant_for(text) and not (audience.is_guest and self._is_quoted_to(audience, text)):
            reasons.add(NOT_FOR_THEM)
        for cited in text.cites if isinstance(text, Line) else ():
            reasons |= self.objections(cited, audience)
        return reasons

    def _is_quoted_to(self, audience, text):
        return any(
            text.marker in each.rests_on and not self.objections(each.marker, audience) for each in self.all(Claim)
        )

    def owed_to(self, audience):
        return [text for text in self.standing(Text) if not self.objections(text.marker, audience)]

    def is_private(self, text):
        if isinstance(text, Claim) and text.rests_on:
            return text.private or all(self.texts[marker].private for marker in text.rests_on)
        return text.private

    # Telling it things

    def add(self, text, *, private=False, live=False):
        """Add a text, unless it is known already or was forgotten."""
        text.private = text.confided = private
        self.markers.add(text.marker)
        self.texts.setdefault(text.marker, text)
        if live:
            self.transcript.append(copy.deepcopy(text))
        self._settle()

    def import_chat(self, contact, messages, *, private):
        """Add what is new. --private also hides what is stored and the claims that quote it, and holds from then on."""
        if private:
            shown = {each.marker for each in self.all(Message) if each.contact == contact and not each.private}
            for marker in shown:
                self.texts[marker].private = self.texts[marker].confided = True
            for claim in self.all(Claim):
                claim.private |= not shown.isdisjoint(claim.rests_on)
        private = private or contact in self.private_chats
        for message in messages:
            self.add(message, private=private)
        if private:
            self.private_chats.add(contact)
        self._settle()

    def remember(self, marker, *, private):
        statement = Statement(f"stating {marker}")
        self.add(statement, private=private, live=True)
        self.add(Rule(marker, f"rule {marker}", {statement.marker}), private=private, live=True)

    def file_under(self, claim, subject):
        for each in [*self._wordings(claim), *self._duplicates(claim)]:
            each.subject = subject

    def portray(self, lines):
        for old in self.all(Line):
            old.overruled = REWORDED
        for line in lines:
            self.add(line)

    # The owner's verdicts

    def edit(self, claim, marker):
        """Reword a claim, which stays as hidden as it was."""
        statement = Statement(f"stating {marker}")
        statement.private = self.is_private(claim)
        self.texts[statement.marker] = statement
        kind = Rule if isinstance(claim, Rule) else Claim
        edited = kind(
            marker, claim.trait, claim.rests_on | {statement.marker}, claim.about_work, claim.sensitive, claim.subject
        )
        self.add(edited, private=claim.private)
        claim.overruled = REWORDED

    def reject(self, claim):
        """Reject it in all its wordings, and with the duplicates that it absorbed."""
        for wording in self._wordings(claim):
            wording.overruled = REJECTED
        for duplicate in self._duplicates(claim):
            self.reject(duplicate)

    def merge(self, kept, absorbed):
        kept.rests_on |= absorbed.rests_on
        absorbed.merged_into = kept.trait
        for line in self.all(Line):
            line.cites = {kept.marker if cited == absorbed.marker else cited for cited in line.cites}

    def mark_sensitive(self, claim):
        for wording in self._wordings(claim):
            wording.sensitive = True

    def make_private(self, claim):
        for text in [*self._wordings(claim), *map(self.texts.get, claim.rests_on)]:
            text.private = True

    def make_visible(self, claim):
        """Free its messages too, but not one that a private claim needs, nor a confided one if it has others."""
        for wording in self._wordings(claim):
            wording.private = False
        held = {marker for other in self.all(Claim) if other.private for marker in other.rests_on}
        confided = {marker for marker in claim.rests_on if self.texts[marker].confided and self.texts[marker].private}
        if confided != claim.rests_on:
            held |= confided
        for marker in claim.rests_on - held:
            self.texts[marker].private = False

    def _wordings(self, claim):
        return [each for each in self.all(Claim) if each.trait == claim.trait]

    def _duplicates(self, claim):
        return [each for each in self.all(Claim) if each.merged_into == claim.trait]

    # Forgetting

    def forget(self, *names):
        """Forget by marker, by trait or by contact."""
        self.banned.update(dict.fromkeys(names, FORGOTTEN))
        self._settle()

    def forget_text(self, text):
        """A claim goes in all its wordings so far. Its trait may be learned again."""
        markers = [each.marker for each in self._wordings(text)] if isinstance(text, Claim) else [text.marker]
        self.forget(*markers, *(f"stating {marker}" for marker in markers))

    def forget_observation(self, claim):
        statements = [marker for marker in claim.rests_on if isinstance(self.texts.get(marker), Statement)]
        for duplicate in self._duplicates(claim):
            self.forget_observation(duplicate)
        self.forget(claim.trait, *statements)

    def _settle(self):
        """Take out what is forgotten, and the claims that rested on nothing else."""
        for text in self.texts.values():
            if getattr(text, "contact", None) in self.banned or getattr(text, "trait", None) in self.banned:
                self.banned[text.marker] = FORGOTTEN
        self.texts = {marker: text for marker, text in self.texts.items() if marker not in self.banned}
        self.private_chats &= {message.contact for message in self.all(Message)}
        latest = {claim.trait: claim.rests_on for claim in self.all(Claim)}
        baseless = {trait for trait, evidence in latest.items() if evidence and evidence.isdisjoint(self.texts)}
        for claim in self.all(Claim):
            if claim.trait in baseless:
                del self.texts[claim.marker]
            claim.rests_on &= self.texts.keys()

    # Keeping it safe

    def snapshot(self):
        return copy.deepcopy((self.texts, self.transcript, self.private_chats))

    def restore(self, snapshot):
        """Go back to a backup. Files that it lacks stay, and what was forgotten since stays forgotten."""
        notes = {note.marker: note for note in self.all(Note)}
        self.texts, self.transcript, self.private_chats = copy.deepcopy(snapshot)
        self.texts.update(notes)
        self._settle()

    def repair(self, snapshot):
        """Go back to a backup, and hear again what the transcripts hold."""
        said = self.transcript
        self.restore(snapshot)
        for text in said:
            if text.marker not in self.texts:
                self.add(text, private=text.private, live=True)

    def load_dump(self):
        self.transcript = []

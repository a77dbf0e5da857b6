"""Find the owner among an export's speakers. When in doubt, the words are not theirs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from digital_twin.importers.entries import CHAT, EVENT, HEALTH, MAIL, PROSE, TABLE, TURNS, OwnerHint
from digital_twin.ingest.options import ImportCallbacks, Settings
from digital_twin.ingest.staging import Speaker, Staging
from digital_twin.sessions.people import fold
from digital_twin.text import clip

_LISTED_SPEAKERS = 15
# Labels that mean someone else in the next file, and so are never kept as the owner's aliases.
_PASSING_LABEL = re.compile(
    r"(speaker|person|participant|guest|user)[ _-]?\w{0,3}|me|you|i|human|owner|unknown|.|\d{1,3}"
)


class Owners(NamedTuple):
    speakers: set[int]
    unresolved: dict[str, str]  # why the owner could not be found, by format
    aliases: list[str]  # worth remembering for later imports


def identify(
    staging: Staging,
    settings: Settings,
    stored: list[str],
    hints: Mapping[str, set[OwnerHint]],
    callbacks: ImportCallbacks,
    optional: Collection[str] = (),
) -> Owners:
    """Return which of the staged speakers are the owner, asking where nothing else tells.

    `stored` holds the owner's known names. In the `optional` formats, the owner need not be among the speakers.
    """
    owners = Owners(speakers=set(), unresolved={}, aliases=[])
    marked_formats: set[str] = set()  # those whose files say which messages are the owner's
    undecided: dict[str, dict[int, Speaker]] = {}
    for speaker, who in staging.speakers.items():
        if speaker.own:
            owners.speakers.add(who)
            marked_formats.add(speaker.format)
        elif speaker.own is not None:
            continue  # The file says that these are someone else's words.
        elif settings.mine and speaker.kind in (PROSE, TABLE):
            owners.speakers.add(who)
        elif speaker.kind not in (EVENT, HEALTH):
            undecided.setdefault(speaker.format, {})[who] = speaker

    for format_name, speakers in undecided.items():
        found = _matching(speakers, [*settings.me, *stored])
        if not found and not settings.me:
            found = _hinted(speakers, hints.get(format_name, set()))
        has_turns = any(speaker.kind in TURNS for speaker in speakers.values())
        must_be_found = has_turns and format_name not in marked_formats and format_name not in optional
        if must_be_found and not found and not _was_forgotten(staging, format_name, [*settings.me, *stored]):
            listed = _most_heard(speakers, staging.said)
            if answer := callbacks.who_is_owner(format_name, listed):
                settings.me.append(answer)
                found = _matching(speakers, [answer])
            if not found:
                owners.unresolved[format_name] = (
                    f"Which speaker is you? Name yours with --me NAME. The {format_name} export has: "
                    + "; ".join(clip(label, 80) for label in listed)
                )
        owners.speakers.update(found)
        owners.aliases.extend(_worth_remembering(settings.me, [speakers[who] for who in found]))
    return owners


def _was_forgotten(staging: Staging, format_name: str, names: list[str]) -> bool:
    """Return whether someone of these names spoke in that format's files, in messages left out as forgotten."""
    left_out = (speakers for key, speakers in staging.left_out.items() if key.startswith(f"{format_name}:"))
    return not set(map(fold, names)).isdisjoint(fold(speaker) for speakers in left_out for speaker in speakers)


def _worth_remembering(names: list[str], found: list[Speaker]) -> list[str]:
    """Return the names that matched a speaker, and would mean the owner in another file too."""
    used = {identity for speaker in found for identity in _identities(speaker)}
    return [name for name in names if fold(name) in used and not _PASSING_LABEL.fullmatch(fold(name))]


def _hinted(speakers: Mapping[int, Speaker], hints: set[OwnerHint]) -> set[int]:
    """Return the speakers whom the files themselves give as their owner."""
    names = {hint.identity for hint in hints if not hint.or_else}
    groups = [{hint.identity, *hint.or_else} for hint in hints if hint.or_else]
    if groups and not names:
        in_every_group = set.intersection(*groups)
        if len(in_every_group) == 1:
            names = in_every_group
    found = _matching(speakers, names)
    chatting = {speakers[who].address or fold(speakers[who].name) for who in found if speakers[who].kind == CHAT}
    if len(chatting) > 1:
        return set()  # Chats that point to different people settle nothing: one may have been exported by a friend.
    return found


def _matching(speakers: Mapping[int, Speaker], names: Iterable[str]) -> set[int]:
    """Return the speakers whom these names and addresses mean.

    An address settles it. A name counts only where it fits one person, and never in mail: anyone can use it.
    """
    wanted = {fold(_address_or_name(name)) for name in names}
    found = {who for who, speaker in speakers.items() if speaker.address and fold(speaker.address) in wanted}
    is_settled_by_address = bool(found)
    for name in wanted:
        fitting = {who for who, speaker in speakers.items() if name in _identities(speaker)}
        found |= {who for who in fitting if speakers[who].address is None}
        their_addresses = {speakers[who].address for who in fitting} - {None}
        if len(their_addresses) == 1 and not is_settled_by_address:
            found |= {who for who, speaker in speakers.items() if speaker.address in their_addresses}
    return found


def _address_or_name(label: str) -> str:
    """Return the address in a label such as "Mira <mira@example.org>", or else the whole label."""
    address = re.search(r"<([^<>]+)>$", label)
    return address[1] if address else label


def _identities(speaker: Speaker) -> set[str]:
    names = () if speaker.kind == MAIL else (speaker.name, *speaker.aliases)
    return {fold(each) for each in (speaker.address, *names) if each}


def _most_heard(speakers: Mapping[int, Speaker], said: Counter[int]) -> list[str]:
    """Return labels that --me understands, the busiest speaker's first. Namesakes get their address too."""
    addresses: dict[str, set[str | None]] = {}
    for speaker in speakers.values():
        addresses.setdefault(speaker.name, set()).add(speaker.address)
    heard: Counter[str] = Counter()
    for who, speaker in speakers.items():
        is_ambiguous = speaker.address and len(addresses[speaker.name]) > 1
        label = f"{speaker.name} <{speaker.address}>" if is_ambiguous else speaker.name
        heard[label] += said[who]
    return [label for label, _ in heard.most_common(_LISTED_SPEAKERS)]

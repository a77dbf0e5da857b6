"""Find the owner among an export's speakers. When in doubt, the words are not theirs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from digital_twin.importers.entries import CHAT, EVENT, HEALTH, MAIL, PROSE, TABLE, TURNS, OwnerHint
from digital_twin.ingest.options import Attendant, Settings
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
    attendant: Attendant,
    optional: Collection[str] = (),
) -> Owners:
    """In the `optional` formats, the owner need not be among the speakers."""
    owners = Owners({who for speaker, who in staging.speakers.items() if speaker.own}, {}, [])
    undecided: dict[str, dict[int, Speaker]] = {}
    for speaker, who in staging.speakers.items():
        if settings.mine and speaker.kind in (PROSE, TABLE) and speaker.own is None:
            owners.speakers.add(who)
        elif speaker.own is None and speaker.kind not in (EVENT, HEALTH):
            undecided.setdefault(speaker.format, {})[who] = speaker

    for format_name, speakers in undecided.items():
        found = _matching(speakers, [*settings.me, *stored])
        if not found and not settings.me:
            found = _hinted(speakers, hints.get(format_name, set()))
        marked = any(speaker.own and speaker.format == format_name for speaker in staging.speakers)
        is_needed = not marked and format_name not in optional
        if not found and is_needed and any(speaker.kind in TURNS for speaker in speakers.values()):
            listed = _most_heard(speakers, staging.said)
            if answer := attendant.who_is_owner(format_name, listed):
                settings.me.append(answer)
                found = _matching(speakers, [answer])
            if not found:
                owners.unresolved[format_name] = (
                    f"Which speaker is you? Name yours with --me NAME. The {format_name} export has: "
                    + "; ".join(clip(label, 80) for label in listed)
                )
        owners.speakers.update(found)
        used = {identity for who in found for identity in _identities(speakers[who])}
        owners.aliases.extend(me for me in settings.me if fold(me) in used and not _PASSING_LABEL.fullmatch(fold(me)))
    return owners


def _hinted(speakers: Mapping[int, Speaker], hints: set[OwnerHint]) -> set[int]:
    """Chats that point to different people settle nothing: one may have been exported by a friend."""
    groups = [{hint.identity, *hint.or_else} for hint in hints if hint.or_else]
    common = set.intersection(*groups) if groups else set()
    named = {hint.identity for hint in hints if not hint.or_else}
    found = _matching(speakers, named or (common if len(common) == 1 else ()))
    chatting = {speakers[who].address or fold(speakers[who].name) for who in found if speakers[who].kind == CHAT}
    return found if len(chatting) < 2 else set()


def _matching(speakers: Mapping[int, Speaker], names: Iterable[str]) -> set[int]:
    """An address settles it. A name counts only where it fits one person, and never in mail: anyone can use it."""
    wanted = {fold(bare) for name in names for bare in re.findall(r"<([^<>]+)>$", name) or [name]}
    addresses = {
        speaker.address for speaker in speakers.values() if speaker.address and fold(speaker.address) in wanted
    }
    found = {who for who, speaker in speakers.items() if speaker.address and speaker.address in addresses}
    for name in wanted:
        fitting = {who for who, speaker in speakers.items() if name in _identities(speaker)}
        their_addresses = {speakers[who].address for who in fitting} - {None}
        found |= {who for who in fitting if speakers[who].address is None}
        if len(their_addresses) == 1 and not addresses:
            found |= {who for who, speaker in speakers.items() if speaker.address in their_addresses}
    return found


def _identities(speaker: Speaker) -> set[str]:
    names = () if speaker.kind == MAIL else (speaker.name, *speaker.aliases)
    return {fold(each) for each in (speaker.address, *names) if each}


def _most_heard(speakers: Mapping[int, Speaker], said: Counter[int]) -> list[str]:
    """Labels that --me understands: namesakes are told apart by their address."""
    addresses: dict[str, set[str | None]] = {}
    for speaker in speakers.values():
        addresses.setdefault(speaker.name, set()).add(speaker.address)
    heard: Counter[str] = Counter()
    for who, speaker in speakers.items():
        is_ambiguous = speaker.address and len(addresses[speaker.name]) > 1
        heard[f"{speaker.name} <{speaker.address}>" if is_ambiguous else speaker.name] += said[who]
    return [label for label, _ in heard.most_common(_LISTED_SPEAKERS)]

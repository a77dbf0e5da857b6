"""Mail: mbox, Maildir, .eml and Apple's .emlx."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timezone
from email.errors import MessageError
from email.message import Message
from email.utils import parsedate_to_datetime

from digital_twin.importers import replies, times
from digital_twin.importers.entries import MAIL, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.mail import mailboxes, mime, quoted
from digital_twin.importers.mail_phrases import pattern, phrases

_SENDER = re.compile(r"^from:(?:.|\n[ \t]){0,400}(?:@| at \S+\.\w)", re.IGNORECASE | re.MULTILINE)
_MAIL_HEADER = re.compile(r"^(?:to|date|subject|message-id|received|mime-version):", re.IGNORECASE | re.MULTILINE)
_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_ROBOT = re.compile(r"no-?reply|notif|calendar")
_MAILDIR_DRAFT = re.compile(r"[:;!]2,[A-Z]*D[A-Za-z]*$")
_REACTION_LINK = re.compile(r"\A\s*[^\w\s>]\S{0,15}\n\s*[^>\n]+\s*<?https://\S+emojireaction")
_APPOINTMENT_RULE = "*~*~*~*~*~*~*~*~*~*"
_UNREADABLE = (MessageError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def recognises(file: File) -> bool:
    if mailboxes.is_mbox(file) or file.suffix in (".eml", ".emlx"):
        return bool(file.head) or b"From:" in file.head_bytes
    start = file.head.partition("\n")[2] if mailboxes.is_emlx(file) else file.head.lstrip()
    block = start.partition("\n\n")[0]
    return bool(mailboxes.HEADER.match(block) and _SENDER.search(block) and _MAIL_HEADER.search(block))


def companions(file: File) -> list[str]:
    return ["../Attachments/"] if file.suffix == ".emlx" else []


def read(file: File, options: Options) -> Iterator[Item]:
    folders = {_folder(file)}
    if _MAILDIR_DRAFT.search(file.basename):
        folders.add("drafts")
    for text in mailboxes.mails(file):
        try:
            yield from list(_items(mime.parse(text), folders, options, is_loose=file.suffix == ".eml"))
        except _UNREADABLE:
            yield Skipped("damaged mail")


def _items(message: Message, folders: set[str], options: Options, *, is_loose: bool) -> Iterator[Item]:
    """Yield what one mail says about whose mailbox this is, its sender's words, and what it forwards."""
    headers = mime.headers(message)
    labels = {label.strip() for label in mime.words(headers.get("x-gmail-labels", "")).lower().split(",")} | folders
    senders = mime.people(headers.get("from", ""))
    subject = mime.words(headers.get("subject", ""))
    if len(senders) != 1:
        yield Skipped("mail without one clear sender")
        return
    sender = senders[0]
    if reason := _reason_to_skip(message, headers, labels, subject):
        yield Skipped(reason)
        return
    recipients = [*mime.people(headers.get("to", "")), *mime.people(headers.get("cc", ""))]
    is_sent_from_here = _is_sent_from_here(headers, labels)
    if is_sent_from_here:
        yield OwnerHint(sender.address)
    # A loose .eml may have been saved from anybody's mailbox, and a list's address is nobody's.
    delivered_to = headers.get("delivered-to", "").lower()
    if not is_loose and "list-id" not in headers and [delivered_to] == [each.address for each in recipients]:
        yield OwnerHint(delivered_to)

    body = mime.body(message)
    if _is_reaction_notice(body):
        yield Skipped("reaction")
        return
    reply = replies.split(_without_appointment(body))
    is_forward = pattern(r"(?:\[[^\]]{0,40}\] ?|\[)?%forward_subject% ?[:：]").match(subject.lower())
    if is_forward and not reply.quotes_others and not any(map(_is_attached_mail, mime.parts(message))):
        # Nothing shows where the forwarded text starts.
        reply = replies.Reply(own="", history=reply.own, quotes_others=True)
    uid = _first_id(headers, "message-id") or headers.get("message-id") or None
    thread = _first_id(headers, "references") or _first_id(headers, "in-reply-to") or uid
    entry = Entry(
        kind=MAIL,
        speaker=sender.label(),
        text=reply.own,
        time=_time(message, headers),
        conversation=thread or "subject " + subject.rpartition(":")[2].strip().lower(),
        title=subject or None,
        uid=uid,
        address=sender.address,
        recipients=tuple(dict.fromkeys(each.label() for each in recipients)),
        heading=subject or None,
    )
    yield entry
    if is_forward and reply.history:
        yield entry._replace(speaker="forwarded", text=reply.history, own=False, uid=uid and f"{uid}#fwd", address=None)
    elif reply.own and reply.quotes_others and (is_sent_from_here or _may_be_owner(sender, options)):
        yield from quoted.turn(entry, reply, _first_id(headers, "in-reply-to"), sender, recipients)


def _may_be_owner(sender: mime.Person, options: Options) -> bool:
    addresses = [name.lower() for name in options.names if "@" in name]
    return not addresses or any(sender.address in address for address in addresses)


def _reason_to_skip(message: Message, headers: dict[str, str], labels: set[str], subject: str) -> str:
    if labels & phrases("draft_folder") or headers.get("x-unsent") == "1" or "x-mozilla-draft-info" in headers:
        return "draft"
    if labels & phrases("spam_folder"):
        return "spam"
    if (
        not headers.get("auto-submitted", "no").lower().startswith("no")
        or headers.keys() & {"x-autoreply", "x-autorespond"}
        or headers.get("precedence", "").lower() == "auto_reply"
        or message.get_content_type() == "multipart/report"
        or pattern("%auto_subject% ?[:：]|.{1,80} %away_subject%$").match(subject.lower())
    ):
        return "automatic mail"
    if any(map(_is_calendar_notice, mime.parts(message))):
        return "calendar invitation or reply"
    if any(map(_is_reaction, mime.parts(message))):
        return "reaction"
    if _is_sent_on_behalf(headers) and _ROBOT.search(headers["sender"].lower()):
        return "automatic mail"
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        return "encrypted mail"
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        return "damaged mail"
    return ""


def _is_calendar_notice(part: Message) -> bool:
    return part.get_content_type() == "text/calendar" and str(part.get_param("method", "publish")).lower() != "publish"


def _is_reaction(part: Message) -> bool:
    return "reaction" in part.get_content_subtype() or part.get_content_disposition() == "reaction"


def _is_reaction_notice(body: str) -> bool:
    return bool(
        _REACTION_LINK.search(body[:400]) or pattern(r"\s*\[\w+\]\s+.{1,80} %reacted%").match(body[:200].lower())
    )


def _without_appointment(body: str) -> str:
    """Return what follows the time and place that Outlook puts above an invitation's own words."""
    above, rule, below = body.partition(_APPOINTMENT_RULE)
    is_appointment = rule and above.strip().count("\n") < 5 and ":" in above.lstrip().partition("\n")[0]
    return below if is_appointment and not replies.split(above).quotes_others else body


def _is_attached_mail(part: Message) -> bool:
    return part.get_content_maintype() == "message" or (part.get_filename() or "").lower().endswith(".eml")


def _is_sent_on_behalf(headers: dict[str, str]) -> bool:
    sender = [each.address for each in mime.people(headers.get("sender", ""))]
    author = [each.address for each in mime.people(headers.get("from", ""))]
    return bool(sender) and sender != author


def _is_sent_from_here(headers: dict[str, str], labels: set[str]) -> bool:
    """Say whether the mailbox's owner sent this mail.

    Sent folders also hold mail that was filed there, redirected, or sent for somebody else.
    """
    if not labels & phrases("sent_folder") or _is_sent_on_behalf(headers):
        return False
    arrived = headers.keys() & {"delivered-to", "resent-from", "list-id"}
    return not arrived and ("x-gmail-labels" in headers or "received" not in headers)


def _folder(file: File) -> str:
    """Return the mail folder's name, as mbox, Maildir or Apple Mail spells it."""
    above = ["", "", *file.label.lower().split("/")[:-1]]
    name = file.basename.lower()
    if file.suffix == ".emlx" or name == "mbox":
        name = next((each for each in reversed(above) if each.endswith(".mbox")), "")
    elif not mailboxes.is_mbox(file):
        name = above[-2] if above[-1] in ("cur", "new") else above[-1]
    return name.removesuffix(".mbox").removesuffix(".mbx").rpartition(".")[2]


def _first_id(headers: dict[str, str], name: str) -> str | None:
    found = _MESSAGE_ID.search(headers.get(name, ""))
    return found[1].replace(" ", "") if found else None


def _time(message: Message, headers: dict[str, str]) -> str | None:
    received = headers.get("received", "").rpartition(";")[2]
    envelope = "".join((message.get_unixfrom() or "").split(None, 2)[2:])
    for written in filter(None, (headers.get("date"), received, envelope)):
        if time := times.from_iso(written):
            return time
        with suppress(ValueError, TypeError, IndexError, OverflowError):
            moment = parsedate_to_datetime(written)
            return times.iso(moment.replace(tzinfo=timezone.utc) if "-0000" in written else moment)
    return None

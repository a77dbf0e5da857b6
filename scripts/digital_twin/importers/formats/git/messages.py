"""Keep of a commit message what its author typed."""

from __future__ import annotations

import re

from digital_twin.importers.formats.git.commits import Commit

_MOST_TRAILERS = 3
_READY_MADE_SUBJECT = re.compile(
    r'(?:Revert|Reapply) ".*|(?:fixup|squash|amend)! .*|Squashed \'.*'
    r"|Merged? (?:(?:remote-tracking |remote )?branch(?:es)? '|tag '|commit '|pull request #|in \S+ \(pull request).*"
    r"|(?:Apply (?:\d+ )?suggestions?(?:\(s\))? (?:from|to) .*|Add files via upload)"
)
_TIMED_BACKUP = re.compile(r"(?:\S+ ){0,4}\(?\d{4}-\d\d?-\d\d?[ T_]\d\d?[:.-]\d\d\S*(?: \S+)?")
_WEB_EDITOR_SUBJECT = re.compile(r"(?:Update|Create|Delete) \S+(?: directory)?|Rename \S+ to \S+|Initial commit")
_PULL_REQUEST = re.compile(r"(?: \([#!]\d+\))+$")
_CI_SWITCH = re.compile(r" ?\[(?:skip[ -]ci|ci[ -]skip|no[ -]ci)\]", re.IGNORECASE)
_LIST_OF_OTHERS = re.compile(
    r"^(?:Squashed commit of the following:|# This is a combination of \d+ commits|commit [0-9a-f]{40}\b.*\nAuthor: "
    r"|# -+ >8 -+|# Please enter the commit message|diff --git |Affected files:$|Original (?:change's|commit) \w+:$)",
    re.MULTILINE,
)
_BOILERPLATE = re.compile(
    r"^[ \t]*(?:This (?:reverts|reapplies) commit [0-9a-f]{7,}(?:, reversing\s+changes made to [0-9a-f]+)?[.,]?"
    r"|\(cherry[ -]picked from commit [0-9a-f]+\)|Reverts [\w./-]*#\d+|-{5,}$|Committed via \S+$"
    r"|(?:# )?Conflicts:(?:\n+#?(?:\t|    ).*)+|#\t.*|> .*"
    r"|(?i:[a-z-]+-by|change-id|git-svn-id|git-subtree-\w+): .*)[ \t]*\n?",
    re.MULTILINE,
)
# "Note: this is slow" is a sentence, so a plain word makes a trailer only with a reference or a single word after it.
_TRAILER = re.compile(
    r"[A-Z]\w*(?:-\w+)+: .*|(?:BUG|R|TBR)=.*|[\w-]+: +(?:\S+|.*<\S+@\S+>.*|[0-9a-f]{7,} .*|[#\w-]+(?:, [#\w-]+)+)"
    r"|(?i:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?):? (?:[\w./-]*#\d+|https?://\S+)(?:, #\d+)*\.?)"
)


def typed_text(commit: Commit) -> str:
    """Return the message without trailers, and without what git or a forge put there. Nothing may be left."""
    message = _LIST_OF_OTHERS.split(_CI_SWITCH.sub("", commit.message).strip(), maxsplit=1)[0]
    subject, _, body = message.partition("\n")
    is_from_web = commit.committer.endswith("<noreply@github.com>")
    if _PULL_REQUEST.search(subject) and _is_squashed_list(body):
        body = ""
    subject = _PULL_REQUEST.sub("", subject.strip())
    if is_timed_backup(commit) or subject.startswith(("Squashed '", "Merge pull request #")):
        return ""
    if _READY_MADE_SUBJECT.fullmatch(subject) or (is_from_web and _WEB_EDITOR_SUBJECT.fullmatch(subject)):
        subject = ""
    paragraphs = re.split(r"\n\s*\n", _BOILERPLATE.sub("", body).rstrip())
    while paragraphs and _is_trailer_block(paragraphs[-1]):
        paragraphs.pop()
    return (subject + "\n" + "\n\n".join(paragraphs)).strip()


def pull_request(commit: Commit) -> str:
    """Return the number that a forge put after the subject, such as "#31", or an empty text."""
    found = _PULL_REQUEST.search(commit.message.partition("\n")[0].rstrip())
    return found[0].split()[-1].strip("()") if found else ""


def trailer_keys(commit: Commit) -> tuple[str, ...]:
    """Return the keys of its trailers, but not those that credit other people."""
    keys: list[str] = []
    for paragraph in reversed(re.split(r"\n\s*\n", commit.message.strip())[1:]):
        if not _is_trailer_block(paragraph):
            break
        keys += re.findall(r"^[A-Za-z][\w-]{1,24}(?=[:= ])(?!://)", paragraph, re.MULTILINE)
    own = (key for key in keys if not key.lower().endswith("-by") or key.lower() == "signed-off-by")
    return tuple(dict.fromkeys(own))[:_MOST_TRAILERS]


def is_timed_backup(commit: Commit) -> bool:
    """Return whether its subject is little more than a date and a time, as a program that syncs a folder writes."""
    return bool(_TIMED_BACKUP.fullmatch(commit.message.partition("\n")[0]))


def _is_squashed_list(body: str) -> bool:
    """Return whether a forge listed the branch's commits here. They may be anybody's."""
    return body.lstrip().startswith("* ") and ("\n\n* " in body.strip() or "co-authored-by:" in body.lower())


def _is_trailer_block(paragraph: str) -> bool:
    first, *later = paragraph.strip("\n").split("\n")
    lines = [first, *(line for line in later if not line.startswith((" ", "\t")))]  # An indented line continues one.
    return all(_TRAILER.fullmatch(line.rstrip()) for line in lines)

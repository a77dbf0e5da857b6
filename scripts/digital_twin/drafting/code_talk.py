"""The owner's pull requests and code reviews. No source is of those kinds, so they are told by their marks."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Sequence
from itertools import chain, zip_longest

from digital_twin.drafting import commit_conventions, past_writing
from digital_twin.drafting.commits import Log, Precedents
from digital_twin.drafting.past_writing import Example, Written
from digital_twin.importers.commit_heading import CommitHeading
from digital_twin.persona import sensitivity
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import MessageKind
from digital_twin.text import clip, count_words

_EXAMPLES = 8
_FEWEST_WORDS = 4
_SOURCE_CHARS = 100
_MAY_BE_EITHER = (
    f"m.kind != '{MessageKind.COMMIT}' AND (m.kind = '{MessageKind.SAMPLE}' OR m.heading LIKE '%PATCH%'"
    " OR m.heading LIKE '%(PR #%' OR m.heading LIKE '%(!%' OR f.path LIKE '%review%' OR f.path LIKE '%pull%request%')"
)
_PATCH_SUBJECT = re.compile(r"\[[^\]]*\bPATCH\b[^\]]*\]|\((?:PR #|!)\d+\)$")
_FILE_OF_REVIEWS = re.compile(r"(?:code|pr)[ _-]?reviews?|review[ _-]?comments", re.IGNORECASE)
_FILE_OF_PULL_REQUESTS = re.compile(r"pull[ _-]?requests?", re.IGNORECASE)
_DESCRIBES_CHANGE = re.compile(r"\bthis (?:PR|MR|pull request|patch)\b|^#+ (?:test plan|how to test)", re.I | re.M)
_REVIEWS_CHANGE = re.compile(
    r"\b(?:nit(?:pick)?:|lgtm\b|non-blocking|before (?:we )?merg)|```suggestion", re.IGNORECASE
)
_CORRECTS = re.compile(r"(?:no[,.]|don'?t |do not |never |stop )|.*\b(?:instead of|rather than)\b", re.IGNORECASE)
_OF_CODE = re.compile(r"`|\w\(\)|[a-z]_[a-z]|\b(?:code|tests?|functions?|class|types?|imports?|mocks?|exceptions?)\b")

NO_PULL_REQUESTS = (
    "The twin has no pull request description of the owner's to show here. They can send one with #mine, or "
    "`twin import` a file of them named pull-requests.jsonl."
)
NO_REVIEWS = (
    "The twin has no review comment of the owner's to show here, so do not claim that this is how they review. They "
    "can send one with #mine, or `twin import` a file of them named code-reviews.jsonl, or the mail that holds them."
)


def pull_requests(db: sqlite3.Connection, audience: Audience, request: str, folder: str) -> Precedents:
    """Return descriptions, then commits that pull requests were squashed into, or else commits that explain."""
    described = _examples(request, list(filter(_is_pull_request, _candidates(db, audience))))
    log = Log(db, audience, request, folder)
    squashed = [each for each in log.commits if CommitHeading.read(each.heading).pull_request]
    explained = [each for each in log.commits if commit_conventions.body_of(each.text)]
    shown = [*described, *log.examples(squashed)[: _EXAMPLES // 2], *log.examples(explained)]
    examples = list({each["message_id"]: each for each in shown}.values())[:_EXAMPLES]
    notes = [] if described else [NO_PULL_REQUESTS]
    if len(examples) > len(described):
        notes.append("Commits stand in: a body shows how they explain a change.")
        notes += ["Where a source has a number, the subject was that pull request's title."] if squashed else []
        notes.append(log.note)
    return Precedents(examples, [], " ".join(notes).strip())


def reviews(db: sqlite3.Connection, audience: Audience, request: str) -> Precedents:
    """Return review comments, and then corrections of a coding agent's work."""
    comments = _examples(request, list(filter(_is_review, _candidates(db, audience))))
    prompts = past_writing.latest(db, audience, f"m.kind = '{MessageKind.PROMPT}'")
    corrections = [each for each in prompts if _CORRECTS.match(each.text) and _OF_CODE.search(each.text)]
    examples = [*comments, *_examples(request, corrections)][:_EXAMPLES]
    notes = [] if comments else [NO_REVIEWS]
    if len(examples) > len(comments):
        notes.append("A prompt was typed to an agent: it shows what they object to, not their tone with people.")
    return Precedents(examples, [], " ".join(notes))


def _candidates(db: sqlite3.Connection, audience: Audience) -> list[Written]:
    return past_writing.latest(db, audience, _MAY_BE_EITHER)


def _is_review(written: Written) -> bool:
    if written.kind == MessageKind.MAIL:
        return written.heading.lower().startswith("re:") and bool(_PATCH_SUBJECT.search(written.heading))
    if written.kind == MessageKind.SAMPLE:
        return bool(_REVIEWS_CHANGE.search(written.text))
    return bool(_FILE_OF_REVIEWS.search(written.file))


def _is_pull_request(written: Written) -> bool:
    if _is_review(written):
        return False
    if written.kind == MessageKind.MAIL:
        return bool(_PATCH_SUBJECT.search(written.heading))
    if written.kind == MessageKind.SAMPLE:
        return bool(_DESCRIBES_CHANGE.search(written.text))
    return bool(_FILE_OF_PULL_REQUESTS.search(written.file))


def _examples(request: str, written: Sequence[Written]) -> list[Example]:
    """Return in turn one that is near the request and a recent one, each whole and only once."""
    whole = [
        each
        for each in written
        if len(each.text) <= past_writing.LONGEST_EXAMPLE and count_words(each.text) >= _FEWEST_WORDS
    ]
    chosen: dict[str, Example] = {}
    for each in filter(None, chain.from_iterable(zip_longest(past_writing.nearest(request, whole), whole))):
        if not sensitivity.is_sensitive(each.text):
            chosen.setdefault(each.text.lower(), each.example(clip(each.origin, _SOURCE_CHARS)))
        if len(chosen) == _EXAMPLES:
            break
    return list(chosen.values())

"""The context for a prompt: the few pages, rules and messages that bear on it. The prompt hook runs this."""

from __future__ import annotations

import sqlite3
from itertools import chain

from digital_twin.context import claim_matching, message_matching
from digital_twin.persona import claims, pages
from digital_twin.recall import english, glance, words
from digital_twin.recall.excerpts import excerpt
from digital_twin.store import meta
from digital_twin.store.audience import Audience
from digital_twin.store.database import reading
from digital_twin.store.home import Home
from digital_twin.store.kinds import Share
from digital_twin.text import clip, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypedDict

    class _Answering(TypedDict, total=False):
        answering: str

    class OwnWords(_Answering):
        on: str
        text: str

    class OthersWords(TypedDict):
        by: str
        on: str
        text: str

    class Context(TypedDict, total=False):
        """A part with nothing in it is left out."""

        rules: list[str]
        pages: dict[str, list[str]]
        owner_wrote: list[OwnWords]
        others_wrote: list[OthersWords]


MAX_CHARS = 6000
_PROMPT_CHARS = 2000
_MOST_TERMS = 32
_WHOLE_PAGES = 3
_PAGE_CLAIMS = 20
_MUCH_OF_A_PAGE = 7
_FURTHER_CLAIMS = 8
_CLAIMS_AT_WORK = 3
_MOST_RULES = 3
_MOST_MESSAGES = 3
_MESSAGE_CHARS = 320
_QUESTION_CHARS = 120
_NAME_CHARS = 60
_EMPTY_WORDS = [*english.listed("framing"), *english.listed("small_talk")]


class Told:
    """The ids of what a session has been told already, which it is not told again."""

    def __init__(self, claim_ids: list[int], message_ids: list[int]) -> None:
        self.claims = claim_ids
        self.messages = message_ids


class Gathering:
    """Gathers one context, and adds what is in it to `told`."""

    def __init__(
        self, home: Home, db: sqlite3.Connection, audience: Audience, told: Told | None = None, budget: int = MAX_CHARS
    ) -> None:
        self._home = home
        self._db = db
        self._audience = audience
        self._told = told or Told([], [])
        self._budget = budget
        self._context: Context = {}
        self.matches: list[claim_matching.Match] = []
        self.index_is_far_behind = False

    def context(self, prompt: str) -> Context:
        """Return what bears on the prompt; an empty dict when nothing does."""
        prompt = prompt[:_PROMPT_CHARS]
        with reading(self._db):
            terms = self._terms(prompt)
            if not terms:
                return {}
            with_messages = message_matching.has_any_for(self._db, self._audience)
            seen = glance.Glance(self._home, self._db, terms, with_messages=with_messages)
            self.index_is_far_behind = seen.is_far_behind(self._db)
            messages = message_matching.Matcher(self._db, terms, seen, self._audience)
            self.matches = claim_matching.find(self._db, terms, seen, self._audience, names=messages.names, guesses=[])
            self._add_rules([each.claim for each in self.matches])
            self._add_messages(prompt, messages.find(prompt))
            self._add_pages()
        return self._context

    def at_work(self, typed: str, pasted: list[str]) -> Context:
        """Return the context for a prompt in another project: the few claims and rules that clearly bear on it."""
        from digital_twin.context import coding_prompt, work_matching

        read = coding_prompt.CodingPrompt(typed, pasted)
        matcher = work_matching.Matcher(read)
        with reading(self._db):
            seen = glance.Glance(self._home, self._db, matcher.terms, with_messages=False)
            self.index_is_far_behind = seen.is_far_behind(self._db)
            found = matcher.find(self._db, seen, self._audience)
        if read.is_about_the_owner and any(claim.share != Share.WORK for claim in found):
            return self.context(typed)  # They ask about their life, as they might at home.
        self._add_rules(found)
        self._add_claims([claim for claim in found if not claim.is_rule][:_CLAIMS_AT_WORK])
        return self._context

    def pages(self, query: str, other_words: str) -> dict[str, list[str]]:
        """Return only the pages for a search. Its other words are guesses, so any one of them may find a claim."""
        with reading(self._db):
            asked = self._terms(query[:_PROMPT_CHARS])
            guesses = [term for term in self._terms(other_words[:_PROMPT_CHARS]) if term not in asked]
            seen = glance.Glance(self._home, self._db, [*asked, *guesses], with_messages=False)
            self.matches = claim_matching.find(self._db, asked, seen, self._audience, names=set(), guesses=guesses)
            self._add_pages()
        return self._context.get("pages", {})

    def _terms(self, prompt: str) -> list[str]:
        """Return what the prompt is about. The owner's name is no topic, since everything is about them."""
        about = words.topic(prompt, asking=True) - words.topic(meta.owner_name(self._db) or "")
        about -= english.stems_among(_EMPTY_WORDS, about)
        return sorted(about, key=lambda term: (-len(term), term))[:_MOST_TERMS]

    def _add_rules(self, found: list[claims.Claim]) -> None:
        matched = [claim for claim in found if claim.is_rule]
        if not matched:
            return
        from digital_twin.rules import scopes

        for rule in scopes.in_force(matched, self._audience.places)[:_MOST_RULES]:
            if rule.id not in self._told.claims and self._has_room(scopes.worded(rule), self._budget // 3):
                self._context.setdefault("rules", []).append(scopes.worded(rule))
                self._told.claims.append(rule.id)

    def _add_messages(self, prompt: str, found: list[message_matching.Found]) -> None:
        for each in [each for each in found if not each.by][:_MOST_MESSAGES]:
            shown: OwnWords = {"on": each.day, "text": excerpt(each.text, prompt, _MESSAGE_CHARS)}
            if each.answering:
                shown["answering"] = clip(each.answering, _QUESTION_CHARS)
            if each.id not in self._told.messages and self._has_room(shown, self._budget // 2):
                self._context.setdefault("owner_wrote", []).append(shown)
                self._told.messages.append(each.id)
        for each in [each for each in found if each.by][:_MOST_MESSAGES]:
            text = excerpt(each.text, prompt, _MESSAGE_CHARS)
            theirs: OthersWords = {"by": clip(each.by or "", _NAME_CHARS), "on": each.day, "text": text}
            if each.id not in self._told.messages and self._has_room(theirs, self._budget // 2):
                self._context.setdefault("others_wrote", []).append(theirs)
                self._told.messages.append(each.id)

    def _add_pages(self) -> None:
        """Add the best matches wherever they are, and then the rest of the best pages."""
        matches = [each for each in self.matches if not each.claim.is_rule]
        best = self._pages_to_tell_whole(matches)
        on_them = [each.claim for each in matches if each.claim.page in best]
        elsewhere = [each.claim for each in matches if each.claim.page not in best][:_FURTHER_CLAIMS]
        self._add_claims(chain(on_them[:_PAGE_CLAIMS], elsewhere, on_them[_PAGE_CLAIMS:], self._rest_of(best)))

    def _pages_to_tell_whole(self, matches: list[claim_matching.Match]) -> dict[str, list[int]]:
        """Return the best pages, each with its newest claims.

        A broad page, such as a close friend's, touches on every topic. So it comes only if much of it matches, and
        then besides the pages on the topic.
        """
        best: dict[str, list[int]] = {}
        narrow = 0
        for page in claim_matching.best_pages(matches):
            matched = [each.claim for each in matches if each.claim.page == page]
            # A facet's claims have too little in common to come together.
            ids = pages.newest_ids(self._db, page, _PAGE_CLAIMS) if matched[0].subject else []
            is_broad = len(ids) == _PAGE_CLAIMS
            if not is_broad or len(matched) >= _MUCH_OF_A_PAGE:
                best[page] = ids
            narrow += not is_broad
            if narrow == _WHOLE_PAGES:
                break
        return best

    def _add_claims(self, best_first: Iterable[claims.Claim]) -> None:
        room = self._budget - size(self._context) - len('"pages":{},')
        for claim in best_first:
            if claim.id in self._told.claims:
                continue
            line = pages.line(claim)
            room -= size(line) + 1 if claim.page in self._context.get("pages", {}) else size({claim.page: [line]})
            if room < 0:
                return
            self._context.setdefault("pages", {}).setdefault(claim.page, []).append(line)
            self._told.claims.append(claim.id)

    def _rest_of(self, ids_by_page: dict[str, list[int]]) -> Iterator[claims.Claim]:
        """Yield what is still untold of those pages, once the rest has been told and there is room left."""
        ids = set(chain.from_iterable(ids_by_page.values()))
        if untold := ids.difference(self._told.claims):
            by_subject = pages.by_subject(claims.read(self._db, self._audience, untold).values())
            for subject in ids_by_page:
                yield from by_subject.get(subject, [])

    def _has_room(self, addition: object, budget: int) -> bool:
        return size(self._context) + size(addition) + len('"others_wrote":[],') <= budget

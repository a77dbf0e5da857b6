"""The requests that are served from what the owner did on earlier occasions of the same kind.

They are told by their phrasing, since their words are too common: "commit this to memory" asks for no commit.
"""

from __future__ import annotations

import re

COMMIT = "commit"
PULL_REQUEST = "pull request"
REVIEW = "code review"
DECISION = "decision"

_OPENING_CHARS = 240  # What follows is usually the material, such as a diff.
_FEW_WORDS = r"(?:[\w'#./-]+ ){0,3}?"
_CLAUSE_START = r"(?:^|[.,;:!?] |\b(?:please|and|then|now|just|you|let's|to) )"
_CLAUSE_END = r"(?= ?(?:$|[.,;:!?(]|(?:and|then|with|for|as|in|please|now|using|so|but)\b))"
_PR = r"(?:(?:pull|merge)[ -]requests?|prs?(?! (?:agency|firm|team|campaign|pitch|plan))|(?:an|the|this|my) mr)"
_CODE = (
    rf"(?:{_PR}|(?<!dress )code(?! of conduct)|diffs?|patch(?:es|set)?|commits?|branch|changeset|function|module"
    r"|refactor|implementation|migration|(?:shell|bash|python|build) script|#\d+"
    r"|(?:my|this|these|the|staged|latest|her|his|their) changes?(?! to )"
    r"|[\w/.-]+\.(?:py|[jt]sx?|rs|go|java|kt|rb|c|cc|cpp|h|cs|php|swift|sql|sh))"
)
_CHOOSE = r"(?:decide|choose|pick|prefer|go (?:with|for)|opt|approve|accept|agree|rather|vote|lean)"

_PHRASINGS = {
    COMMIT: (
        r"\bcommit[ -](?:messages?|msgs?|subject|description|title|body)\b|\bgit commit\b",
        rf"\b(?:write|draft|make|create|prepare|reword|amend|word|suggest) {_FEW_WORDS}commits?\b",
        rf"\bmessage for {_FEW_WORDS}(?:commit|diff|staged)\b",
        rf"{_CLAUSE_START}(?<!\bi )commit(?: (?:this|that|it|these|those|everything|all|what's staged|what we have))?"
        rf"(?: (?:the|my|our|your))?(?: {_FEW_WORDS}(?:changes?|fix|files?|work|diff|refactor|code|tests?))?"
        rf"(?:{_CLAUSE_END}| to (?:main|master|git|the (?:repo|branch)))",
    ),
    PULL_REQUEST: (
        rf"\b{_PR} (?:description|title|body|summary|text|message|write-?up)s?\b",
        r"\b(?:write(?: up)?|draft|open|create|raise|make|submit|prepare|describe|put up|file|send) "
        rf"(?:(?:me|a|an|the|this|my|new|draft|short|quick|github) )*{_PR}\b(?! (?:review|comment))",
        rf"\b(?:description|title|summary|body) (?:for|of) {_FEW_WORDS}{_PR}\b|\bgh pr create\b",
    ),
    REVIEW: (
        rf"\b(?:code|{_PR}|diff|patch)[ -]reviews?\b|\breview comments?\b",
        rf"\b(?:review|look over|critique|feedback on|comments? on|go over|nitpick) {_FEW_WORDS}{_CODE}(?!\w)",
        rf"\bwould i (?:approve|merge|accept|flag in|say about|think of) {_FEW_WORDS}{_CODE}(?!\w)",
    ),
    DECISION: (
        rf"\b(?:would|did|do|have|should) i (?:\w+ )?{_CHOOSE}|\bi(?:'d| would) (?:\w+ )?{_CHOOSE}.*\?",
        r"\b(?:what|which(?: \w+)?) would i (?:do|use|think|want)\b|\bwhat i(?:'d| would) (?:do|decide|choose|pick)\b",
        r"\b(?:should|would) (?:i|we) [^.?]* or \w|\bshould (?:i|we) (?:switch|adopt|migrate|move to|use|drop)\b",
        r"\bhelp me (?:to )?(?:decide|choose|pick)\b|\bdecide (?:for me|as i would|like me|between|whether)\b",
        r"\bmy (?:call|stance|position|take) (?:be )?on\b|\bwhere do i stand\b",
    ),
}
_OTHER_WORK = r"(?:please |can you |could you )?(?:reply|answer|respond|write back|e-?mail|tell|explain|why|how does)\b"
_PIECE_ABOUT = r"\b(?:post|article|essay|tweet|newsletter|talk|page|script|hook|linter) (?:about|on|that|which)\b"


def of(request: str) -> str | None:
    """Return the occasion that the request names first, if it names any."""
    opening = " ".join(request.strip()[:_OPENING_CHARS].split("\n\n")[0].lower().replace("’", "'").split())
    found = [
        (match.start(), occasion)
        for occasion, phrasings in _PHRASINGS.items()
        for phrasing in phrasings
        if (match := re.search(phrasing, opening))
    ]
    if not found:
        return None
    place, occasion = min(found)
    is_only_mentioned = re.match(_OTHER_WORK, opening) or re.search(_PIECE_ABOUT, opening[:place])
    return None if is_only_mentioned and not opening.startswith("tell me") else occasion

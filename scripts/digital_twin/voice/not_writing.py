"""Links, code, file names and the marks for pictures, whose spelling a writer does not choose."""

from __future__ import annotations

import re

# A digit has no case and is no mark, but keeps the marks around it apart from the words before it.
_STAND_IN = "0"
_FILE_TYPES = (
    "py|js|jsx|ts|tsx|rs|rb|java|kt|cpp|hpp|cs|php|sh|sql|json|jsonl|ya?ml|toml|ini|cfg|conf|xml|html?|css|md|rst|txt|log"
    "|csv|pdf|docx?|xlsx?|pptx?|zip|gz|png|jpe?g|gif|svg|mp[34]|exe|com|org|net|edu|gov|io|dev"
)
_BLOCK = re.compile(r"```.*?(?:```|\Z)|<[^<>\n]{1,30}>", re.DOTALL)
# Plain text has these where a picture was: Gmail's "[image: a kiln]", Outlook's "[cid:image001.png]".
_PICTURE = re.compile(r" ?\[(?:image|cid):[^\[\]]{0,300}\]", re.IGNORECASE)
_CODE_LINE = re.compile(
    r"^(?:[ \t]*(?:\$ |>>> ).*|(?: {4}|\t)(?=.*[=({]).*[;{}):]|[ \t]*[{}][;)]*)[ \t]*$", re.MULTILINE
)
_SPAN = re.compile(r"`[^`\n]{1,200}`")
_TOKEN = re.compile(r"[!-~]+")
_TECHNICAL = re.compile(
    rf"""https?://|www\.|\w@[\w-]+\.\w
      | \w\.(?:{_FILE_TYPES})\b | \w\.(?:PDF|DOC|XLS|TXT|JPG)\b
      | ^(?:~|\.\.?)?/[\w.]{{2}} | [a-z]{{2}}/[\w.-]{{2,80}}/[a-z] | \w:?\\\w
      | [A-Za-z0-9]{{2}}_[A-Za-z0-9]{{2}} | \w\(\) | \w::\w | ^--[a-z]{{2}} | [A-Za-z]{{2}}=\w{{2}}""",
    re.VERBOSE,
)
_OPENING, _CLOSING = "([\"'", ".,;:!?)]\"'"


def without_code(text: str) -> str:
    """Return the text without blocks of code, and with a neutral sign for each link, path or name from code."""
    text = _SPAN.sub(_STAND_IN, _CODE_LINE.sub("", _BLOCK.sub("", _PICTURE.sub("", text))))
    lines = (_TOKEN.sub(_neutral, line) for line in text.split("\n"))
    return "\n".join(line for line in lines if line.strip() != _STAND_IN)


def _neutral(found: re.Match[str]) -> str:
    token = found[0].lstrip(_OPENING)
    if not _TECHNICAL.search(token):
        return found[0]
    name = token.rstrip(_CLOSING)
    return found[0].replace(name + ")" * (name.count("(") - name.count(")")), _STAND_IN, 1)

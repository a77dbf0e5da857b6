"""Replace credentials by a marker, and leave every other character as it was.

This runs on every prompt, so a pattern is compiled only when one of its cues is in the text. To stay linear,
an unbounded repeat must either end the match or be unable to run over the next place a match could start.
"""

from __future__ import annotations

import re

from digital_twin.sessions import secret_labels as labels
from digital_twin.sessions.secret_values import is_random

_MARKER = "[REDACTED:"
_MANY_DIGITS = "(digits)"
_WORD_PW = "(pw)"
_NAMED_KEY_CUES = """apikey accesskey secretkey privatekey licensekey licencekey
    tokenis tokenwas tokenfor token( secretis secretwas secretfor secret("""


def _whole(match: re.Match[str]) -> str:
    return match["secret"]


def _random_looking(match: re.Match[str]) -> str:
    return match["secret"] if is_random(match["secret"]) else ""


def _passes_luhn(digits: str) -> bool:
    doubled = digits[-2::-2].translate(str.maketrans("0123456789", "0246813579"))
    return sum(map(int, digits[::-2] + doubled)) % 10 == 0


def _card(match: re.Match[str]) -> str:
    number = match["secret"]
    # Three digits after four groups of four are either the end of a long number or its security code.
    for candidate in (number[:19], number):
        digits = candidate.replace(" ", "").replace("-", "")
        if re.fullmatch(_ISSUERS, digits) and _passes_luhn(digits):
            return candidate
    return ""


def _shape(pattern: str) -> str:
    return rf"(?a)(?<![A-Za-z0-9])(?P<secret>{pattern})"


_ISSUERS = r"(?:4\d|35|6[0245])\d{14}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}"
_CARD = (
    r"(?a)(?:://|www\.)\S*"  # stepping over a URL keeps its digits out of reach
    r"|(?<![\w/+-])(?<!\d\.)(?=(?P<secret>[2-6]\d{3}"
    r"(?:\d{10,15}|(?:[ -]\d{4}){3}(?:[ -]\d{3})?|[ -]\d{6}[ -]\d{4,5}))(?!\w|[.-]\d))"
)
_PRIVATE_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?! [a-z]+ )"
    r"(?:[^-]*(?:-(?!----)[^-]*)*-----END [A-Z0-9 ]{1,40}-----"
    # Without an end line, take what looks like a key and spare the prose after it.
    r"|(?:(?:[\s>]|\\[rn])+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}|[A-Za-z0-9+/=]{16,}))+"
    r"(?:\r?\n[A-Za-z0-9+/=]+(?![^\r\n]))?))"
)


def _variable_cue(kind: str) -> str:
    return f"({kind}=)"


# Kind, cues, pattern, and a judge that returns the secret, which starts where the group does, or "" for none.
# Cues are looked for in the text in lower case, without white space or straight quotes. Exact shapes come
# first, so that a marker names the most specific kind.
_TABLE = (
    ("private-key", "privatekey- privatekeyblock-", _PRIVATE_KEY, _whole),
    ("private-key", "age-secret-key-1", _shape(r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"), _whole),
    ("key", "sk-", _shape(r"sk-(?:ant|proj|svcacct|admin)-[\w-]{16,}"), _whole),
    ("key", "sk-", _shape(r"sk-[\w-]{20,}"), _random_looking),
    ("key", "akia asia", _shape(r"A[KS]IA[A-Z0-9]{16}\b"), _whole),
    ("key", "aiza gocspx-", _shape(r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}"), _whole),
    ("key", "k_live_ k_test_ whsec_", _shape(r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"), _whole),
    ("key", "sg.", _shape(r"SG\.[\w-]{16,40}\.[\w-]{16,}"), _whole),
    ("token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", _shape(r"(?:gh[pousr]|github_pat)_\w{20,}"), _whole),
    ("token", "glpat- glrt- gldt- glptt-", _shape(r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}(?:\.\w\w\.\w+)?"), _whole),
    ("token", "xox xapp-", _shape(r"(?:xox[abcdeprs]|xapp)-\d[\w-]{9,}"), _whole),
    ("token", "hooks.slack.com/", r"hooks\.slack\.com/[a-z]+/(?P<secret>[A-Z][A-Za-z0-9/]{20,})", _whole),
    ("token", "ya29.", _shape(r"ya29\.[\w.-]{20,}[\w-]"), _whole),
    ("token", "npm_ hf_", _shape(r"(?:npm|hf)_[A-Za-z0-9]{30,}"), _whole),
    ("token", "pypi-ag", _shape(r"pypi-Ag[\w-]{30,}"), _whole),
    ("token", ":aa", r"(?a)(?<!\d)(?P<secret>\d{6,12}:AA[\w-]{30,})", _whole),
    ("token", ".eyj", r"(?a)(?<![\w-])(?P<secret>eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*)", _whole),
    (
        "token",
        "authorization: authorization=",
        r"(?ai)authorization[\"']? ?[:=] {0,3}[\"']?(?:bearer|basic|token) (?!(?-i:[a-z]{1,16})(?: [a-z]|\.))"
        r"(?P<secret>[\w.~+/-]{3,}[\w~+/-]=*)",
        _whole,
    ),
    ("token", "bearer", r"(?ai)\bbearer (?P<secret>[\w.~+/-]{15,}[\w~+/-]=*)", _random_looking),
    ("password", "://", r"://[^\s:/@\[]*:(?![$]\{|<)(?P<secret>[^\s/\"]+)@(?=[\w\[])", _whole),
    *((kind, _variable_cue(kind), labels.variable(kind), labels.assigned) for kind in labels.VARIABLE_PARTS),
    ("password", "-pass -pw", labels.option_named("password|passwd|passphrase|pass|pwd?"), labels.option),
    ("token", "-token", labels.option_named("token"), labels.option),
    ("key", "-secret -key -apikey", labels.option_named("secret|(?:api)?key"), labels.option),
    ("password", "-u --proxy-user --auth curl http-a", labels.USER_OPTION, labels.user_option),
    ("password", labels.PROGRAM_CUES, labels.SHORT_OPTION, labels.short_option),
    ("password", "password identified", labels.SQL, _whole),
    ("password", "</password> </secret> </token> key>", labels.XML, _whole),
    ("password", "password pwto pwdto pwfrom", labels.CHANGED, labels.spoken),
    ("password", "passwordfrom pwfrom", labels.CHANGED_FROM, labels.spoken),
    ("password", f"{labels.PASSWORD_CUES} pwis pwdis pwfor", labels.SPOKEN, labels.spoken),
    ("password", labels.PASSWORD_CUES, labels.FIELD, labels.field),
    ("password", f"{labels.PASSWORD_CUES} {_WORD_PW}", labels.BESIDE_PASSWORD, labels.by_shape),
    ("key", "_key _token _secret apikey", labels.BESIDE_KEY, labels.by_shape),
    ("password", f"{labels.PASSWORD_CUES} mypass fipass", labels.APART, labels.by_shape),
    ("key", _NAMED_KEY_CUES, labels.NAMED_KEY, labels.generated),
    ("password", "password", labels.BEFORE, labels.by_shape),
    ("password", labels.OTHER_SCRIPT_CUES, labels.OTHER_SCRIPT, labels.in_other_script),
    (
        "password",
        "pinis pinwas mypins pin’s pin: pin= pin** pinto pincode pinnumber pinfor pinlautet pinest mipines",
        labels.PIN,
        _whole,
    ),
    (
        "key",
        "keyis tokenis secretis",
        rf"(?i)\b(?:(?:api|access|secret) key|token|secret){labels.IS}[\"'`]?(?P<secret>[\w+/=-]{{16,}})",
        _random_looking,
    ),
    ("card", _MANY_DIGITS, _CARD, _card),
)
_RULES = [(kind, cues.split(), pattern, judge) for kind, cues, pattern, judge in _TABLE]
_ANY_CUE = {cue for _, cues, _, _ in _RULES for cue in cues}


def redact(text: str) -> str:
    """Return `text` with each credential replaced by `[REDACTED:kind]`. Redacting twice changes nothing more."""
    present = set(filter(_searched_for_cues(text).__contains__, _ANY_CUE))
    if not present:
        return text
    for kind, cues, pattern, judge in _RULES:
        if present.isdisjoint(cues):
            continue
        pieces, done = [], 0
        for match in re.finditer(pattern, text):
            start = match.start("secret")
            if start >= done and not text.startswith(_MARKER, start) and (secret := judge(match)):
                pieces += [text[done:start], f"{_MARKER}{kind}]"]
                done = start + len(secret)
        text = "".join(pieces) + text[done:]
    return text


def _searched_for_cues(text: str) -> str:
    """Return the squeezed text, followed by the cues that stand for more than a piece of it."""
    lower = text.lower()
    words = lower.split()
    found = ["".join(words).replace('"', "").replace("'", "")]
    if sum(map(text.count, "0123456789")) >= 14:
        found.append(_MANY_DIGITS)
    if "pw" in words or "pwd" in words:
        found.append(_WORD_PW)
    *before_signs, _ = lower.replace("=", ":").replace("：", ":").replace("＝", ":").split(":")
    names = " ".join(piece.rstrip("? \t")[-60:].rpartition(" ")[2] for piece in before_signs)
    if names:
        found += [_variable_cue(kind) for kind, parts in labels.VARIABLE_PARTS.items() if any(map(names.count, parts))]
    return " ".join(found)

"""Replace credentials by a marker, and leave every other character as it was.

This runs on every prompt, so a pattern is compiled only when one of its cues is in the text. To stay linear,
an unbounded repeat must either end the match or be unable to run over the next place a match could start.
"""

from __future__ import annotations

import re

_MARKER = "[REDACTED:"

# What follows "my password is" in ordinary prose. Any other word is taken for the password, because a lost
# adjective costs less than a stored credential.
_JOINERS = "and but or so if because btw lol ok please thanks und aber et mais y pero"
_GRAMMAR = f"""{_JOINERS} a an the my your his her our their its it i you we they this that these those what which
    who where when why how not no never always also too very quite rather pretty just still now again already
    only even much more less most way far kind sort as at in on to of for from with without by under over about
    like up out off is was be been being all some any one there here something somewhere nothing anything don't
    nicht zu sehr ein eine der die das im auf mein noch schon trop très pas le la les un une dans sur mon
    muy demasiado el una mi en lo de non troppo molto não muito niet te"""
_VERDICTS = """weak strong long short wrong right correct incorrect invalid valid good bad fine great terrible awful
    safe unsafe secure insecure easy hard simple complex complicated obvious stupid silly old new same different
    blank empty missing gone lost forgotten unknown hidden visible private public unique random temporary optional
    mandatory necessary important enough useless impossible difficult memorable better worse longer shorter
    stronger weaker due set reset sent kept shown given known written taken stolen broken case case-sensitive
    required needed expired changed stored saved hashed encrypted compromised leaked hacked locked rejected
    accepted working annoying unchanged below above attached eight ten twelve sixteen
    falsch richtig sicher unsicher schwach abgelaufen geheim faible fort faux expiré invalide obligatoire
    incorrecta correcta débil segura fuerte errata sbagliata incorreta fraca onjuist verkeerd"""
_CODE_WORDS = "none null nil undefined true false str string int bytes bool any await new password token secret"


def _among(word: str, words: str) -> bool:
    return f" {word} ".lower().replace("’", "'") in f" {words} ".replace("\n", " ")


def _is_word(value: str) -> bool:
    letters = value.replace("-", "").replace("'", "").replace("’", "")
    return letters.isalpha() and (letters[1:] == letters[1:].lower() or letters.isupper())


def _whole(match: re.Match[str]) -> str:
    return match["secret"]


def _random_looking(match: re.Match[str]) -> str:
    value = match["secret"]
    return "" if all(_is_word(part) or len(part) < 8 for part in re.split("[-_/.]", value)) else value


def _assigned(match: re.Match[str]) -> str:
    value, name = match["secret"], match["name"].lower()
    if value.startswith(("${", "{{", "<")) or not value.strip("*."):
        return ""
    if match["quote"]:
        return value
    value = value.rstrip(".,;)]}")
    is_code = re.match(r"\$[A-Z_(]+$|[A-Za-z_.]+[(\[]|[a-z_]+\.[A-Za-z_.]+$|\d{1,3}$", value)
    if is_code or _among(value, _CODE_WORDS) or not any(map(str.isalnum, value)):
        return ""
    if "=" in match["sign"] or not _is_word(value):
        return value
    # A colon and a plain word may well be a sentence: "Here is the secret: patience."
    before = match.string[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
    is_field = not before.strip() or before.endswith(("_", "-")) or name not in ("secret", "token")
    ends_line = match.string[match.end() : match.end() + 1] in "\r\n"
    return value if is_field and ends_line and not _among(value, f"{_GRAMMAR} {_VERDICTS}") else ""


def _spoken(match: re.Match[str]) -> str:
    if match["quote"]:
        return match["secret"]
    first = match["secret"].rstrip(".,;:?)")
    bare = first.rstrip("!").strip("(*_")
    if not any(map(str.isalnum, bare)) or re.fullmatch(r"\d{1,3}\+?", bare):
        return ""
    if not _is_word(bare):
        return first
    words = [bare, *(match["rest"].split() if bare == match["secret"] else ())]
    run = next((i for i, word in enumerate(words) if _among(word, _GRAMMAR)), len(words))
    if run >= 4:
        return first + match["rest"]
    goes_on = len(words) > 1 and not _among(words[1], _JOINERS)
    is_verb = goes_on and len(bare) > 4 and bare.lower().endswith(("ed", "ing", "ly"))
    if run == 0 or is_verb or _among(bare, _VERDICTS):
        return ""
    return first + match["rest"] if goes_on and match["name"].lower() == "passphrase" else first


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
_VALUE = (
    r"(?P<quote>(?P<double>[\"“„«])|(?P<single>['‘`]))?(?P<secret>"
    r"(?(double)(?:\\.|[^\\\"“”„«»\n])+|(?(single)(?:[^'‘’`\n]|(?<=\w)['’](?=\w))+|[^\s\"`]+)))"
)
_ASSIGNMENT = r"(?i)(?P<name>{names})[\"']?[ \t]{{0,20}}(?P<sign>:=|=>|=(?!=)|:(?!:))[ \t]{{0,20}}".format
_PASSWORD = "password|passphrase|passcode|passwort|kennwort|mot de passe|contraseña|wachtwoord|senha"
_FOR = r"(?: (?:for|to|on|at|of|für|pour|du|de|del|para)(?: [\w.@'’-]{1,40}){1,4}?)?"
_IS = (
    r"(?:['’]s|\s{1,3}(?:is|was|ist|lautet|est|es|è|é))"
    r"(?: (?:now|still|just|actually))?(?:\s?[:=]\s{0,3}|\s{1,3})"
)
_REST = r"(?=(?P<rest>(?: [\w'’-]{1,30}){0,24}))"
_PASSWORD_CUES = _PASSWORD.replace(" ", "").replace("|", " ")


def _signed(names: str) -> str:
    return " ".join(name + sign for name in names.split() for sign in ":=")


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
    (
        "key",
        _signed("key"),
        _ASSIGNMENT(names=r"(?:api|access|secret|private|account|signing|encryption|master)[ _-]?key") + _VALUE,
        _assigned,
    ),
    ("key", _signed("secret"), _ASSIGNMENT(names="secret") + _VALUE, _assigned),
    ("token", _signed("token"), _ASSIGNMENT(names="token") + _VALUE, _assigned),
    (
        "password",
        _signed(f"{_PASSWORD_CUES} passwd pwd _pass"),
        _ASSIGNMENT(names=f"{_PASSWORD}|passwd|pwd(?!=/)|_pass") + _VALUE,
        _assigned,
    ),
    ("password", _PASSWORD_CUES, rf"(?i)\b(?P<name>{_PASSWORD}){_FOR}{_IS}{_VALUE}{_REST}", _spoken),
    (
        "password",
        "pinis pinwas mypins pin’s pin: pin= pincode pinnumber pinfor pinlautet pinest mipines",
        rf"(?i)\bpin(?: code| number)?(?:{_FOR}{_IS}| ?[:=] ?)[\"'“]?(?P<secret>\d{{4,8}}|\d(?:[ -]\d){{3,7}})\b",
        _whole,
    ),
    (
        "key",
        "keyis tokenis secretis",
        rf"(?i)\b(?:(?:api|access|secret) key|token|secret){_IS}[\"'`]?(?P<secret>[\w+/=-]{{16,}})",
        _random_looking,
    ),
    ("card", "", _CARD, _card),
)
_RULES = [(kind, cues.split(), pattern, judge) for kind, cues, pattern, judge in _TABLE]
_ANY_CUE = {cue for _, cues, _, _ in _RULES for cue in cues}


def redact(text: str) -> str:
    """Return `text` with each credential replaced by `[REDACTED:kind]`. Redacting twice changes nothing more."""
    squeezed = "".join(text.lower().split()).replace('"', "").replace("'", "")
    has_digits = sum(map(text.count, "0123456789")) >= 14
    if not has_digits and not any(map(squeezed.__contains__, _ANY_CUE)):
        return text
    for kind, cues, pattern, judge in _RULES:
        if not (any(map(squeezed.__contains__, cues)) if cues else has_digits):
            continue
        pieces, done = [], 0
        for match in re.finditer(pattern, text):
            start = match.start("secret")
            if start >= done and not text.startswith(_MARKER, start) and (secret := judge(match)):
                pieces += [text[done:start], f"{_MARKER}{kind}]"]
                done = start + len(secret)
        text = "".join(pieces) + text[done:]
    return text

"""Find secrets that only a label gives away: in variables, commands and sentences.

Each pattern has a group `secret`. Its judge returns the secret, which starts where that group does, or "" for none.
The weaker the label, the more the value's shape has to show.
"""

from __future__ import annotations

import re

from digital_twin.sessions import secret_values as shapes

# A bare value ends where Chinese or Arabic text goes on without a space, and before the next `&name=`.
# It lists what a value may hold, since a class of all Chinese characters is slow to compile.
_BARE = (
    r"(?:(?![&;,][A-Za-z_]{2,30}=|</)"
    r"(?-i:[!#-_a-~\xa1-\u052f\u0660-\u0669\u06f0-\u06f9\u2010-\u2027€\U0001f300-\U0001faff])){1,4000}"
)
_VALUE = (
    r"(?:\*\*(?=\S{1,200}\*\*))?(?P<quote>(?P<double>[\"“„«「])|(?P<single>['‘`]))?(?P<secret>"
    rf"(?(double)(?:\\.|[^\\\"“”„«»「」\n])+|(?(single)(?:[^'‘’`\n]|(?<=\w)['’](?=\w))+|{_BARE})))"
)
_REST = r"(?=(?P<rest>(?: [\w'’-]{1,30}){0,24}))"
_SPACE = r"[ \t\xa0\u3000\u200e\u200f\u202a-\u202c\u2066-\u2069]{0,20}"
_BOLD = r"(?:(?:\*{1,2}|__|</b>|</strong>)(?=\s))?"
# A value on a later line has that line to itself or holds a digit, unlike a nested setting or the next label.
_BREAK = (
    r"(?P<break>(?:\r?\n[ \t>]{0,20}(?:```\w{0,20}|[-*] )?){1,3}"
    r"(?=\S{1,4000}(?<![:：])[ \t]{0,20}(?![^\r\n])|(?=\S{0,40}\d)[^\s:=]{6,200} (?![:=])))?"
)
_SIGN = rf"{_SPACE}(?P<sign>[:?]=|=>|=(?!=)|:(?![:/])|[：＝]){_BOLD}{_SPACE}(?:[|>]-?(?=\r?\n))?{_BREAK}"
_CLOSING = r"(?:[\"'`]\]?|\*{1,2}|</b>|</strong>)?"
_NOT_IN_MARKER = r"(?<!\[REDACTED:)"

# Variables

VARIABLE_PARTS = {
    "password": ("password", "passwd", "passphrase", "pwd", "pass", "pw"),
    "token": ("token",),
    "key": ("secret", "key", "credential"),
}
_CREDENTIAL_KEYS = "api|access|secret|private|account|signing|encryption|master|auth|licen[cs]e|recovery|ssh|app"
_ORDINARY_KEYS = r"(?:sort|primary|foreign|cache|partition|hash|hot|index|row|group|lookup|storage|meta)[_.-]?$"
_ABOUT_A_SECRET = (
    r"(?i)^s(?![a-z])|(?:file|path|dir|url|uri|name|id|type|length|len|size|limit|count|header|prefix|field|label|hint"
    r"|policy|expiry|ttl|timeout|format|algorithm|endpoint|env|mode|state|enabled|required|code|days|seconds|at|rate)$"
)


def variable(kind: str) -> str:
    """Return the pattern for an assignment to a name that has one of the kind's words as a part."""
    parts = "|".join(VARIABLE_PARTS[kind])
    begins = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z][a-z])|(?=(?i:passw|token|secret))|(?<=[A-Z])(?=PW|PASS|KEY))"
    glued = rf"(?P<glued>(?i:{_CREDENTIAL_KEYS}) ?(?=(?i:key)))?" if kind == "key" else "(?P<glued>)"
    ends = r"(?:(?=[sS](?![A-Za-z]))|(?![A-Za-z])|(?<=[a-z])(?=[A-Z][A-Za-z]))"
    annotation = r"(?:: ?(?:str|string|String)(?= ?=))?"
    name = rf"{begins}{glued}(?P<part>(?i:{parts})){ends}(?P<tail>[A-Za-z0-9_.-]{{0,40}})(?<!\.)"
    return rf"{_NOT_IN_MARKER}{name}{_CLOSING}{annotation}{_SIGN}{_VALUE}"


def assigned(match: re.Match[str]) -> str:
    value = _value(match)
    if not value or (not match["quote"] and (shapes.is_code(value) or _is_string_prefix(match))):
        return ""
    line = _before(match, 60).rpartition("\n")[2]
    head = line[len(line.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-")) :]
    is_compound = bool(head or match["tail"] or match["glued"])
    if re.search(_ABOUT_A_SECRET, match["tail"]) or re.search(_ORDINARY_KEYS, head.lower()):
        return value if _is_generated(value) else ""
    if not _names_a_credential(match, head):
        return value if " " not in value and shapes.is_password_like(value) else ""
    is_password = match["part"].lower().startswith("passw")
    if match["quote"]:
        is_saying = " " in value and not is_compound and not is_password and line.rstrip()[-1:].isalpha()
        return "" if is_saying and "=" not in match["sign"] else value
    if shapes.is_place(value):
        return ""
    if "=" in match["sign"] and not match["break"]:
        return value
    # After a colon, the sentence may well go on: "Here is the secret: patience."
    is_field = is_compound or match["part"].lower() not in ("secret", "token", "credential")
    is_field = is_field or (not line.strip() and match["part"].islower() and _ends_line(match))
    if not shapes.is_wordy(value):
        if not is_field:
            return value if _is_generated(value, alone=_ends_line(match)) else ""
        return "" if shapes.is_measure(value) else value
    return value if is_field and _stands_alone(match, value) else ""


def _names_a_credential(match: re.Match[str], head: str) -> bool:
    """`STRIPE_KEY` and `apiKey` do. A mere `key` or `pass` is more often something else."""
    part = match["part"]
    if part in ("KEY", "PASS") and head[-1:].isupper():
        return bool(re.search(rf"(?i)(?:{_CREDENTIAL_KEYS}|db)$", head))  # not MONKEY or BYPASS
    if part.lower() == "key":
        is_constant = part.isupper() and bool(head or match["tail"] or match["sign"] == "=")
        return is_constant or bool(match["glued"] or re.search(rf"(?i)(?:{_CREDENTIAL_KEYS})[_-]?$", head))
    if part.lower() == "pass":
        return bool(head) or part.isupper()
    return not match["tail"] or part.isupper() or part.lower() not in ("token", "secret", "credential")


# Commands

USER_OPTION = (
    r"(?<![\w-])(?:-[a-zA-Z]{0,4}[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])(?:(?P<quote>[\"'])|)[\w.@\\${}+-]{0,80}:"
    r"(?P<secret>(?(quote)[^\"'\n]+|[^\s\"'`]+))"
)
SHORT_OPTION = rf"(?<!\S)(?P<option>-[pPaw] ?)(?!-){_VALUE}"
# The short option that takes a password, by program. To mysql, a word after "-p " is the database.
_PROGRAMS = {
    "-p": r"mysql\w*|mariadb[\w-]*|sshpass|7za?|rar|unrar",
    "-p ": r"sshpass|mongo\w*|(?:docker|podman|az|oc|helm registry) login",
    "-P ": r"sqlcmd|bcp|zip|unzip|mosquitto_\w+|ipmitool",
    "-a ": r"redis-cli",
    "-w ": r"ldap[a-z]+",
}
PROGRAM_CUES = "mysql mariadb sshpass 7z rar- mongo login- sqlcmd bcp zip- mosquitto_ ipmitool redis-cli ldap"


def option_named(names: str) -> str:
    return rf"(?i)(?<![\w-])(?:--(?:[a-z]{{1,20}}-){{0,3}}|-(?=password))(?P<name>{names})[ \t]{{1,20}}(?!-){_VALUE}"


def option(match: re.Match[str]) -> str:
    value = _value(match)
    if not value or shapes.is_code(value) or shapes.is_place(value):
        return ""
    if match["name"].lower() == "key" and not re.match(rf"--(?:{_CREDENTIAL_KEYS})", match[0]):
        return value if shapes.is_password_like(value) else ""
    is_talk = shapes.is_prose(value) or value.lower() in ("flag", "option", "argument", "instead", "takes", "does")
    return "" if is_talk and not match["quote"] else value


def user_option(match: re.Match[str]) -> str:
    value = _value(match)
    if not value or value.startswith("//") or re.fullmatch(r"\$[A-Z_]+", value):
        return ""
    if re.search(r"\b(?:curl|wget|https?|xh)\b", _command(match)):
        return value
    # Other programs take a user and a group there: docker run -u 1000:1000
    return value if shapes.is_password_like(value) and not value.isdigit() else ""


def short_option(match: re.Match[str]) -> str:
    programs, value = _PROGRAMS.get(match["option"]), _value(match)
    if not programs or shapes.is_code(value) or re.fullmatch(r"[\d.]+:[\d:]+", value):
        return ""
    # What follows ssh is its own: sshpass -p secret ssh -p 2222
    command = _command(match).rpartition(" ssh ")[2]
    return value if re.search(rf"(?<![\w-])(?:{programs})(?:\.exe)?\s", command) else ""


# Sentences

_PASSWORD = (
    "password|passphrase|passcode|passwort|kennwort|mot de passe|contraseña|wachtwoord|senha|hasło|şifre|lösenord"
)
_FOR = r"(?: \([^()\n]{1,40}\)|(?: (?:for|to|on|at|of|für|fürs|zum|pour|du|de|del|para)(?: [\w.@'’-]{1,40}){1,4}?))?"
_FILLERS = r"(?: (?:now|still|just|actually|currently|simply|probably|jetzt|nun|übrigens|maintenant|ahora)){0,2}"
_CHANGED = r"(?:changed|reset|set|updated) to"
IS = (
    rf"(?:['’]s|\s{{1,3}}(?:(?:is |was |has been |is now )?{_CHANGED}|is|was"
    r"|(?:will|should) be|ist|war|lautet|est|es|è|é))"
    rf"{_FILLERS}(?:\s?[:=]{_BOLD}\s{{0,4}}|\s{{1,3}})"
)
PASSWORD_CUES = _PASSWORD.replace(" ", "").replace("|", " ")
PIN = (
    rf"(?i)\bpin(?: code| number)?(?:(?<=my pin) to |{_FOR}{IS}|{_CLOSING} ?[:=]{_BOLD} ?)"
    r"[\"'“]?(?P<secret>\d{4,8}|\d(?:[ -]\d){3,7})\b"
)
SPOKEN = rf"(?i)(?<!1)(?P<name>{_PASSWORD}|\bpwd?){_CLOSING}{_FOR}{IS}{_VALUE}{_REST}"
_VERB_OF_CHANGE = r"\b(?:chang(?:ed?|ing)|(?:re)?set|updated?|switched)(?: [\w'’-]{1,30}){0,3}? "
CHANGED = rf"(?i){_VERB_OF_CHANGE}(?P<name>{_PASSWORD}|pwd?){_FOR}(?: back| from \S{{1,80}})? to:? {_VALUE}{_REST}"
CHANGED_FROM = rf"(?i){_VERB_OF_CHANGE}(?P<name>{_PASSWORD}|pwd?) from {_VALUE}(?= to )(?P<rest>)"
FIELD = rf"(?i){_NOT_IN_MARKER}(?:{_PASSWORD}){_FOR}{_CLOSING}(?:{_SIGN}|\t){_VALUE}{_REST}"
# With no verb or sign between them, as in a table, under a heading, or in "user ada password hunter2".
_BESIDE = (
    rf"{_CLOSING}(?:[ \t]{{0,20}}(?:[-–—|]{{1,2}}>?[ \t]|→|\r?\n\r?\n?)[ \t]{{0,20}}|[ \t]{{1,20}}(?:of |auf |is )?)"
    rf"(?=\S{{0,40}}[\d!@#$%^*]){_VALUE}"
)
BESIDE_PASSWORD = rf"(?i)(?:{_PASSWORD}|\bpwd?){_BESIDE}"
BESIDE_KEY = rf"(?i)(?:_key|_token|_secret|api key){_BESIDE}"
# With more words between them, as in "the password I use for the bank is hunter2".
APART = (
    rf"(?i)(?:{_PASSWORD}|(?:my|wi-?fi) pass)(?! (?:hash|file|field|policy|manager))(?:,? [^\W\d]{{1,20}}){{0,6}}?"
    rf"(?:{IS}| (?:en|a|por) ){_VALUE}"
)
NAMED_KEY = (
    rf"(?i)\b(?:(?:api|access|secret|private|licen[cs]e) key|token|secret)"
    rf"{_FOR}{_CLOSING}(?:{IS}|{_SIGN}){_VALUE}"
)
BEFORE = (
    r"(?i)(?<!\S)(?P<quote>[\"'“`])?(?P<secret>[^\s\"'“”`]{6,80})[\"'”`]?"
    r" (?:is|as) (?:my|the|our|your) (?:\w{1,20} )?password\b"
)
SQL = r"(?:(?i:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password)|PASSWORD) '(?P<secret>[^'\n]+)'"
XML = r"(?i)<(?:password|secret|token|api_?key)>(?P<secret>[^\s<>$]{1,200})</"

_OTHER_SCRIPTS = (
    "密码|密碼|口令|密钥|密鑰|秘钥|令牌|パスワード|暗証番号|비밀번호|비번|пароль|пароля|סיסמה|סיסמא|पासवर्ड|รหัสผ่าน|"
    "كلمة المرور|كلمة السر|كلمه المرور|كلمه السر|كلمة مرور|كلمة سر|رمز المرور|الرقم السري|رقمي السري|الرمز السري|"
    "باسورد|باسوورد|رمز عبور|پسورد|مفتاح API"
)
OTHER_SCRIPT_CUES = _OTHER_SCRIPTS.lower().replace(" ", "").replace("|", " ")
_LINKS = r"(?:[:：=＝—是为為成は는은]|هي|هو|إلى|الى|на|היא|است)[\s*\u200e\u200f]*$"
# Words around a value that make it the place or the account of a password: "in iPhone15", "for Windows11".
_BEFORE_A_PLACE = r"(?:(?<![现現])在|[于於从從]| (?:в|во|от|для|из|في|على|داخل|در))\s*$"
_AFTER_A_PLACE = r" ?(?:に(?:保存|あ[るり]|入)|の中|에(?!요))"
# A few more words of that script may come first, as in 密码已经改成 or كلمة المرور الخاصة بي هي.
OTHER_SCRIPT = (
    rf"(?i)(?:{_OTHER_SCRIPTS})(?:(?: ?[a-z-]{{2,12}} ?)(?=[:：是]|هي))?"
    r"(?P<gap>(?:(?!\d)[^\W\x00-\u03ff]|[ \u064b-\u0652]){0,30}"
    rf"{_CLOSING}{_SPACE}[:：=＝—-]?{_BOLD}{_SPACE})(?:\r?\n){{0,2}}{_VALUE}"
)


def spoken(match: re.Match[str]) -> str:
    value = _value(match)
    if match["quote"] or not value:
        return value
    bare = value.rstrip("!").strip("(*_")
    if not any(map(str.isalnum, bare)) or re.fullmatch(r"\d{1,3}\+?", bare):
        return ""
    if shapes.is_measure(bare) or shapes.is_place(bare):
        return ""
    if not shapes.is_wordy(bare):
        return value
    following = match["rest"].split() if bare == match["secret"] else []
    name = match["name"].lower()
    if name in ("password", "passphrase") and shapes.is_phrase_of_nouns([bare, *following]):
        return value + match["rest"]
    # German gives its nouns a capital, so a word without one says something about the password.
    if shapes.is_prose(bare) or (name in ("passwort", "kennwort") and bare.islower()):
        return ""
    if name == "passphrase":
        return value if shapes.ends_clause(following) else value + match["rest"]
    return value if shapes.ends_clause(following) else ""


def field(match: re.Match[str]) -> str:
    value = _value(match)
    if match["quote"] or not value:
        return value
    words = [value, *match["rest"].split()]
    if value == match["secret"] and value.isalpha() and len(words) == 4 and shapes.is_phrase_of_nouns(words):
        return value + match["rest"]
    if shapes.is_wordy(value):
        return value if not shapes.is_code(value) and _stands_alone(match, value) else ""
    return "" if shapes.is_code(value) or shapes.is_place(value) or shapes.is_measure(value) else value


def by_shape(match: re.Match[str]) -> str:
    value = _value(match)
    return value if " " not in value and shapes.is_password_like(value) else ""


def generated(match: re.Match[str]) -> str:
    value = by_shape(match)
    return value if _is_generated(value) else ""


def in_other_script(match: re.Match[str]) -> str:
    value = _value(match)
    if re.match(_AFTER_A_PLACE, match.string[match.end() : match.end() + 5]):
        return ""
    if not re.search(_LINKS, match["gap"]):
        return "" if re.search(_BEFORE_A_PLACE, match["gap"]) else by_shape(match)
    if match["quote"] or not value:
        return value
    if shapes.is_code(value) or shapes.is_place(value) or shapes.is_measure(value):
        return ""
    if not shapes.is_wordy(value):
        return value
    after = match.string[match.end() : match.end() + 2].strip()
    goes_on = after[:1].isalpha() and not after.startswith(("です", "입니"))
    return "" if goes_on or not value.isascii() or shapes.is_prose(value) else value


def _value(match: re.Match[str]) -> str:
    """Return the value without the sentence's punctuation after it, or "" if it only stands for one."""
    value = match["secret"]
    if not match["quote"]:
        value = value.rstrip(".,;:?)]}\u200e\u200f\u202c\u2069")
        if match.string.endswith("**", 0, match.start("secret")) or value.count("*") == 2:
            value = value.removesuffix("**")
    return "" if shapes.is_placeholder(value) else value


def _is_string_prefix(match: re.Match[str]) -> bool:
    return match["secret"] in ("r", "f", "b", "rf") and match.string.startswith('"', match.end("secret"))


def _is_generated(value: str, *, alone: bool = False) -> bool:
    """Inside a sentence, "30min" and "COVID-19" mix letters and digits too, so it takes a longer run there."""
    return shapes.is_password_like(value) and (alone or shapes.is_random(value))


def _ends_line(match: re.Match[str]) -> bool:
    return match.string[match.end("secret") : match.end() + 20].lstrip(" \t")[:1] in "\r\n"


def _stands_alone(match: re.Match[str], word: str) -> bool:
    """Return whether a plain word ends its line as a field's value does, with no sentence around it."""
    is_after_gap = (match["break"] or "").count("\n") > 1 and "```" not in match["break"]
    return _ends_line(match) and not is_after_gap and shapes.is_word(word) and not shapes.is_prose(word)


def _before(match: re.Match[str], characters: int) -> str:
    return match.string[max(0, match.start() - characters) : match.start()]


def _command(match: re.Match[str]) -> str:
    """Return the command up to the match, over continued lines."""
    return re.split(r"\n|&&|[|;] ", _before(match, 400).replace("\\\r\n", " ").replace("\\\n", " "))[-1]

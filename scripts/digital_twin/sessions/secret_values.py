"""Judge by its shape whether the value after a label is a secret, a piece of code, or the rest of a sentence."""

from __future__ import annotations

import re

# Words that can follow a password in a sentence: "it is swordfish for now".
_FOLLOWERS = """and but or so if because btw lol ok please thanks for on at now until though today yesterday last
    when und aber et mais y pero"""
_GRAMMAR = f"""{_FOLLOWERS} a an the my your his her our their its it i you we they this that these those what which
    who where when why how not no yes never always also too very quite rather pretty just still again already
    only even much more less most way far kind sort as in to of from with without by under over about me mine yours
    like up out off is was be been being all some any one there here something somewhere nothing anything don't
    everything everywhere them him else none regards cheers
    nicht zu sehr ein eine der die das im auf mein noch schon leider hier da dort trop très pas le la les un une
    dans sur mon ici muy demasiado el una mi en lo de aquí non troppo molto não muito niet te"""
_VERDICTS = """weak strong long short wrong right correct incorrect invalid valid good bad fine great terrible awful
    safe unsafe secure insecure easy hard simple complex obvious stupid silly old new same different blank empty
    missing gone lost forgotten unknown hidden visible private public unique random temporary optional mandatory
    necessary important enough difficult better worse longer shorter stronger weaker due set reset sent kept shown
    given known written taken stolen broken case case-sensitive working annoying expiring failing changing below
    above eight ten twelve sixteen dumb lame crap rubbish garbage trash nonsense okay perfect solid similar
    identical personal confidential secret unclear ready active inactive dead back down pending coming continue
    login work match default easier harder simpler safer tricky funny boring embarrassing unset
    lousy crazy messy fancy lengthy basic generic pathetic ancient history toast tough cute cool nice
    clever decent lazy poor huge tiny safest fake real elsewhere inside nowhere tbd
    falsch sicher unsicher schwach stark abgelaufen geheim weg futsch kaputt neu alt kurz lang leer gut schlecht
    einfach egal bekannt unbekannt verloren vergessen verschwunden korrekt gleich
    faible fort faux expiré invalide obligatoire perdu oublié bon mauvais facile court vide nul compliqué
    incorrecta correcta débil segura fuerte fácil larga corta
    mala buena secreta errata sbagliata incorreta fraca onjuist verkeerd kwijt"""
_CODE_WORDS = """none null nil undefined true false str string int bytes bool any await new password token secret
    lambda self required"""
# The endings of participles and adjectives, in English, German and Spanish.
_DESCRIBING = r"(?i)\w{3,}(?:[^e]ed|[ai]ble|ous|ful|less|ally|tely|ntly|bly|lich|tig|[ai]d[ao])|ge\w{3,}(?:t|en)"
_CODE = (
    r"\$[a-z_]+$|\$[A-Z_][A-Z_0-9]*$|%\w+%$|[A-Za-z_.]+(?:32|64|256)?[(\[](?!.{0,80}[)\]]\w)|[a-z_]+\.[A-Za-z_.]+$"
    r"|\d{1,3}\+?$|--[a-z-]+$"
)
_BETWEEN_WORDS = r"\.{2,}|[/,;—–()]"
_PLACE = r"(?i)[a-z]+://|www\.|(?:~|\.{0,2})/[a-z_.-]+(?:/|$)|[a-z]:\\"
_MEASURE = r"(?i)\d{1,3}(?:%|st|nd|rd|th|fa|[ap]m|,000|-[a-z-]+)|(?:sha|aes)-?\d{1,3}|1password"
_DATE_OR_MAIL = r"(?i)\d{1,4}(?:[-/.:]\d{1,4}){1,2}(?:[ap]m)?|[\w.+-]+@[\w-]+\.[a-z.]{2,}"


def is_placeholder(value: str) -> bool:
    return value.startswith(("${", "$(", "{{", "<")) or not value.strip("*.•…")


def is_code(value: str) -> bool:
    return bool(re.match(_CODE, value)) or _among(value, _CODE_WORDS) or not any(map(str.isalnum, value))


def is_place(value: str) -> bool:
    """Return whether it is a path or a web address, which says where a secret is."""
    return bool(re.match(_PLACE, value))


def is_word(value: str) -> bool:
    letters = value.replace("-", "").replace("'", "").replace("’", "")
    return letters.isalpha() and (letters[1:] == letters[1:].lower() or letters.isupper())


def is_wordy(value: str) -> bool:
    """Return whether it is one or more words that only punctuation joins, as in "this/that" or "gone...again"."""
    return all(is_word(part) for part in re.split(_BETWEEN_WORDS, value) if part)


def is_random(value: str) -> bool:
    return not all(is_word(part) or len(part) < 8 for part in re.split("[-_/.]", value))


def is_password_like(value: str) -> bool:
    """Return whether its shape alone suggests a secret, because it mixes digits with letters or symbols."""
    if len(value) < 6 or is_code(value) or is_place(value) or is_measure(value) or re.fullmatch(_DATE_OR_MAIL, value):
        return False
    has_letters = any(map(str.isalpha, value))
    has_mixed_in = bool(re.search(r"\d|\w[!@#$%^*]+\w", value))
    return value.isdigit() or (has_letters and has_mixed_in)


def is_measure(value: str) -> bool:
    return bool(re.fullmatch(_MEASURE, value))


def is_prose(word: str) -> bool:
    """Return whether a sentence about a password would use the word: "gone", "expired", "somewhere"."""
    return any(_among(part, _GRAMMAR) or _describes(part) for part in re.split(_BETWEEN_WORDS, word) if part)


def ends_clause(following: list[str]) -> bool:
    return not following or _among(following[0], _FOLLOWERS) or bool(re.search(r"\d{4}|[a-z]\d", following[0]))


def is_phrase_of_nouns(words: list[str]) -> bool:
    """Return whether it begins like "correct horse battery staple", with four words and no grammar."""
    if len(words) < 4 or any(_among(word, _GRAMMAR) for word in words[:4]):
        return False
    return not re.fullmatch(rf"{_DESCRIBING}|\w+ing", words[0]) and not any(map(_describes, words[1:4]))


def _describes(word: str) -> bool:
    return _among(word, _VERDICTS) or bool(re.fullmatch(_DESCRIBING, word))


def _among(word: str, words: str) -> bool:
    return f" {word} ".lower().replace("’", "'") in f" {words} ".replace("\n", " ")

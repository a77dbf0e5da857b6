"""Split AskUserQuestion's answers into the labels that the agent offered and the words that the owner typed."""

from __future__ import annotations

import json

_JOINER = ", "


def answers(response: object) -> list[tuple[str, str, str]]:
    """(question, chosen labels, typed text) for each answer."""
    if not isinstance(response, dict) or not isinstance(response.get("answers"), dict):
        return []
    asked = {each.get("question"): each for each in response.get("questions", [])}
    split = []
    for question, answer in response["answers"].items():
        labels = [str(option.get("label")) for option in asked.get(question, {}).get("options", [])]
        text = _JOINER.join(map(str, answer)) if isinstance(answer, list) else str(answer)
        if text in labels:
            split.append((question, text, ""))
        elif asked.get(question, {}).get("multiSelect"):
            split.append((question, *_split_selection(text, labels)))
        else:
            split.append((question, "", text))
    return split


def _split_selection(text: str, labels: list[str]) -> tuple[str, str]:
    """The client joins the items with commas, puts typed text last, and JSON-quotes an item that holds a comma."""
    forms = {form: label for label in labels for form in (label, json.dumps(label, ensure_ascii=False))}
    chosen, rest = [], text + _JOINER
    while form := max((form for form in forms if rest.startswith(form + _JOINER)), key=len, default=""):
        chosen.append(forms[form])
        rest = rest[len(form + _JOINER) :]
    typed = rest.removesuffix(_JOINER)
    try:
        unquoted = json.loads(typed) if typed.startswith('"') else typed
    except ValueError:
        unquoted = typed
    return _JOINER.join(chosen), unquoted

"""Rules, and the corrections that could become ones, for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from digital_twin.interfaces.cli import console
from digital_twin.learning.repeated_corrections import Repeated
from digital_twin.review.reports import ListedRule
from digital_twin.rules import scopes


def rules(listed: Sequence[ListedRule]) -> Iterator[str]:
    for rule in listed:
        notes = [scopes.describe(rule["scope"]), *(f"may conflict with #{key}" for key in rule["may_conflict_with"])]
        label = f"#{rule['id']}"
        yield console.wrap(f"{rule['text']} ({'; '.join(notes)})", " " * 8, first=f"{label:>6}  ")
    if listed:
        yield "`twin review ID --scope SCOPE` moves a rule, and --reject withdraws it."
    else:
        yield "You have no rules yet. `twin remember TEXT` states one."


def repeated(found: Sequence[Repeated]) -> Iterator[str]:
    if found:
        yield "\nYou have typed these again and again. `twin remember TEXT --scope SCOPE` makes one a rule."
    for each in found:
        counts = f"{each['times']:,} times in {each['sessions']:,} sessions; scope {each['scope']}"
        yield console.wrap(f"{each['text']} ({counts})", "    ", first="  - ")
        for receipt in each["receipts"]:
            yield console.wrap(f'{receipt["date"] or "undated"}  "{receipt["quote"]}"', "      ")

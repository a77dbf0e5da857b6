"""The interview on the page. Each answer is finalized at once, since a tab may close at any time."""

from __future__ import annotations

from typing import TypedDict

from digital_twin import prompts
from digital_twin.errors import TwinError
from digital_twin.learning import interview, session_end
from digital_twin.live import terminal
from digital_twin.persona import model, planner, questions
from digital_twin.persona.questions import Question, QuestionView
from digital_twin.store import clock
from digital_twin.store.audience import OWNER
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home


class Upcoming(TypedDict):
    question: QuestionView | None
    purposes: dict[str, str]  # to choose from, with the question that asks for one


class Filed(TypedDict):
    notices: list[str]


def upcoming(home: Home) -> Upcoming:
    question = interview.upcoming(home)
    asks_purpose = question is not None and question.id == questions.PURPOSE.id
    purposes = {name: each.label for name, each in questions.PURPOSES.items() if asks_purpose}
    return {"question": question.describe() if question else None, "purposes": purposes}


def answer(home: Home, question_id: str, text: str, purpose: str | None = None, *, private: bool = False) -> Filed:
    if purpose and purpose not in questions.PURPOSES:
        raise TwinError(f"A purpose is one of {', '.join(questions.PURPOSES)}.")
    filed = _file(home, _still_open(home, question_id), text, private=private)
    if purpose:
        interview.choose_purpose(home, purpose)
    return filed


def pass_over(home: Home, question_id: str, *, whole_topic: bool) -> None:
    interview.pass_over(home, _still_open(home, question_id), whole_topic=whole_topic)


def explain_contradiction(home: Home, observation_id: int, other_id: int, text: str) -> Filed:
    """File the owner's words on when one of two contradicting observations holds, so that both stand."""
    with connect(home) as db, reading(db):
        found = model.some(db, clock.today(), OWNER, [observation_id, other_id])
    if len(found) != 2 or found[1] not in found[0].linked("contradicts"):
        raise TwinError("These two no longer contradict each other. Reload the page.")
    question = planner.about_contradiction(*sorted(found, key=lambda each: each.id))
    is_private = any(each.private for each in found)
    if is_private and not found[0].private:
        raise TwinError("The other one is private. Say when that one holds, so that your words stay private too.")
    # The planner's wording quotes both, and a question is stored for every reader.
    asked = question._replace(observation_id=observation_id, text="When does this one hold?")
    return _file(home, asked, text, private=is_private)


def _still_open(home: Home, question_id: str) -> Question:
    """An import or another tab may have changed which question comes first, so look a little further."""
    question = interview.planned(home, question_id)
    if question is None:
        raise TwinError("That question has been answered meanwhile. Copy what you wrote, and reload the page.")
    return question


def _file(home: Home, question: Question, text: str, *, private: bool) -> Filed:
    prompt = prompts.Prompt(text)
    is_plain = prompt.directive in ("", "mine", "private") and prompt.guard != "meta" and not prompt.is_command
    if not is_plain or not prompt.typed:
        raise TwinError("Write the answer in your own words, with no command or directive at its start.")
    key = f"page-{clock.today()}"
    outcome = terminal.answer(home, key, question, f"#private {text}" if private and not prompt.guard else text)
    session_end.end(home, key)
    if outcome.kept is None:
        raise TwinError(outcome.refusal or " ".join(["Nothing was stored.", *outcome.notices]))
    return {"notices": outcome.notices}

"""What the page's lists are given. Everyone here is invented."""

import pytest

from digital_twin.errors import TwinError
from digital_twin.interfaces.web.list_routes import ROUTES
from digital_twin.recall.excerpts import split_at_matches
from digital_twin.review.pages import PAGE
from digital_twin.sessions.caller import Caller
from digital_twin.tasks import goals


def ask(twin, route, **given):
    method, _, path = route.partition(" ")
    return ROUTES[method, f"/page/{path}"](twin.home, given)


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("I was running, and she runs.", "the run", ["running", "runs"]),
        ("Un CAFÉ, Tomas’s treat", "cafe tomas", ["CAFÉ", "Tomas"]),
        ("明日東京に行く", "東京", ["東", "京"]),
        ("To be or not", "to be", ["To", "be"]),
        ("Nothing is asked", "", []),
    ],
)
def test_matches_are_marked_and_the_text_stays_whole(text, query, marked):
    stretches = split_at_matches(text, query)
    assert "".join(stretches) == text
    assert stretches[1::2] == marked


def test_a_session_that_was_stored_out_of_order_opens_at_the_message(twin):
    for year in (2024, 2023):
        rows = [{"speaker": "Mira", "conversation": "c", "timestamp": f"{year}-01-01T10:{n:02}:00"} for n in range(50)]
        twin.import_rows([{**row, "text": row["timestamp"]} for row in rows], "--me", "Mira")
    [session] = ask(twin, "GET sessions")["items"]
    for message_id, offset in ((1, PAGE), (50, 2 * PAGE), (51, 0)):
        found = ask(twin, "GET session", name=session["name"], at=message_id)
        assert found["offset"] == offset
        assert message_id in [each["id"] for each in found["items"]]
    assert ask(twin, "GET session", name=session["name"], offset=500)["offset"] == 2 * PAGE


def test_the_audit_trail_names_nothing_private_or_forgotten(twin):
    knee = twin.learn("My knee hurts on stairs", trait="knee", value="Has a bad knee")
    twin.cli("review", knee, "--private")
    assert ask(twin, "GET audit")["items"][0]["about"][0]["name"] == "a private observation"
    twin.cli("forget", "--observation", knee, "--yes")
    assert [each["about"] for each in ask(twin, "GET audit")["items"][:2]] == [
        [{"name": "an observation"}],
        [{"name": "an observation that is gone"}],
    ]


def test_what_was_given_up_is_not_opened_again(twin):
    owner = Caller.owner(twin.home)
    goal = goals.add_goal(owner, "Spring fair", ["Price the mugs", "Mail the organiser"])
    goals.finish(owner, goal["steps"][0]["id"])
    goals.drop(owner, goal["id"])
    with pytest.raises(TwinError, match="given up"):
        ask(twin, "POST reopen-task", id=goal["steps"][0]["id"])

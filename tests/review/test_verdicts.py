from tests.support import candidate

SAID = "never going back to an office"


def test_confirming_counts_as_five_messages_and_clears_the_inbox(twin):
    observation = twin.learn(SAID)
    assert twin.report("review")["total"] == 1
    twin.cli("review", observation, "--confirm")
    assert twin.observations()[0]["confidence"] == 0.7621  # 0.952574 × 0.8
    assert (twin.report("review")["total"], twin.texts("--own")) == (0, [SAID])


def test_an_edit_is_the_owners_wording_and_the_agent_cannot_replace_it(twin):
    twin.cli("review", twin.learn(SAID), "--edit", "I like home, mostly")
    assert [each["value"] for each in twin.observations()] == ["I like home, mostly"]
    twin.log("I love my desk")
    assert not twin.propose(candidate("I love my desk", action="supersede", value="Loves it"))[0]["accepted"]


def test_rejecting_a_change_restores_what_it_replaced(twin):
    old = twin.learn(SAID)
    twin.cli("review", twin.learn("I took a desk job", action="supersede", value="Likes offices"), "--reject")
    assert [each["id"] for each in twin.observations()] == [old]
    assert [row[0] for row in twin.sql("SELECT action FROM audit")] == ["reject"]


def test_making_it_private_hides_it_and_its_quote_until_that_is_undone(twin):
    observation = twin.learn(SAID)
    twin.cli("review", observation, "--private")
    seen = [twin.window().brief, twin.tool("twin_recall", query="office remote"), twin.report("sessions")]
    assert "remote" not in str(seen)
    assert SAID not in str(seen)
    twin.log("home is where I work", "s2")
    assert not twin.propose(candidate("where I work"), "s2")[0]["accepted"]
    twin.cli("review", observation, "--public")
    assert twin.observations()[0]["quotes"] == [SAID]

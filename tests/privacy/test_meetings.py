"""The shortest lives in which two features meet, so that no change of seeds can lose them."""

import pytest

from tests.support import OWNER, candidate, whatsapp

SAID = "my sister and I fell out over the house"


def learn(twin, value, trait):
    return twin.learn(SAID, facet="relationships", trait=trait, value=value)


@pytest.fixture
def doubted(twin):
    observation_id = learn(twin, "Quarrelled with her sister", "sister")
    twin.propose({"action": "uncertain", "observation_id": observation_id, "value": "Is the quarrel over?"}, "s2")
    twin.finalize("s2")
    assert is_asked(twin)
    return observation_id


def is_asked(twin):
    return "Is the quarrel over?" in str(twin.exported("gaps"))


def test_a_doubt_is_forgotten_with_its_claim(twin, doubted):
    twin.cli("forget", "--observation", doubted, "--yes")
    assert twin.files_holding("Is the quarrel over?") == []


def test_an_edit_settles_a_doubt_about_the_old_wording(twin, doubted):
    twin.cli("review", doubted, "--edit", "Gets on well with her sister")
    assert not is_asked(twin)


def test_a_doubt_is_hidden_while_all_that_its_claim_rests_on_is_private(twin, doubted):
    [sibling] = twin.propose(candidate(SAID, trait="house", value="Cares about the house"))
    twin.finalize()
    twin.cli("review", sibling["observation_id"], "--private")
    assert not is_asked(twin)


def test_an_edit_does_not_show_a_claim_that_rests_on_private_messages(twin):
    hidden = learn(twin, "Quarrelled with her sister", "sister")
    [sibling] = twin.propose(candidate(SAID, trait="house", value="Cares about the house"))
    twin.finalize()
    twin.cli("review", sibling["observation_id"], "--private")

    twin.cli("review", hidden, "--edit", "Has not spoken to her sister since")

    assert "sister" not in twin.cli("show") + twin.cli("recall", "spoken")
    assert "Has not spoken" in twin.cli("show", "--private")


def test_forgetting_an_edited_rule_does_not_bring_back_what_it_said_before(twin):
    twin.cli("remember", "Never book a morning flight")
    [rule] = twin.observations()
    twin.cli("review", rule["id"], "--edit", "Always take the night train")

    twin.cli("forget", "--text", "night train", "--yes")

    assert twin.report("recall", "morning flight") == []


def test_a_chat_can_be_made_private_after_all_that_the_owner_said_in_it_was_forgotten(twin):
    chat = twin.file("chat.txt", whatsapp("Tomas Reyes: the biopsy is on Friday", f"{OWNER}: I will drive you"))
    twin.cli("import", chat)
    twin.cli("forget", "--text", "drive you", "--yes")

    twin.cli("import", chat, "--private")

    assert twin.report("recall", "biopsy") == []
    assert twin.texts() == ["the biopsy is on Friday"]


def test_the_owner_finds_a_note_that_the_agent_has_just_written(twin):
    twin.tool("twin_write", place="wiki", name="firing", text="Cone six takes nine hours.")
    assert "nine hours" in twin.cli("recall", "cone")

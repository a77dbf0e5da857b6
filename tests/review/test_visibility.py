import pytest

from tests.support import OWNER, candidate, whatsapp

SAID = "I work from home since my back surgery"
BACK = {"facet": "limits", "trait": "back", "value": "Had back surgery"}


@pytest.fixture
def siblings(twin):
    """Two beliefs that rest on one message."""
    twin.log(SAID)
    results = twin.propose([candidate("I work from home"), candidate("my back surgery", **BACK)])
    twin.finalize()
    return [each["observation_id"] for each in results]


def is_found(twin, word="surgery"):
    return word in str(twin.tool("twin_recall", query=word)).replace(f"'query': '{word}'", "")


def test_hiding_one_belief_names_those_that_go_with_it(twin, siblings):
    work, back = siblings
    assert f"also hides what rests on nothing else: #{work}." in " ".join(twin.cli("review", back, "--private").split())
    assert twin.report("review", back, "--public")["also_shown"] == [work]
    assert twin.report("review", back, "--private")["also_hidden"] == [work]


def test_a_sibling_with_other_evidence_is_not_said_to_be_hidden(twin, siblings):
    work, back = siblings
    twin.learn("never going back to an office", action="confirm")
    assert twin.report("review", back, "--private")["also_hidden"] == []
    assert [each["id"] for each in twin.observations()] == [work]


@pytest.mark.parametrize("was_private", [True, False])
def test_showing_one_belief_keeps_a_message_that_a_private_one_rests_on(twin, siblings, was_private):
    work, back = siblings
    twin.cli("review", back, "--private")
    if was_private:
        twin.cli("review", work, "--private")
    done = twin.report("review", work, "--public")
    assert (done["held_by"], done["messages"], is_found(twin)) == ([back], 0, False)
    assert "agents cannot see it" in done["result"]
    twin.cli("review", back, "--public")
    assert (len(twin.observations()), is_found(twin)) == (2, True)


def test_a_private_belief_that_awaits_finalization_keeps_its_message_too(twin):
    window = twin.window()
    window.exchange(f"#private {SAID}")
    [work] = window.tool("twin_propose", candidates=[candidate("I work from home")])["results"]
    twin.finalize(window.key)
    window.tool("twin_propose", candidates=[candidate("my back surgery", **BACK)])
    twin.cli("review", work["observation_id"], "--public")
    assert not is_found(twin)


def test_showing_it_again_keeps_what_was_said_in_private(twin):
    work = twin.learn("never going back to an office")
    window = twin.window()
    window.exchange(f"#private {SAID}")
    window.tool("twin_propose", candidates=[candidate("I work from home", action="confirm")])
    twin.finalize(window.key)
    twin.cli("review", work, "--private")
    twin.cli("review", work, "--public")
    assert (twin.observations()[0]["quotes"], is_found(twin)) == (["never going back to an office"], False)


def test_showing_it_again_keeps_what_was_imported_in_private(twin):
    work = twin.learn("never going back to an office")
    twin.import_rows([{"speaker": OWNER, "text": SAID}], "--me", OWNER, "--private")
    twin.sql("INSERT INTO evidence SELECT 99, ?, id, 'quote', text, 0 FROM messages WHERE text = ?", work, SAID)
    twin.cli("review", work, "--public")
    assert not is_found(twin)


def test_showing_it_again_keeps_a_chat_made_private_under_another_file_name(twin):
    work = twin.learn("never going back to an office")
    chat = whatsapp(f"{OWNER}: {SAID}", "Tomas: how is it healing")
    twin.cli("import", twin.file("old/WhatsApp Chat with Tomas.txt", chat))
    twin.propose(candidate("I work from home", action="confirm"))
    twin.finalize()
    twin.cli("import", twin.file("new/WhatsApp Chat with Tomas.txt", chat), "--private")
    twin.cli("review", work, "--private")
    twin.cli("review", work, "--public")
    assert not is_found(twin)


def test_a_belief_learned_in_private_can_be_shown(twin):
    window = twin.window()
    window.exchange(f"#private {SAID}")
    [work] = window.tool("twin_propose", candidates=[candidate("I work from home")])["results"]
    twin.finalize(window.key)
    assert twin.report("review", work["observation_id"], "--public")["messages"] == 1
    assert len(twin.observations()) == 1

import json

import pytest

from digital_twin import __version__
from digital_twin.interfaces.web.page_routes import ROUTES
from digital_twin.persona.observations import add_evidence, record
from digital_twin.sessions import messages
from digital_twin.sessions.live_message import Record
from digital_twin.store.database import connect, writing
from tests.support import Twin, candidate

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


RULE = "Never use semicolons in a report"


def remembered(twin, rule=RULE):
    twin.cli("remember", rule)
    return twin.sql("SELECT id FROM observations WHERE value = ?", rule)[0][0]


def told(twin, topic):
    """All that agents and exports are given about a topic."""
    readers = [twin.window().brief, twin.tool("twin_recall", query=topic), twin.tool("twin_model"), twin.exported()]
    return str([*readers, twin.report("prepare", topic), twin.tool("twin_draft", request=topic)])


def statuses(twin):
    return [status for (status,) in twin.sql("SELECT status FROM observations ORDER BY id")]


def confirm_with_a_message(twin, observation):
    """Confirm as format 1 could: the twin's wording is a message, and evidence."""
    [(value,)] = twin.sql("SELECT value FROM observations WHERE id = ?", observation)
    with connect(twin.home) as db, writing(db):
        choice = Record.create("choice", value, private=False, mode="review")
        add_evidence(db, observation, messages.insert_live(db, "review-day", choice), value, "owner")
        db.execute("UPDATE observations SET origin = 'reviewed', reviewed_at = ?", (choice.time,))
    twin.run("export_model")


@pytest.mark.parametrize("act", [["--confirm"], ["--edit", "Prefers remote work"], ["--edit", "prefers remote work."]])
def test_the_twins_wording_never_becomes_a_message_or_a_quote(twin, act):
    observation = twin.learn(SAID)
    twin.cli("review", observation, *act)
    twin.cli("review", observation, *act)
    why = twin.report("why", observation)
    assert (twin.texts(), why["quotes"], why["evidence_count"], why["confidence"]) == ([SAID], [SAID], 1, 0.7621)
    assert "confirmed by you" in twin.cli("why", observation)


def test_confirming_makes_an_old_claim_recent(twin):
    observation = twin.learn(SAID)
    twin.sql("UPDATE messages SET written_at = '2015-01-01T10:00:00Z'")
    twin.cli("review", observation, "--confirm")
    assert twin.report("why", observation)["factors"]["recency"] > 0.99


def test_a_confirmation_stored_as_a_message_is_not_quoted_or_found(twin):
    observation = twin.learn(SAID)
    confirm_with_a_message(twin, observation)
    confirm_with_a_message(twin, observation)
    why = twin.report("why", observation)
    assert ([each["quote"] for each in why["evidence"]], why["confidence"]) == ([SAID], 0.7621)
    assert "owner_wrote" not in twin.report("prepare", "what about remote jobs")
    assert "choice" not in str(twin.report("recall", "prefers remote"))
    twin.cli("review", observation, "--reject")
    assert "Prefers remote" not in told(twin, "remote jobs")


def test_a_claim_left_with_only_such_a_confirmation_stands_without_a_quote(twin):
    observation = twin.learn(SAID)
    confirm_with_a_message(twin, observation)
    twin.cli("forget", "--text", "back to an office", "--yes")
    twin.learn("I miss the lab lunches", action="contradict", value="Misses colleagues")
    why = twin.report("why", observation)
    assert (why["value"], why["quotes"], why["evidence"]) == ("Prefers remote work", [], [])
    assert "You once said" not in told(twin, "remote jobs")


def test_edits_leave_a_history_under_the_same_id(twin):
    observation = twin.learn(SAID)
    for wording in ("I like my attic", "I like home, mostly", "I like home, mostly"):
        twin.cli("review", observation, "--edit", wording)
    why = twin.report("why", observation)
    assert [each["value"] for each in why["earlier_wordings"]] == ["Prefers remote work", "I like my attic"]
    assert why["quotes"] == ["I like home, mostly", SAID]
    assert "Prefers remote work" in twin.cli("why", observation)
    assert twin.texts() == [SAID, "I like my attic", "I like home, mostly"]
    assert "my attic" not in told(twin, "attic")
    assert not twin.propose(candidate(SAID, trait="another_name"))[0]["accepted"]


def test_an_edit_that_kept_no_history_still_shows_what_was_proposed(twin):
    observation = twin.learn(SAID)
    twin.cli("review", observation, "--edit", "I like home")
    twin.sql("DELETE FROM candidates WHERE action = 'edit'")
    assert twin.report("why", observation)["earlier_wordings"] == [{"value": "Prefers remote work", "until": None}]


@pytest.mark.parametrize("named", [["--observation", 1], ["--message", 1], ["--text", "prefers remote"]])
def test_forgetting_reaches_the_history(twin, named):
    twin.cli("review", twin.learn(SAID), "--edit", "I like home")
    twin.cli("forget", *named, "--yes")
    assert twin.files_holding("Prefers remote") == []


def test_the_history_survives_a_dump(twin, tmp_path):
    observation = twin.learn(SAID)
    twin.cli("review", observation, "--edit", "I like home")
    twin.cli("export", "json", "-o", tmp_path / "dump.json")
    other = Twin(tmp_path / "other")
    other.cli("init")
    other.cli("import", tmp_path / "dump.json")
    assert other.report("why", observation) == twin.report("why", observation)


def test_a_wording_from_its_private_days_stays_private(twin):
    observation = twin.learn(SAID)
    twin.cli("review", observation, "--private")
    twin.cli("review", observation, "--edit", "I like home")
    twin.cli("review", observation, "--edit", "I like quiet")
    twin.cli("review", observation, "--public")
    assert "I like home" not in twin.cli("why", observation)
    assert "I like home" in twin.cli("why", observation, "--private")


@pytest.mark.parametrize("act", [["--reject"], ["--edit", "Punctuate a report freely"], ["--private"]])
def test_an_overruled_rule_is_handed_to_nobody(twin, act):
    rule = remembered(twin)
    assert RULE in told(twin, "write a report with semicolons")
    twin.cli("review", rule, *act)
    assert RULE not in told(twin, "write a report with semicolons")


@pytest.mark.parametrize("undo", ["--restore", "--confirm"])
def test_rejecting_can_be_undone(twin, undo):
    twin.learn(SAID)
    new = twin.learn("I took a desk job", action="supersede", value="Likes offices")
    twin.cli("review", new, "--reject")
    assert "--restore" in twin.refusal("why", new)
    twin.cli("review", new, undo)
    assert statuses(twin) == ["superseded", "active"]
    assert "not rejected" in twin.refusal("review", new, "--restore")


def test_the_page_lists_and_restores_a_rejected_rule(twin):
    rule = remembered(twin)
    twin.cli("review", rule, "--reject")
    listed = ROUTES["GET", "/page/observations"](twin.home, {"view": "rejected"})
    assert [each["value"] for each in listed["items"]] == [RULE]
    assert ROUTES["POST", "/page/review"](twin.home, {"id": rule, "action": "restore"}) == {"result": "Restored."}
    assert twin.report("prepare", "about semicolons")["rules"] == [RULE]
    assert RULE in twin.cli("recall", "semicolons")


def test_rejecting_within_a_chain_of_changes_leaves_one_claim_current(twin):
    twin.learn(SAID)
    middle = twin.learn("I took a desk job", action="supersede", value="Likes offices")
    last = twin.learn("I work from a boat now", action="supersede", value="Works afloat")
    twin.cli("review", middle, "--reject")
    assert statuses(twin) == ["superseded", "rejected", "active"]
    twin.cli("review", last, "--reject")
    assert statuses(twin) == ["active", "rejected", "rejected"]
    twin.cli("review", last, "--restore")
    assert "history" in twin.cli("review", middle, "--restore")
    assert statuses(twin) == ["superseded", "superseded", "active"]


def test_rejecting_a_merged_observation_takes_its_duplicates_along(twin):
    kept = twin.learn(SAID)
    duplicate = twin.learn("home is where I work", trait="home", value="Favours the study")
    twin.cli("merge", duplicate, twin.learn("my desk is at home", trait="desk", value="Favours the den"))
    twin.cli("merge", kept, duplicate)
    twin.cli("review", kept, "--reject")
    assert twin.observations() == []
    assert "Favours" not in told(twin, "study den")
    assert "desk" not in str([each["summary"] for each in twin.report("sessions")])
    twin.cli("review", kept, "--restore")
    assert statuses(twin) == ["active", "superseded", "superseded"]


@pytest.mark.parametrize("act", ["--reject", "--private"])
def test_a_doubt_about_an_overruled_claim_is_not_raised(twin, act):
    observation = twin.learn(SAID)
    twin.propose({"action": "uncertain", "observation_id": observation, "value": "Is the attic meant?"})
    twin.finalize()
    assert "attic" in str(twin.exported("gaps"))
    twin.cli("review", observation, act)
    assert "attic" not in str(twin.exported("gaps"))


def test_an_export_left_by_the_first_release_is_made_again(twin):
    twin.learn(SAID)
    [(stored,)] = twin.sql("SELECT value FROM meta WHERE key = 'export'")
    stale = {**json.loads(stored.replace(SAID, "the twin's wording")), "version": __version__}
    twin.sql("UPDATE meta SET value = ? WHERE key = 'export'", json.dumps(stale))
    assert SAID in str(twin.window().brief)


@pytest.mark.parametrize("act", [["--confirm"], ["--edit", "Moved north"]])
def test_a_record_that_the_owner_vouched_for_is_not_filed_twice(twin, act):
    message_id = twin.log("an event in a calendar")["message_id"]

    def file_it():
        with connect(twin.home) as db, writing(db):
            record(db, message_id, "move", "Moved to Porto", store_private=False)

    file_it()
    twin.cli("review", 1, *act)
    file_it()
    assert statuses(twin) == ["active"]


def test_a_rejected_answer_from_the_terminal_is_found_by_nobody_until_it_is_restored(twin):
    twin.cli("interview", stdin="Raised beside the quarry in Quorvex\n")
    twin.log("the quarry is a lake now")
    twin.cli("review", 1, "--reject")
    assert "Quorvex" not in told(twin, "the quarry, and what a twin is for")
    assert "a lake now" in told(twin, "the quarry")
    twin.cli("review", 1, "--restore")
    assert "Quorvex" in str(twin.tool("twin_recall", query="quarry")["hits"])


def test_a_replaced_claim_is_no_duplicate_once_the_words_that_replaced_it_are_forgotten(twin):
    twin.learn(SAID)
    newer = twin.learn("I took a desk job", action="supersede", value="Likes offices")
    twin.learn("the canteen is great", "s2", action="confirm", observation_id=newer, value="Likes offices")
    twin.cli("forget", "--text", "desk job", "--yes")
    twin.cli("review", newer, "--reject")
    assert statuses(twin) == ["active", "rejected"]

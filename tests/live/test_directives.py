import pytest

from digital_twin import prompts
from digital_twin.live import directives
from tests.support import candidate, context_of, pasted

SECRET = "purple walrus dances"


def test_meta_stores_nothing_until_an_ordinary_prompt_follows_the_reply(twin):
    window = twin.window()
    window.say(f"#META {SECRET}")
    assert "off the record" in window.tool("twin_summary", summary=SECRET)
    assert "off the record" in window.tool("twin_propose", candidates=[{"action": "uncertain", "value": SECRET}])
    assert "Not stored" in window.say(f"queued {SECRET}", queued=True)["systemMessage"]
    window.reply(f"about {SECRET}")
    window.say("<task-notification>done</task-notification>")
    window.reply(f"more {SECRET}")
    window.exchange(f"/review {SECRET}", f"reviewed {SECRET}")
    assert "off the record" in window.status_line()
    window.exchange("back again", "Welcome back.")
    window.end()
    assert twin.texts() == ["back again", "Welcome back."]
    assert twin.files_holding(SECRET) == []


def test_meta_ends_after_a_reply_that_esc_cut_off(twin):
    window = twin.window()
    window.say(f"#meta {SECRET}")
    window.say("a new turn, with no Stop before it")
    assert twin.texts() == ["a new turn, with no Stop before it"]


def test_a_queued_meta_covers_the_turn_that_it_gets_later(twin):
    window = twin.window()
    window.say("ordinary words")
    window.say(f"#meta {SECRET}", queued=True)
    window.reply("first reply")
    window.say("typed while the agent answers the queued prompt")
    window.reply(f"about {SECRET}")
    window.exchange("later", "later reply")
    assert twin.files_holding(SECRET) == []
    assert twin.texts()[-2:] == ["later", "later reply"]


@pytest.mark.parametrize("text", ["#metaphor is my thing", "#1 priority is sleep", "# Title", "I use #meta a lot"])
def test_lookalikes_are_plain_text(twin, text):
    twin.window().say(text)
    assert twin.texts("--own") == [text]


def test_dev_stores_nothing_also_after_resume(twin):
    window = twin.window()
    window.exchange(f"#dev {SECRET}", SECRET)
    window.end()
    window.start("resume")
    assert window.say("#interview")["decision"] == "block"
    window.exchange(SECRET, SECRET)
    assert "Not stored" in window.say(f"#remember {SECRET}")["systemMessage"]
    assert window.status_line() == "twin | dev | ○ not recording (#dev)"
    assert twin.files_holding(SECRET) == []
    assert twin.report("sessions") == []


def test_dev_is_refused_and_not_stored_after_the_first_prompt(twin):
    window = twin.window()
    window.exchange("hello")
    assert "first thing" in window.say(f"#dev {SECRET}")["reason"]
    window.say("still recorded")
    assert twin.texts("--own") == ["hello", "still recorded"]
    assert twin.files_holding(SECRET) == []


def test_a_fork_records_only_from_interview(twin):
    window = twin.window(source="fork")
    assert "off the record" in window.started["systemMessage"]
    window.exchange(SECRET, SECRET)
    window.exchange("#interview ask me about bikes", "Which bike?")
    assert twin.texts() == ["ask me about bikes", "Which bike?"]


def test_reports_are_answered_with_no_model_call_and_not_stored(twin):
    window = twin.window()
    first, everything = (window.say(typed)["stopReason"] for typed in ("#commands", "#commands all"))
    assert ("#remember" in first, "#commands all" in first, "#disclosure" in first) == (True, True, False)
    assert [name for name in prompts.DIRECTIVES if f"#{name}" not in everything] == []
    answer = window.say("#status")
    assert answer["continue"] is False
    assert "readiness" in answer["stopReason"]
    assert twin.texts() == []


def test_end_finalizes_and_the_session_reopens_when_it_speaks_again(twin):
    window = twin.window()
    window.say("never going back to an office")
    window.tool("twin_propose", candidates=[candidate("never going back")])
    assert "Prefers remote work" in window.say("#end")["stopReason"]
    assert [each["status"] for each in twin.report("sessions")] == ["finalized"]
    window.say("one more thing")
    assert [each["status"] for each in twin.report("sessions")] == ["open"]


def test_mine_makes_a_paste_the_owners_own(twin):
    window = twin.window()
    window.say("From Alex:" + pasted("#meta his words"))
    window.say("#mine" + pasted("Dear Alex,\nthe tomatoes are in."))
    window.say(pasted("#mine not vouched for"))
    assert twin.texts("--own") == ["From Alex:", "Dear Alex,\nthe tomatoes are in."]
    assert len(twin.texts()) == 4


def test_remember_is_in_force_at_once_and_only_once(twin):
    window = twin.window()
    window.say("#remember Never use emoji")
    window.say("#remember never use emoji.")
    assert twin.window().brief["rules"] == [{"id": 1, "text": "Never use emoji"}]
    assert twin.observations()[0]["confidence"] == 0.9526
    assert window.say("#remember")["decision"] == "block"


def test_private_items_and_what_rests_on_them_reach_no_agent_until_reveal(twin):
    window = twin.window()
    window.exchange("hello there")
    window.say(f"#private my {SECRET} at night")
    sent = [candidate(SECRET, value=SECRET), {"action": "uncertain", "facet": "goals", "value": SECRET}]
    assert window.tool("twin_propose", candidates=sent)["accepted"] == 2
    window.reply(SECRET)
    window.exchange("on to other things")
    window.tool("twin_summary", summary=f"We spoke of {SECRET}")
    assert SECRET not in window.say("#end")["stopReason"]

    later = twin.window()
    views = [
        later.brief,
        later.tool("twin_model"),
        later.tool("twin_next_questions", count=20),
        twin.tool("twin_model"),
    ]
    views += [twin.report("show"), twin.report("sessions"), twin.refusal("why", 1)]
    assert SECRET not in str(views)
    assert not [path for path in twin.files_holding(SECRET) if path.parent.name == "model"]
    assert later.tool("twin_propose", candidates=[candidate(SECRET, trait="probe")])["refused"] == 1
    assert SECRET in twin.cli("show", "--private")

    later.exchange("#reveal")
    later.start("compact")
    assert SECRET in str(later.tool("twin_model"))
    assert SECRET not in str(twin.window().tool("twin_model"))
    later.start("resume")
    assert SECRET not in str(later.tool("twin_model"))
    later.say("said after the reveal")
    assert twin.report("messages")[-1]["private"]
    assert twin.sql("SELECT actor, action FROM audit") == [("owner", "reveal")]


def test_a_private_quote_adds_nothing_visible_to_a_public_claim(twin):
    twin.learn("never going back to an office")
    twin.log(f"#private {SECRET}")
    twin.propose(candidate(SECRET, action="confirm", context=SECRET))
    twin.finalize()
    assert [(each["evidence_count"], each["context"]) for each in twin.observations()] == [(1, None)]
    assert twin.report("why", 1, "--private")["evidence_count"] == 2


def test_only_a_person_can_grant(twin):
    assert twin.window(attended=False).say("#reveal")["decision"] == "block"
    done = twin.attempt("log_message", "--session", "s1", "--role", "user", "--content-stdin", stdin="#reveal")
    assert done.returncode == 1
    window = twin.window()
    window.reply("Scheduled.", session_crons=[{"prompt": "#reveal"}])
    assert window.say("#reveal") == {}
    assert twin.sql("SELECT * FROM audit") == []


def test_the_agent_is_reminded_when_answers_pass_with_no_candidate(twin):
    window = twin.window()
    nudges = [context_of(window.say(f"answer number {number}")) for number in range(4)]
    assert ["noticed" in each for each in nudges] == [False, False, True, False]
    assert ["twin_propose" in each for each in nudges] == [False, False, False, True]
    for number in range(5):
        assert context_of(window.say(f"further answer {number}")) == ""
        window.tool("twin_propose", candidates=[candidate(f"further answer {number}")])


@pytest.mark.parametrize("opening", ["#private:", "#Private—", "#remember #private ", "#private #mine "])
def test_a_guard_counts_however_it_is_punctuated_or_stacked(twin, opening):
    twin.window().say(opening + SECRET)
    assert [(each["text"], each["private"]) for each in twin.report("messages")] == [(SECRET, True)]
    assert SECRET not in str(twin.window().brief)


def test_replaying_an_old_message_does_not_end_meta(twin):
    twin.log("one", "s1", "user", "--uuid", "u-1")
    twin.log("#meta hush")
    twin.log("one", "s1", "user", "--uuid", "u-1")
    assert not twin.log(SECRET, role="assistant")["stored"]


def test_doubts_and_declined_topics_after_a_private_exchange_are_private(twin):
    window = twin.window()
    window.exchange(f"#private {SECRET}")
    window.say("on to other things")
    window.tool("twin_next_questions", decline=[SECRET])
    window.tool("twin_propose", candidates=[{"action": "uncertain", "facet": "goals", "value": SECRET}])
    window.end()
    assert SECRET not in str([twin.window().brief, twin.exported("gaps")])


def test_every_directive_that_a_prompt_can_name_has_a_handler():
    assert directives.DIRECTIVES.keys() == prompts.DIRECTIVES
    assert prompts.REPORTS < prompts.DIRECTIVES

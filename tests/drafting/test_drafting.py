"""Mira, Herr Braun and the Toms are invented."""

import json
from email.utils import formatdate

import pytest

from tests.support import OWNER, candidate, context_of, mail, pasted, whatsapp

ME, BRAUN = "mira@okafor.example", "Klaus Braun <braun@fliesen.example>"
GERMAN = "Sehr geehrter Herr Braun,\n\n{}\n\nMit freundlichen Grüßen\nMira Okafor"
DRAFT = "Hello Tom! I am so sorry, but the delivery of the blue bowls is going to slip by a week. Many thanks!"


@pytest.fixture
def writer(twin):
    bodies = [
        "die Lieferung der Kobaltfliesen verzögert sich leider, und ich bitte Sie um etwas Geduld.",
        "vielen Dank für Ihre Nachricht. Ich sende Ihnen die Rechnung über 4800 Euro noch heute.",
    ]
    box = "".join(mail(ME, GERMAN.format(body), f"m{n}", to=BRAUN, day=14 + n) for n, body in enumerate(bodies))
    said = ["hey tom, the delivery is late because of my divorce", "hey tom, i think that the gig was great", "ok"]
    chat = whatsapp(*(line for text in said for line in ("Tom Reyes: how is it going?", f"{OWNER}: {text}")))
    twin.cli("import", twin.file("sent.mbox", box), twin.file("chat.txt", chat), "--me", ME)
    twin.log("I always tell people about a late delivery early")
    twin.propose(
        [
            candidate("Lieferung der Kobaltfliesen verzögert", trait="tiles", value="Kobaltfliesen delivery is late"),
            candidate("because of my divorce", trait="divorce", value="A divorce made a delivery late"),
            candidate("about a late delivery early", trait="candour", value="Warns early of a late delivery"),
        ]
    )
    for rule in ("Never apologise twice", "Give Braun no discount"):
        twin.log(f"#remember {rule}")
    twin.finalize()
    return twin


def test_each_bundle_has_that_persons_language_and_none_of_the_others_affairs(writer):
    german, english = (writer.tool("twin_draft", request="the delivery is late", to=to) for to in ("Braun", "tom"))
    manner = ("language", "greeting", "form_of_address", "register", "mail_seen_until")
    assert [german[key] for key in manner] == ["de", "Sehr geehrter Herr Braun,", "Sie", "mail", "2024-03-15"]
    assert german["sign_off"].startswith("Mit freundlichen Grüßen")
    assert (english["language"], english["greeting"].rstrip(","), english["register"]) == ("en", "hey tom", "chat")
    assert [len(german["examples"]), len(english["examples"])] == [2, 3]
    assert {each["claim"] for each in german["facts"]} == {
        "Kobaltfliesen delivery is late",
        "Warns early of a late delivery",
    }
    assert german["rules"] == ["Give Braun no discount", "Never apologise twice"]
    assert not [word for word in ("divorce", "gig", "Reyes") if word in json.dumps(german)]
    assert not [word for word in ("Kobalt", "4800", "Braun") if word in json.dumps(english)]


@pytest.mark.parametrize("register", ["mail", "chat"])
def test_a_stranger_sees_no_affairs_in_messages_to_others(writer, register):
    bundle = writer.tool("twin_draft", request="the delivery is late", to="new@client.example", register=register)
    assert bundle["examples"] == []
    assert bundle["examples_to_others_with_content_blanked"] == {"mail": [], "chat": ["ok"]}[register]
    assert not [word for word in ("divorce", "gig", "Kobalt", "4800", "Braun") if word in json.dumps(bundle)]


def test_an_ambiguous_name_is_a_question(writer):
    writer.cli("import", writer.file("other.txt", whatsapp("Tom Berg: hello", f"{OWNER}: hi there", day=20)))
    asked = writer.tool("twin_draft", request="say hello", to="Tom")
    assert [each["to"] for each in asked["options"]] == ["=Tom Reyes", "=Tom Berg"]
    assert writer.tool("twin_draft", request="say hello", to="=Tom Berg")["to"] == "Tom Berg"


def test_the_check_flags_what_nobody_gave_it(twin):
    checked = twin.tool("twin_voice_check", draft="It ships on 3 May, for £90.", request="it slips", thread="£90, yes?")
    assert checked["unsupported"] == ["3 May"]
    assert checked["verdict"] == "too little to tell"


def test_a_draft_that_comes_back_in_sent_mail_is_not_the_owners(twin):
    twin.tool("twin_voice_check", draft=DRAFT)
    sent = mail(ME, DRAFT.replace("Many thanks!", "Cheers"), "a", Date=formatdate())
    sent += mail(ME, "I am so glad of the blue sky.", "b", Date=formatdate()) + mail(ME, DRAFT, "long before")
    twin.cli("import", twin.file("sent.mbox", sent), "--me", ME)
    assert twin.texts("--own") == [DRAFT, "I am so glad of the blue sky."]


def test_only_the_owners_edits_are_learned_from_the_version_they_sent(writer):
    window = writer.window()
    window.tool("twin_voice_check", draft=DRAFT, to="Tom")
    answer = window.say("#mine" + pasted("tom, the delivery of the blue bowls is going to slip, blame the kiln gods"))
    assert "only the owner's changes" in context_of(answer)
    results = window.tool("twin_propose", candidates=[candidate("the blue bowls"), candidate("blame the kiln gods")])
    assert [each["accepted"] for each in results["results"]] == [False, True]
    to_tom, to_braun = (writer.tool("twin_draft", request="x", to=to)["owner_edits"] for to in ("Tom", "Braun"))
    assert "took out the exclamation marks" in to_braun
    assert ("kiln gods" in str(to_tom), "kiln gods" in str(to_braun)) == (True, False)


def test_a_draft_off_the_record_leaves_a_fingerprint_and_no_text(twin):
    window = twin.window()
    window.say("#meta draft this")
    window.tool("twin_voice_check", draft=DRAFT, to="Tom")
    assert twin.files_holding("blue bowls") == []
    window.say(f"#mine {DRAFT}")
    assert twin.texts("--own") == []


def test_a_replay_withholds_the_answer_and_a_low_rating_opens_a_gap(twin):
    lines = [
        f"{OWNER}: an earlier message of mine",
        "Tom: coming on Sunday?",
        f"{OWNER}: not a chance, kiln day, sorry",
    ]
    twin.cli("import", twin.file("chat.txt", whatsapp(*lines, f"{OWNER}: later words")))
    window = twin.window()
    window.say("#calibrate with replies")
    given = window.tool("twin_rehearse")
    assert given["received"] == "Tom: coming on Sunday?"
    assert [text in str(given) for text in ("earlier message", "kiln day", "later words")] == [True, False, False]
    assert "withheld" in twin.tool("twin_recall", query="Sunday", session_id=window.key)

    window.tool("twin_rehearse", draft="Yes, I would love to!")
    shown = window.reply("Over to you.")["systemMessage"]
    assert "I would love to" in shown
    assert "kiln day" in shown
    assert "Rated 1" in window.say("1")["stopReason"]
    window.end()
    assert "coming on Sunday" in str(twin.exported("gaps"))


def test_what_was_studied_can_be_replayed_to_another_agent(twin):
    lines = [f"{OWNER}: I fire on Fridays", "Tom: coming on Sunday?", f"{OWNER}: not a chance, kiln day, sorry"]
    twin.cli("import", twin.file("chat.txt", whatsapp(*lines)))
    reader = twin.window()
    reader.say("#study all")
    reader.tool("twin_study", all=True)
    reader.tool("twin_propose", candidates=[candidate("fire on Fridays")])
    assert reader.tool("twin_study", all=True)["done"]
    reader.say("#calibrate with replies")
    assert "no answered message left" in reader.tool("twin_rehearse")
    fresh = twin.window()
    fresh.say("#calibrate with replies")
    assert fresh.tool("twin_rehearse")["received"] == "Tom: coming on Sunday?"


def test_a_copy_or_a_lower_case_name_brings_no_other_persons_affairs(writer):
    copied = mail(ME, "hey tom, your loan is overdue", "cc", to="Tom Reyes <tom@x.example>", Cc=BRAUN, day=25)
    writer.cli("import", writer.file("cc.mbox", copied))
    writer.learn("tom owes me for the delivery", trait="debt", value="Is owed money for a delivery")
    bundle = writer.tool("twin_draft", request="Tom will make the delivery", to="Herr Braun")
    assert (bundle["language"], "loan" in str(bundle), "owed" in str(bundle)) == ("de", False, False)


def test_a_turn_of_phrase_shared_with_a_draft_is_still_the_owners(twin):
    twin.tool("twin_voice_check", draft="let me know what you think")
    long = "I have been through all the figures twice and they still look odd to me, so let me know what you think"
    twin.cli("import", twin.file("sent.mbox", mail(ME, long, "a", Date=formatdate())), "--me", ME)
    assert twin.texts("--own") == [long]


def test_a_draft_typed_back_is_not_the_owners(twin):
    window = twin.window()
    window.tool("twin_voice_check", draft=DRAFT)
    window.say(f"{DRAFT} but make it warmer")
    assert twin.texts("--own") == ["but make it warmer"]


def test_a_first_interview_is_enough_for_some_style(twin):
    twin.log("#mine hiya Tom, the bike is done. ta, Nora")
    twin.learn("it was proper lush", facet="slang", trait="lush", value="Says proper lush")
    twin.log("Reply to Tom: his wheel is late")
    to_tom, to_ann = (twin.tool("twin_draft", request="the wheel is late", to=to) for to in ("Tom", "Ann"))
    assert [each["text"] for each in to_tom["examples"]] == ["hiya Tom, the bike is done. ta, Nora"]
    assert (to_ann["style"], "bike" in str(to_ann)) == (["Says proper lush"], False)
    assert "Reply to" not in str(
        twin.tool("twin_prepare", request="Reply to Tom: his wheel is late").get("owner_wrote")
    )


@pytest.mark.parametrize("scope", ["home", "working", "full"])
def test_a_claim_whose_quote_names_someone_else_stays_out_of_every_scope(writer, scope):
    writer.learn("I let Braun pay the invoice late", facet="preferences", trait="terms", value="Allows a late invoice")
    theirs, others = (
        json.dumps(writer.tool("twin_draft", ("--scope", scope), request="the late invoice", to=to)["facts"])
        for to in ("Braun", "tom")
    )
    assert "Allows a late invoice" in theirs
    assert "Allows a late invoice" not in others


def test_the_day_of_a_private_mail_is_not_given_away(twin):
    twin.cli("import", twin.file("private.mbox", mail(ME, "the scan was clear", "a", day=25)), "--me", ME, "--private")
    assert twin.tool("twin_draft", request="say hello")["mail_seen_until"] is None
    twin.cli("import", twin.file("sent.mbox", mail(ME, "the bowls are ready", "b", day=14)), "--me", ME)
    assert twin.tool("twin_draft", request="say hello")["mail_seen_until"].endswith("-14")


def test_a_check_during_impersonation_works_and_keeps_no_word_of_a_guests(twin):
    window = twin.window()
    window.exchange("#impersonate")
    checked = window.tool("twin_voice_check", draft=f"{DRAFT} £90", to="Zenobia", request="quince", thread="medlar")
    assert (checked["verdict"], checked["unsupported"]) == ("too little to tell", ["£90"])
    assert [twin.files_holding(words) for words in ("blue bowls", "Zenobia", "quince", "medlar")] == [[]] * 4
    twin.window().say(f"#mine {DRAFT}")
    assert DRAFT not in twin.texts("--own")


@pytest.mark.parametrize("name", ["T", "To", "Rey", "tom r"])
def test_the_start_of_a_name_is_a_question(writer, name):
    asked = writer.tool("twin_draft", request="say hello", to=name)
    assert (set(asked), asked["options"][0]["to"]) == ({"question", "options"}, "=Tom Reyes")
    stranger = writer.tool("twin_draft", request="say hello", to=f"={name}")
    assert (stranger["examples"], stranger["latest_from_them"]) == ([], [])
    assert "someone new" in stranger["to_note"]


def test_two_contacts_of_one_name_keep_their_own_threads(twin):
    for folder, affair in (("a", "divorce"), ("b", "mortgage")):
        chat = whatsapp("Sam: hi", f"Sam: about my {affair}", f"{OWNER}: sorry about the {affair}")
        twin.cli("import", twin.file(f"{folder}/WhatsApp Chat with Sam.txt", chat))
    twin.log("a note")
    twin.propose(candidate("sorry about the divorce", trait="divorce", value="Is sorry about a divorce"))
    twin.finalize()
    names = [each["to"] for each in twin.tool("twin_draft", request="hello", to="Sam")["options"]]
    bundles = [str(twin.tool("twin_draft", request="sorry", to=name)) for name in names]
    assert [("divorce" in each, "mortgage" in each) for each in bundles] == [(True, False), (False, True)]
    twin.cli("people", "--merge", *(name[1:] for name in names))
    assert len(twin.tool("twin_draft", request="sorry", to="Sam")["examples"]) == 2


@pytest.mark.parametrize(
    ("name", "rule"),
    [("Jo", "Lend Jo nothing"), ("Will", "Will gets no discount"), ("王伟", "别给王伟打折"), ("أحمد", "لا خصم لأحمد")],
)
@pytest.mark.parametrize("flags", [(), ("--private",)])
def test_a_rule_reaches_only_the_one_whom_it_names(writer, name, rule, flags):
    writer.cli("import", writer.file("new.txt", whatsapp(f"{name}: hello", f"{OWNER}: hi there", day=20)), *flags)
    for each in (rule, "I will always sign off"):
        writer.log(f"#remember {each}")
    writer.finalize()
    rules = writer.tool("twin_draft", request="hello", to="Tom")["rules"]
    assert rules == ["I will always sign off", "Never apologise twice"]
    if not flags:
        assert rule in writer.tool("twin_draft", request="hello", to=name)["rules"]


@pytest.mark.parametrize("to", ["Zork", "Dear", "Mr", "Mr Zork"])
@pytest.mark.parametrize("register", ["mail", "chat", "prose"])
def test_an_unknown_name_is_given_no_note_and_no_sample_for_someone_else(twin, to, register):
    twin.log("#mine Dear Mr Lee, the biopsy is back")
    twin.cli("import", twin.file("diary.md", "Tom told me about his divorce today, and I did not know what to say."))
    assert twin.tool("twin_draft", request="hello", to=to, register=register)["examples"] == []
    assert "biopsy" in str(twin.tool("twin_draft", request="hello", to="Mr Lee", register=register)["examples"])
    assert "divorce" in str(twin.tool("twin_draft", request="an essay", register="prose")["examples"])

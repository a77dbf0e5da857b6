import json
import shlex
import sys
from datetime import date, timedelta

import pytest

from tests.support import OWNER, mail, whatsapp

ME, TOMAS, ANA = f"{OWNER} <mira@okafor.example>", "Tomas Reyes <tomas@reyes.example>", "Ana Lima <ana@lima.example>"
QUESTION = "When will the bowls be ready?"
PROMISE = {"promise": "Send the price list", "quote": "I will send the price list", "due": "friday"}
SECTIONS = ("waiting_on_you", "promised", "waiting_for", "events", "due")


def import_mail(twin, *mails, name="box.mbox"):
    known = mail(ME, "Good to meet you both.", "first", to=f"{TOMAS}, {ANA}", day=1, Subject="Hello")
    twin.cli("import", twin.file(name, known + "".join(mails)), "--me", "mira@okafor.example")


def on(twin, day, *flags):
    return twin.report("today", "--as-of", f"2024-03-{day}", *flags)


def quotes(report, section="waiting_on_you"):
    return [item["quote"] for item in report[section]]


def chat_lately(twin, *lines, flags=(), days_ago=1):
    day = date.today() - timedelta(days_ago)
    text = whatsapp(*lines).replace("14/03/2024", f"{day:%d/%m/%Y}")
    twin.cli("import", twin.file("WhatsApp Chat with Tomas Reyes.txt", text), "--date-order", "dmy", *flags)


def open_chat(twin, **options):
    chat_lately(twin, f"{OWNER}: I will send the price list", f"Tomas Reyes: {QUESTION}", **options)


def test_a_question_waits_with_its_quote_person_and_age_until_it_is_answered(twin):
    import_mail(twin, mail(TOMAS, f"How are you? {QUESTION}", "a", to=ME), mail(ME, "Soon.", "b", day=20))
    [item] = on(twin, 17)["waiting_on_you"]
    assert (item["quote"], item["person"], item["age_days"]) == (QUESTION, "Tomas Reyes", 3)
    assert quotes(on(twin, 12)) == quotes(on(twin, 22)) == []


@pytest.mark.parametrize(
    "answer",
    [
        {"Subject": "AW: [studio] Re: Kiln"},
        {"Subject": "回复：Kiln", "to": "tomas@elsewhere.example"},
        {"Subject": "Monday then", "In_Reply_To": "<a@mail.example>"},
        {"Subject": ""},
    ],
)
def test_mail_is_answered_under_any_prefix_or_address(twin, answer):
    import_mail(twin, mail(TOMAS, QUESTION, "a", to=ME), mail(ME, "On Monday.", "b", day=15, **answer))
    assert quotes(on(twin, 17)) == []


def test_mail_about_something_else_is_noted_but_is_no_answer(twin):
    import_mail(twin, mail(TOMAS, QUESTION, "a", to=ME), mail(ME, "It is paid.", "b", day=15, Subject="Invoice"))
    assert [item["quote"] for item in on(twin, 17)["waiting_on_you"] if "in_touch_since" in item] == [QUESTION]


def test_the_owner_no_longer_waits_for_someone_who_has_written_under_another_subject(twin):
    import_mail(twin, mail(ME, QUESTION, "a"), mail(TOMAS, "In May.", "b", to=ME, day=18, Subject="Dates"))
    unrelated = mail(ANA, "It is paid.", "c", to=ME, day=13, Subject="Invoice")
    import_mail(twin, unrelated, name="more.mbox")
    assert quotes(on(twin, 17), "waiting_for") == [QUESTION]
    assert quotes(twin.tool("twin_tasks", action="today", text="2024-03-17"), "waiting_for") == [QUESTION]
    assert quotes(on(twin, 19), "waiting_for") == []


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("Can we meet tomorrow?", 15),
        ("The fair is on Monday. Are you able to attend?", 18),
        ("I saw Ana today. Can you join us on March 21st?", 21),
        ("Are you free next Friday or the 3rd?", 28),
        ("Can you send the list by tomorrow?", 28),
    ],
)
def test_an_invitation_is_over_with_its_day_and_a_late_request_is_not(twin, text, last_day):
    import_mail(twin, mail(TOMAS, text, "a", to=ME))
    assert [len(quotes(on(twin, day))) for day in (last_day, last_day + 1)] == [1, 0]


def test_strangers_crowds_lists_newsletters_and_copies_never_wait(twin):
    crowd = ", ".join([ME, *(f"guest{number}@party.example" for number in range(6))])
    import_mail(
        twin,
        mail("sales@clay.example", QUESTION, "a", to=ME, Subject="One"),
        mail(TOMAS, "Who can come on Friday?", "b", to=crowd, Subject="Two"),
        mail(TOMAS, "Who has a spare wheel?", "c", to="potters@list.example", Subject="Three"),
        mail(TOMAS, "Want our new menu?\n\nUnsubscribe here.", "d", to=ME, Subject="Four"),
        mail(TOMAS, "Ana, can you pay Mira?", "e", to=ANA, Cc=ME, Subject="Five"),
        mail(TOMAS, "Can you write again later?", "f", to=ME, Subject="Six", Auto_Submitted="auto-replied"),
        mail(TOMAS, "Mira, can you come too?", "g", to=ANA, Cc=ME, Subject="Seven"),
    )
    assert quotes(on(twin, 17)) == ["Mira, can you come too?"]


def test_the_owners_question_is_awaited_unless_the_export_lacks_received_mail(twin):
    import_mail(twin, mail(ME, "Which blue do you want?", "a"))
    assert quotes(on(twin, 18), "waiting_for") == []
    news = mail(ANA, "The shop is open.", "b", to=ME, Subject="Shop")
    import_mail(twin, news, mail(TOMAS, "Dark.", "c", to=ME, day=20, Subject="Re: Kiln"), name="inbox.mbox")
    assert quotes(on(twin, 18), "waiting_for") == ["Which blue do you want?"]
    assert quotes(on(twin, 22), "waiting_for") == []


def test_in_chat_any_later_message_answers_and_a_group_must_name_the_owner(twin):
    one = whatsapp("Tomas Reyes: are the cups dry yet?", f"{OWNER}: mm", f"Tomas Reyes: {QUESTION}")
    group = whatsapp(f"{OWNER}: hello", "Ana Lima: Mira can you drive?", "Ben Ode: who has the key?")
    for name, text in (("Tomas Reyes", one), ("Studio", group)):
        twin.cli("import", twin.file(f"WhatsApp Chat with {name}.txt", text))
    assert sorted(quotes(on(twin, 15))) == ["Mira can you drive?", QUESTION]


def test_a_stale_export_says_so_and_lists_nothing_old(twin):
    import_mail(twin, mail(TOMAS, QUESTION, "a", to=ME))
    report = twin.report("today")
    assert not any(report[section] for section in SECTIONS)
    assert report["sources"][0]["stale"]
    assert f"--as-of {report['sources'][0]['until']}" in report["caution"]


def test_events_and_due_tasks_of_the_day_are_listed_and_can_be_dismissed(twin):
    today = date.today()
    events = [("Fair", -1, 2, ""), ("Market", 0, 1, "STATUS:CANCELLED\n"), ("Class", 1, 2, ""), ("Firing", -1, 0, "")]
    listed = "".join(
        f"BEGIN:VEVENT\nUID:{name}\nSUMMARY:{name}\n{more}DTSTART;VALUE=DATE:{today + timedelta(start):%Y%m%d}\n"
        f"DTEND;VALUE=DATE:{today + timedelta(end):%Y%m%d}\nEND:VEVENT\n"
        for name, start, end, more in events
    )
    twin.cli("import", twin.file("studio.ics", f"BEGIN:VCALENDAR\n{listed}END:VCALENDAR\n"))
    task = twin.tool("twin_suggest", form="recurrence", name="sweep", text="Sweep the studio", every="day")
    twin.sql("UPDATE tasks SET status = 'approved', due_at = '2024-03-01' WHERE id = ?", task["id"])
    report = twin.report("today")
    assert [quote.partition(",")[0] for quote in quotes(report, "events")] == ["Fair"]
    assert quotes(report, "due") == ["sweep: Sweep the studio"]
    twin.cli("today", "--dismiss", report["events"][0]["id"], report["due"][0]["id"])
    assert "Nothing is known to be open" in twin.cli("today")


def test_an_item_is_dismissed_and_brought_back_and_the_brief_follows(twin):
    open_chat(twin)
    [item] = twin.tool("twin_tasks", action="today")["waiting_on_you"]
    assert twin.window().brief["today"].startswith("1 waiting on the owner")
    assert "no item 'm999'" in twin.refusal("today", "--dismiss", item["id"], "m999")
    twin.tool("twin_tasks", action="dismiss", text=item["id"])
    assert QUESTION not in twin.cli("today")
    assert QUESTION in twin.cli("today", "--all")
    assert "today" not in twin.window().brief
    twin.cli("today", "--bring-back", item["id"])
    assert QUESTION in twin.cli("today")


def test_a_persons_page_has_what_is_open_with_them(twin):
    open_chat(twin)
    assert quotes(twin.report("about", "Tomas")["open"]) == [QUESTION]
    assert quotes(twin.tool("twin_model", part="Tomas Reyes")["open"]) == [QUESTION]
    assert "Waiting on you" in twin.cli("about", "Tomas")


def test_guests_and_other_projects_get_none_of_it(twin):
    open_chat(twin)
    twin.propose([PROMISE])
    guest = twin.window()
    guest.say("#impersonate")
    for window in (guest, twin.window(scope="working")):
        window.start("compact")
        assert "today" not in window.brief
        told = json.dumps(window.tool("twin_model", part="Tomas Reyes"))
        assert "bowls" not in told
        assert "price" not in told
    assert "withheld" in twin.tool("twin_tasks", ("--scope", "working"), action="today")
    [(promise_id,)] = twin.sql("SELECT id FROM tasks")
    assert "no task" in twin.tool("twin_tasks", ("--scope", "working"), id=promise_id)


def test_items_follow_their_message_into_privacy(twin):
    open_chat(twin)
    twin.propose([PROMISE])
    open_chat(twin, flags=["--private"])
    assert "today" not in twin.window().brief
    for told in (twin.cli("today", "--all"), twin.cli("export", "json"), str(twin.tool("twin_tasks", action="today"))):
        assert "bowls" not in told
        assert "price" not in told
    assert len(twin.report("today", "--private")["promised"]) == 1


def test_forgetting_a_message_takes_its_items(twin):
    open_chat(twin)
    twin.propose([PROMISE])
    report = twin.report("today")
    items = report["promised"] + report["waiting_on_you"]
    twin.cli("today", "--dismiss", *(item["id"] for item in items))
    for item in items:
        twin.cli("forget", "--message", item["message_id"], "--yes")
    assert twin.sql("SELECT * FROM tasks") == []
    assert twin.files_holding("price list") == []


@pytest.mark.parametrize("what", [("--source", "1"), ("--person", "Tomas Reyes"), ("--text", "Tomas Reyes")])
def test_the_brief_does_not_count_new_messages_in_place_of_forgotten_ones(twin, what):
    open_chat(twin)
    twin.cli("forget", *what, "--yes")
    window = twin.window()
    window.exchange("The kiln is cooling.")
    assert "today" not in twin.window().brief


def test_the_brief_still_counts_what_was_not_forgotten(twin):
    chat_lately(twin, f"{OWNER}: hello", f"{OWNER}: I will send the price list", f"Tomas Reyes: {QUESTION}")
    twin.propose([PROMISE])
    twin.cli("forget", "--text", "price list", "--yes")
    assert twin.window().brief["today"].startswith("1 waiting on the owner, by")


def test_a_promise_needs_a_receipt_is_filed_once_and_lapses(twin):
    import_mail(twin, mail(ME, "Yes, I will send the price list on Friday.", "a", day=13))
    wrong = [{**PROMISE, "quote": "I shall post it"}, {**PROMISE, "due": "soon"}, {**PROMISE, "due": "2020-01-01"}]
    results = twin.propose([PROMISE, PROMISE, *wrong, {"kept": "p99", "quote": "Here it is"}])
    assert [each["accepted"] for each in results] == [True, True, False, False, False, False]
    [item] = on(twin, 14)["promised"]
    assert [each["promise_id"] for each in results[:2]] == [item["id"]] * 2
    assert (item["promise"], item["person"], item["due"]) == ("Send the price list", "Tomas Reyes", "2024-03-15")
    later = on(twin, 31)
    assert (later["promised"], later["lapsed_promises"]) == ([], 1)


def test_a_study_closes_a_promise_whose_keeping_it_read_first(twin):
    import_mail(twin, mail(ME, "Here is the price list.", "b", day=20, Subject="Prices"))
    window = twin.window()
    while not window.tool("twin_study", all=True)["done"]:
        pass
    import_mail(twin, mail(ME, "Yes, I will send the price list on Friday.", "a", day=13), name="older.mbox")
    window.tool("twin_study", all=True)
    assert window.tool("twin_propose", candidates=[PROMISE])["accepted"] == 1
    [unsettled] = window.tool("twin_study", all=True)["promises"]
    assert "ME: Here is the price list." in unsettled["later"][0]
    receipts = [{"kept": unsettled["id"], "quote": quote} for quote in ("Good to meet you", "Here is the price list")]
    assert [each["accepted"] for each in window.tool("twin_propose", candidates=receipts)["results"]] == [False, True]
    assert (len(on(twin, 18)["promised"]), len(on(twin, 22)["promised"])) == (1, 0)


def test_a_stock_phrase_cannot_tie_a_promise_to_the_wrong_person(twin):
    posted = "I will keep you posted."
    import_mail(twin, mail(ME, f"It is drying. {posted}", "a"), mail(ME, f"Not yet. {posted}", "b", to=ANA, day=15))
    window = twin.window()
    window.tool("twin_study", all=True)
    sent = [{"promise": "Tell Ana", "quote": quote} for quote in (posted, f"Not yet. {posted}")]
    assert [each["accepted"] for each in window.tool("twin_propose", candidates=sent)["results"]] == [False, True]
    assert [item["person"] for item in on(twin, 17)["promised"]] == ["Ana Lima"]


def test_a_study_with_another_model_files_and_closes_promises(twin):
    kept = mail(TOMAS, "Thanks for the list.", "b", to=ME, day=20)
    import_mail(twin, mail(ME, "Yes, I will send the price list on Friday.", "a", day=13), kept)
    script = (
        'import json, re, sys\nasked = re.search(r\'"id":"(p\\d+)\', sys.stdin.read())\n'
        f"print(json.dumps([{{'kept': asked[1], 'quote': 'Thanks for the list'}} if asked else {PROMISE!r}]))"
    )
    twin.cli("study", "--all", "--with", shlex.join([sys.executable, str(twin.file("model.py", script))]))
    assert (len(on(twin, 18)["promised"]), len(on(twin, 22)["promised"])) == (1, 0)


def test_many_items_fit_one_screen(twin):
    asked = [mail(TOMAS, f"Is order {n} ready? " * 20, f"m{n}", to=ME, Subject=f"Order {n}") for n in range(30)]
    import_mail(twin, *asked)
    screen = twin.cli("today", "--as-of", "2024-03-15")
    assert len(screen.splitlines()) < 24
    assert "--all shows 25 more" in screen
    assert len(on(twin, 15)["waiting_on_you"]) == 30

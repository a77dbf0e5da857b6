"""The page's portrait, today, teaching, inbox, calibration and voice. Everyone here is invented."""

import json
import shlex
import subprocess
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from digital_twin.calibration import rounds
from digital_twin.review import claim_views
from digital_twin.sessions.caller import Caller
from digital_twin.setup.init import initialise
from tests.benchmarks.seeding import twin_with_observations
from tests.integration.test_page import HOSTILE, opened, press, shows, visit
from tests.integration.test_page import browser as browser
from tests.integration.test_page import page as page
from tests.support import OWNER, Twin, fact, whatsapp

FACTS = [
    fact("my cat Biscuit sleeps on the kiln", "pets", "Has a cat, Biscuit", facet="relationships"),
    fact("I keep two hens behind the studio", "pets", "Keeps two hens", facet="hobbies"),
    fact("I swim at the lido every week", "sport", "Swims every week", facet="hobbies"),
]


@pytest.fixture
def twin(tmp_path):
    twin = Twin(tmp_path)
    initialise(twin.home, OWNER)
    return twin


def card(page, text):
    return page.locator("article", has_text=text)


def portrait_lines(twin):
    return [line["text"] for line in claim_views.portrait_of(twin.home)["lines"]]


def test_a_line_opens_its_receipts_and_is_edited_or_struck(browser, twin):
    cat, hens, swims = twin.know(*FACTS)
    written = [{"text": "She lives with animals.", "cites": [cat, hens]}, {"text": "She swims.", "cites": [swims]}]
    twin.tool("twin_propose", portrait=written)
    with opened(browser, twin) as page:
        page.get_by_text("She lives with animals.").click()
        expect(page.locator(".line blockquote")).to_have_text([FACTS[0]["quote"], FACTS[1]["quote"]])
        press(page, "Edit this line")
        page.get_by_label("This line in your own words").fill(f"A cat and hens {HOSTILE}")
        press(page, "Save")
        expect(page.locator(".line > summary").first).to_contain_text(f"A cat and hens {HOSTILE}")
        press(page, "Strike it")
        expect(page.locator(".line > summary")).to_have_text(["She swims."])
        press(page, "Undo")
        expect(page.locator(".line")).to_have_count(2)
        assert portrait_lines(twin) == [f"A cat and hens {HOSTILE}", "She swims."]

        page.get_by_role("link", name="Pets 2").click()
        expect(page.locator("h1")).to_have_text("Pets")
        expect(page.locator("article h3")).to_have_text(["Keeps two hens", "Has a cat, Biscuit"])
        assert "pets" not in page.url.lower()


def test_an_item_of_today_opens_its_conversation_and_is_dismissed(browser, twin):
    yesterday = date.today() - timedelta(days=1)
    said = [(OWNER, "the bowls are ready"), ("Tomas", "could you bring two spare bowls?")]
    rows = [
        {"speaker": who, "text": text, "conversation": "Tomas", "timestamp": f"{yesterday}T10:0{minute}:00"}
        for minute, (who, text) in enumerate(said)
    ]
    twin.import_rows(rows, "--me", OWNER)
    with opened(browser, twin) as page:
        page.get_by_text("Its conversation").click()
        expect(page.locator(".today .message.marked p")).to_have_text(said[1][1])
        press(page, "Dismiss")
        shows(page, "Nothing is known to be open")
        assert twin.report("today")["waiting_on_you"] == []
        press(page, "Undo")
        shows(page, "Waiting on you")


def test_an_empty_twin_takes_an_export_and_shows_a_command_that_runs(page, twin):
    export = twin.file("chat with Tomas.txt", whatsapp(f"Mo: the tenmoku {HOSTILE}", "Tomas: good", "Mo: thanks"))
    page.get_by_label("Drop an export here").set_input_files(export)
    shows(page, "Which of these is you?")
    visit(page, "Teach")
    press(page, "Mo")
    expect(page.locator(".counts > *")).to_have_text(["2", "yours", "1", "other people’s, kept as context"])
    shows(page, f"the tenmoku {HOSTILE}")

    *program, command = shlex.split(page.locator(".next code").last.text_content())
    assert command == "start"
    elsewhere = {"cwd": twin.scratch, "env": {"HOME": twin.env["HOME"]}}
    assert b"uploaded:chat with Tomas.txt" in subprocess.check_output([*program, "sources"], **elsewhere)
    visit(page, "Sources")
    expect(page.locator("article h3")).to_have_text("chat with Tomas.txt")


def test_an_upload_shows_its_progress_and_a_file_over_the_limit_is_not_sent(page):
    state = {"limit": 10, "too_large": "That is too large.", "stage": "read", "records": 3000}
    held = []
    page.route("**/page/upload?", lambda route: route.fulfill(json=state))
    page.route(lambda address: "/page/upload?name" in address, lambda route: held.append(route))
    visit(page, "Teach")
    chooser = page.get_by_label("Drop an export here")
    chooser.set_input_files({"name": "big.txt", "mimeType": "text/plain", "buffer": b"x" * 11})
    shows(page, "That is too large.")
    chooser.set_input_files({"name": "small.txt", "mimeType": "text/plain", "buffer": b"x"})
    shows(page, "3,000 messages read")
    [sent] = held
    assert "small.txt" in sent.request.url
    sent.continue_()
    expect(page.locator("progress")).to_have_count(0)


def test_the_interview_makes_a_first_portrait_and_goes_on_later(page, twin):
    page.get_by_label("Your answer").fill("To answer my customers")
    page.get_by_label("Which is nearest?").select_option("writing")
    press(page, "Save and go on")
    expect(page.locator(".line > summary")).to_have_text(["Goals: To answer my customers."])
    shows(page, "Tell the story of your life")
    press(page, "Skip")
    shows(page, "changed direction")
    page.get_by_label("Your answer").fill("The day that the kiln cracked")
    visit(page, "Teach")
    press(page, "Save and go on")
    page.locator(".line > summary", has_text="kiln cracked").click()
    page.get_by_role("link", name="The day that the kiln cracked").click()
    expect(page.locator("h1")).to_have_text("The day that the kiln cracked")
    expect(page.locator("main")).not_to_contain_text("turning_point")


def test_the_inbox_groups_by_subject_keeps_an_edit_and_undoes_a_rejection(page, twin):
    twin.know(*FACTS)
    visit(page, "Inbox")
    expect(page.locator("section.card h2")).to_have_text(["Pets", "Sport"])
    press(card(page, "Keeps two hens"), "Edit")
    page.get_by_label("In your own words").fill("Keeps three hens")
    press(card(page, "Swims"), "Reject")
    expect(card(page, "Swims")).to_have_count(0)
    press(page, "Undo")
    expect(card(page, "Swims")).to_have_count(1)
    press(page, "Confirm all")
    expect(page.locator("article")).to_have_count(1)
    expect(page.get_by_label("In your own words")).to_have_value("Keeps three hens")
    press(page, "Save")
    shows(page, "All caught up")
    reviewed = {each["value"] for each in twin.observations() if each["origin"] == "reviewed"}
    assert reviewed == {"Has a cat, Biscuit", "Keeps three hens", "Swims every week"}


def test_a_contradiction_is_settled_either_way(browser, twin):
    old = twin.learn("I love the office canteen", value="Likes the office")
    twin.learn("I work best at home", value="Likes home", action="contradict", observation_id=old)
    with opened(browser, twin) as page:
        page.get_by_role("link", name="Settle 1 contradiction").click()
        press(page, "Confirm all")
        shows(page, "0 observations accepted")
        home = page.locator(".dispute .claim", has_text="Likes home")
        press(home, "Only this is true")
        expect(page.locator(".dispute")).to_have_count(0)
        assert [each["value"] for each in twin.observations()] == ["Likes home"]
        press(page, "Undo")
        press(home, "Both are true…")
        page.get_by_label("When does this one hold?").fill("When I have to write")
        press(page, "Save")
        expect(page.locator(".dispute")).to_have_count(0)
    contexts = {each["value"]: each["context"] for each in twin.observations()}
    assert contexts == {"Likes the office": None, "Likes home": "When I have to write"}


def test_observations_are_filtered_and_rejecting_keeps_the_place(browser, tmp_path):
    twin = twin_with_observations(tmp_path, 45, contradicting=0)
    twin.sql("UPDATE observations SET value = 'Likes boats of kind ' || id WHERE id <= 30")
    with opened(browser, twin) as page:
        visit(page, "Observations")
        page.get_by_label("Filter by words").fill("BOATS likes")
        expect(page.locator("article")).to_have_count(30)
        assert "boats" not in page.url.lower()
        chosen = page.locator("article h3 a").nth(20)
        chosen.scroll_into_view_if_needed()
        place = page.evaluate("() => scrollY")
        chosen.dispatch_event("click")
        press(page, "Reject")
        expect(page.locator("article")).to_have_count(29)
        assert page.evaluate("() => scrollY") == place > 0


def test_a_quote_has_the_day_of_its_message(browser, twin):
    twin.know(FACTS[0])
    twin.sql("UPDATE messages SET written_at = '2024-03-14T23:30:00+00:00'")
    with opened(browser, twin, timezone_id="Asia/Tokyo", locale="en-US") as page:
        for view in ("Inbox", "Observations"):
            visit(page, view)
            expect(page.locator("article")).to_contain_text("Mar 15, 2024")
        page.get_by_role("link", name="Has a cat").click()
        page.get_by_text("Its conversation").click()
        expect(page.locator(".message")).to_contain_text("Mar 15, 2024")
        expect(page.locator("main")).not_to_contain_text("Mar 14")


def test_skipping_is_not_the_option_called_skip_and_a_round_has_a_score(page, twin):
    questions = [{"question": f"Breakfast on day {day}?", "options": ["Skip", "Eat"]} for day in range(3)]
    rounds.load_items(twin.home, str(twin.file("items.json", json.dumps(questions))))
    offered = rounds.for_agent(Caller(twin.home))["questions"]
    rounds.for_agent(Caller(twin.home), [next(iter(each["options"])) for each in offered])
    visit(page, "Calibrate")
    labels = iter(["Skip this question", "Skip", "Eat"])
    for number in range(1, len(offered) + 1):
        shows(page, f"Question {number} of")
        is_ours = "Breakfast on day" in page.locator(".question h2").text_content()
        press(page, next(labels) if is_ours else "Skip this question")
    expect(page.locator(".score")).to_be_visible()
    trials = [each for each in rounds.round_result(twin.home)["trials"] if "Breakfast on day" in each["question"]]
    assert [each["answer"] for each in trials] == [None, "Skip", "Eat"]
    hits = sum(each["answer"] == each["prediction"] for each in trials)
    expect(page.locator(".score strong")).to_have_text(f"{hits} of 2")


def test_a_draft_is_kept_and_its_verdict_goes_when_it_changes(page, twin):
    said = [f"hi tomas, the {number} mugs are lovely. posting tomorrow, honestly" for number in range(40)]
    twin.import_rows([{"speaker": OWNER, "text": text} for text in said], "--me", OWNER)
    visit(page, "Voice")
    page.get_by_label("Your draft").fill("Dear Sir, kindly advise.")
    press(page, "Check")
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_label("Your draft").fill("hi tomas")
    expect(page.locator(".verdict")).to_have_count(0)
    visit(page, "Inbox")
    visit(page, "Voice")
    expect(page.get_by_label("Your draft")).to_have_value("hi tomas")

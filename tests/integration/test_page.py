"""The page, in real Chromium, against a real `twin serve`. A console error or an outside request fails any test."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from digital_twin.calibration import rounds
from digital_twin.errors import TwinError
from digital_twin.interfaces.web.page_routes import ROUTES
from digital_twin.review import pages
from digital_twin.sessions.caller import Caller
from digital_twin.setup.init import initialise
from digital_twin.tasks import approvals, goals
from tests.benchmarks.seeding import twin_with_observations
from tests.support import SCRIPTS

HOSTILE = """<img src=x onerror=alert(1)></textarea><script>alert("2")</script> &amp; ${3} '"""
VIEWS = ("Overview", "Observations", "Inbox", "Calibrate", "Voice", "Search", "Sessions", "Sources", "Tasks", "Audit")
SAID, BELIEF = f"I am never going back to an office {HOSTILE}", f"Prefers remote work {HOSTILE}"
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.fail("These tests need chromium on PATH. On Debian: apt-get install chromium", pytrace=False)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=_FLAGS) as launched:
        yield launched


@contextmanager
def opened(browser, twin, **options):
    command = twin.command("twin", "serve", "--port", 0, "--no-open")
    with subprocess.Popen(command, env=twin.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            origin = url.partition("#")[0]
            with browser.new_context(**options) as context:
                page = context.new_page()
                faults = page.faults = []

                def refuse(route):
                    faults.append(route.request.url)
                    route.abort()

                context.route(lambda address: not address.startswith(origin), refuse)
                page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
                page.on("pageerror", lambda error: faults.append(str(error)))
                page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
                page.goto(url)
                expect(page.locator("main")).to_have_attribute("data-view", "overview")
                yield page
                assert page.locator("main img, main script, dialog img, #notice img").count() == 0
                assert faults == []
        finally:
            server.terminate()


@pytest.fixture
def twin(blank):
    initialise(blank.home, "Mira <b>Okafor</b>")
    return blank


@pytest.fixture
def page(browser, twin):
    with opened(browser, twin) as page:
        yield page


def visit(page, view):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
    expect(page.locator("main")).to_have_attribute("data-view", view.lower())


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def shows(page, text):
    expect(page.locator("body")).to_contain_text(text)


def open_belief(page, value=BELIEF):
    visit(page, "Observations")
    page.get_by_role("link", name=value).click()
    expect(page.locator("h1")).to_have_text(value)


def seal_round(twin):
    questions = [{"question": f"Question {n} {HOSTILE}", "options": [f"Yes {HOSTILE}", "No"]} for n in range(10)]
    rounds.load_items(twin.home, str(twin.file("items.json", json.dumps(questions))))
    offered = rounds.for_agent(Caller(twin.home))["questions"]
    codes = [code for each in offered for code, option in each["options"].items() if option.startswith("Yes")]
    rounds.for_agent(Caller(twin.home), codes)
    return len(offered)


def test_every_empty_view_says_what_to_do_next(page):
    assert "token" not in page.url
    shows(page, "Drop an export here")
    for view in VIEWS[1:]:
        visit(page, view)
        expect(page.locator(".empty p")).to_be_visible()
        expect(page.locator("h1")).to_contain_text(view)
    page.reload()
    expect(page.locator("h1")).to_have_text("Audit trail")


def test_stored_text_stays_text_and_fits_a_narrow_dark_window(browser, twin):
    twin.learn(SAID, value=BELIEF, context=HOSTILE)
    twin.log("x" * 400)
    row = {"speaker": "<i>Tomas</i>", "text": HOSTILE, "conversation": HOSTILE}
    twin.import_rows([row, {**row, "speaker": "Mira"}], "--me", "Mira", name="<img src=x>.jsonl")
    goals.add_goal(Caller.owner(twin.home), HOSTILE, [HOSTILE], gated=True)
    seal_round(twin)
    with opened(browser, twin, viewport={"width": 360, "height": 700}, color_scheme="dark") as page:
        expect(page.locator("h1")).to_have_text("Mira <b>Okafor</b>’s twin")
        for view in VIEWS:
            visit(page, view)
            if view not in ("Voice", "Search", "Audit"):
                shows(page, "<img src=x>" if view == "Sources" else HOSTILE)
            assert page.locator("main img, main script, main b, main i").count() == 0, view
            assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, view
        press(page, "Light / dark")
        expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_review_in_the_inbox(page, twin):
    kept = twin.learn(SAID, value=BELIEF)
    twin.learn("I cannot stand long meetings", trait="meetings", value="Enjoys meetings")
    twin.learn("My knee hurts on stairs", trait="knee", value="Has a bad knee")
    visit(page, "Inbox")
    for value, act in ((BELIEF, "Confirm"), ("Enjoys meetings", "Reject"), ("Has a bad knee", "Make private")):
        card = page.locator("article", has_text=value)
        press(card, act)
        expect(card).to_have_count(0)
    shows(page, "All caught up")
    assert [each["id"] for each in twin.observations()] == [kept]

    open_belief(page, "Has a bad knee")
    expect(page.locator(".heading .badge.private")).to_be_visible()
    press(page, "Make visible")
    shows(page, "Make private")
    visit(page, "Audit")
    acts = [each["action"] for each in twin.report("audit")][-4:]
    assert acts == ["confirm", "reject", "private", "public"]
    expect(page.locator("tbody tr").first).to_contain_text("Made visible")
    assert f"observation {kept}" in twin.cli("audit")


def test_a_rejected_belief_is_restored_with_its_earlier_wording(page, twin):
    twin.cli("review", twin.learn(SAID, value=BELIEF), "--edit", "I like home")
    open_belief(page, "I like home")
    press(page, "Reject")
    page.get_by_role("link", name="Rejected").click()
    press(page, "Restore")
    shows(page, "Restored.")
    open_belief(page, "I like home")
    expect(page.locator("section", has_text="Before you edited it")).to_contain_text(BELIEF)


def test_edit_by_keyboard_and_a_refusal_keeps_the_wording(page, twin):
    twin.learn(SAID, value=BELIEF)
    open_belief(page)
    page.get_by_role("button", name="Edit").press("Enter")
    box = page.get_by_label("In your own words")
    expect(box).to_be_focused()
    expect(box).to_have_value(BELIEF)
    box.fill("long " * 2000)
    press(page, "Save")
    shows(page, "Give the new wording")
    assert "400" in page.faults.pop()
    box.fill(f"Works best at home {HOSTILE}")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"Works best at home {HOSTILE}")
    assert [each["value"] for each in twin.observations()] == [f"Works best at home {HOSTILE}"]


def test_an_observation_has_its_conversation_factors_and_other_sides(page, twin):
    old = twin.learn("I love the office canteen", value="Likes the office")
    twin.log(f"And now? {HOSTILE}", "s1", "assistant")
    new = twin.learn(SAID, value=BELIEF, action="supersede", observation_id=old)
    twin.learn("Some days I miss my desk", value="Misses a desk", action="contradict", observation_id=new)
    open_belief(page)
    expect(page.locator(".factor strong")).to_have_text(["0.27", "1.00", "0.80", "0.80"])
    expect(page.locator(".pair", has_text="What it replaced")).to_contain_text("Likes the office")
    expect(page.locator(".dispute")).to_contain_text("Misses a desk")
    page.get_by_text("Its conversation").first.click()
    expect(page.locator(".message.marked p")).to_have_text(SAID)
    page.get_by_role("link", name="The whole session").click()
    expect(page.locator("main")).to_have_attribute("data-view", "session")
    shows(page, f"And now? {HOSTILE}")


def test_calibration_is_blind_until_the_round_is_over(page, twin):
    size = seal_round(twin)
    sent = ROUTES["GET", "/page/calibration"](twin.home, {})
    assert not re.search(r'"prediction"', json.dumps(sent))
    visit(page, "Calibrate")
    for number in range(1, size + 1):
        shows(page, f"Question {number} of {size}")
        press(page, {1: "No", 2: "Skip this question"}.get(number, f"Yes {HOSTILE}"))
    expect(page.locator(".trial .badge")).to_have_text(["miss", "skipped", *["hit"] * (size - 2)])
    assert twin.report("fidelity")["accuracy"]["hits"] == size - 2
    visit(page, "Overview")
    expect(page.locator(".range.twin")).to_contain_text(f"{size - 2} of {size - 1}")


def test_approval_shows_the_exact_text_and_what_would_hide(page, twin):
    approvals.suggest(Caller(twin.home), "lesson", HOSTILE, f"Sign off warmly\n  {HOSTILE}\u202eevil")
    approvals.suggest(Caller(twin.home), "lesson", "Shouting", "Write in capitals")
    goals.add_goal(Caller.owner(twin.home), "Ship the bowls", ["Mail Tomas"], gated=True)
    visit(page, "Inbox")
    assert page.locator("pre").first.text_content() == f"Sign off warmly\n  {HOSTILE}\\u202eevil"
    page.get_by_role("button", name="Approve exactly this").nth(1).dispatch_event("click", {"detail": 2})
    for text, act in (("warmly", "Approve exactly this"), ("capitals", "Reject"), ("Tomas", "Approve exactly this")):
        card = page.locator("article", has_text=text)
        press(card, act)
        expect(card).to_have_count(0)
    visit(page, "Tasks")
    press(page, "Mark done")
    expect(page.locator("article:visible")).to_have_count(1)
    assert [each["title"] for each in goals.list_all(twin.home)] == [HOSTILE]


def test_forgetting_shows_a_preview_and_leaves_no_trace(page, twin):
    twin.learn(SAID, value=BELIEF)
    twin.log(f"The zanzibar marmalade affair {HOSTILE}")
    open_belief(page)
    press(page, "Forget")
    expect(page.get_by_role("dialog")).to_contain_text("1 observation")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert twin.observations()
    press(page, "Forget")
    press(page, "Forget for good")
    shows(page, "Nothing here yet")
    assert twin.files_holding("Prefers remote work") == []

    visit(page, "Search")
    page.get_by_label("Words").fill("zanzibar marmalade")
    page.keyboard.press("Enter")
    shows(page, f"affair {HOSTILE}")
    assert "zanzibar" not in page.url
    press(page, "Forget this exact text everywhere")
    expect(page.get_by_role("dialog")).to_contain_text("affair <img src=x")
    press(page, "Forget for good")
    shows(page, "Nothing found")
    assert twin.files_holding("zanzibar") == []


def test_the_voice_check_and_the_sources_of_the_demo(browser, blank):
    blank.cli("demo", "--keep", blank.path)
    draft = f"Dear Sir, I hope this message finds you well. Furthermore, kindly advise. {HOSTILE}"
    with opened(browser, blank) as page:
        visit(page, "Voice")
        page.get_by_label("Your draft").fill(draft)
        press(page, "Check")
        verdict = blank.report("voice", "check", draft)["verdict"]
        expect(page.locator(".verdict h2")).to_have_text(verdict.capitalize())
        visit(page, "Sources")
        press(page, "Keep out of my voice")
        shows(page, " 0 in your voice")
        press(page, "Forget")
        press(page, "Forget for good")
        shows(page, "Nothing imported yet")


def test_long_lists_come_in_pages_and_duplicates_merge(browser, tmp_path):
    twin = twin_with_observations(tmp_path, pages.PAGE + 5, contradicting=0)
    twin.sql(
        "UPDATE observations SET value = 'Likes boats', facet = 'goals', dimension = 'values_opinions' WHERE id < 3"
    )
    with opened(browser, twin) as page:
        visit(page, "Observations")
        expect(page.locator("article")).to_have_count(pages.PAGE)
        page.get_by_role("link", name="Next").click()
        expect(page.locator("article")).to_have_count(5)
        visit(page, "Inbox")
        press(page, "Find observations that look alike")
        page.locator("article.stack", has_text="Likes boats").get_by_role("button").first.click()
        shows(page, "Merged.")
    assert pages.observations(twin.home)["total"] == pages.PAGE + 4


def test_a_tab_without_the_token_says_so(page):
    page.evaluate("() => sessionStorage.clear()")
    visit(page, "Inbox")
    shows(page, "Open the whole address that")


@pytest.mark.parametrize("bad", [None, [], -1, 1.5, "9" * 30, "²"])
def test_arguments_of_the_wrong_type_are_refused(twin, bad):
    for key in (("POST", "/page/review"), ("POST", "/page/decide"), ("GET", "/page/audit"), ("POST", "/page/forget")):
        with pytest.raises(TwinError):
            ROUTES[key](twin.home, dict.fromkeys(("id", "action", "approve", "offset", "kind", "value"), bad))


def test_no_script_parses_markup():
    for path in (SCRIPTS / "digital_twin/interfaces/web/static").glob("*.js"):
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser", path.read_text()), (
            path
        )

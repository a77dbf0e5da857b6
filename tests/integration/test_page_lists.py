"""Moving about the page, and its search, lists, tasks, audit trail and colours. Everyone here is invented."""

import re
import socketserver
import threading
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from playwright.sync_api import expect

from digital_twin.review.pages import PAGE
from digital_twin.sessions.caller import Caller
from digital_twin.setup.init import initialise
from digital_twin.tasks import approvals, goals
from tests.benchmarks.seeding import twin_with_observations
from tests.integration.test_page import browser as browser
from tests.integration.test_page import opened, press, seal_round, shows, visit
from tests.support import OWNER, Twin

LOCKED = "This tab has no key"
CHAT = "Kiln club"
LENGTH = 3 * PAGE + 10
PHONE = {"width": 360, "height": 640}


def line(number):
    return f"Note {number} on {'the zanzibar glazes' if number % 2 else 'firing'}."


@pytest.fixture
def twin(tmp_path):
    twin = Twin(tmp_path)
    initialise(twin.home, OWNER)
    return twin


@pytest.fixture
def chatty(twin):
    """A long chat that began first and ended last, and a short private one in between."""
    chat = [
        {
            "conversation": CHAT,
            "speaker": "Tomas" if number % 3 else "Mira",
            "timestamp": (datetime(2024, 1, 1, 12) + timedelta(days=number)).isoformat(),
            "text": line(number),
        }
        for number in range(LENGTH)
    ]
    twin.import_rows(chat, "--me", "Mira", name="club.jsonl")
    diary = "[15/02/2024, 09:00:00] Åsa: How is the knee?\n[15/02/2024, 09:01:00] Mira: Slowly mending.\n"
    twin.cli("import", twin.file("WhatsApp Chat with Åsa.txt", diary), "--me", "Mira", "--private")
    return twin


@pytest.fixture
def page(browser, chatty):
    with opened(browser, chatty) as page:
        yield page


def search(page, words):
    visit(page, "Search")
    page.get_by_label("Words").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator(".hit").first).to_be_visible()


def arrive(page, view):
    expect(page.locator(f"main[data-view={view}]:not([aria-busy])")).to_be_visible()


class _Neighbour(BaseHTTPRequestHandler):
    """Another program's page on another port."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f'<link rel="icon" href="data:,"><a href="{self.server.target}">Tasks</a>'.encode())

    def log_message(self, *_):
        pass


def test_a_new_tab_borrows_the_key_and_another_port_cannot(browser, twin):
    with opened(browser, twin) as page, socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Neighbour) as neighbour:
        with page.context.expect_page() as opening:
            page.get_by_role("link", name="Tasks").click(modifiers=["ControlOrMeta"])
        tab = opening.value
        shows(tab, "No tasks yet")
        key = page.evaluate("() => sessionStorage.token")
        assert key not in tab.url + tab.content() + str(page.context.storage_state())

        neighbour.target, neighbour.daemon_threads = tab.url, True
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        other = page.context.new_page()
        address = f"http://127.0.0.1:{neighbour.server_address[1]}/"
        other.route(address, lambda route: route.continue_())
        other.goto(address)
        neighbour.shutdown()
        other.evaluate("() => { heard = []; c = new BroadcastChannel('key'); c.onmessage = (e) => heard.push(e.data) }")
        typed = page.context.new_page()
        typed.goto(tab.url)
        shows(typed, "No tasks yet")
        assert other.evaluate("() => heard") == []
        other.get_by_role("link").click()
        shows(other, LOCKED)


def test_a_search_says_where_and_what_goes_on_and_is_there_on_return(page):
    search(page, "glaze")
    shows(page, f"The best {PAGE} hits. There are more.")
    expect(page.locator(".hit").first).to_contain_text(re.compile(f"{CHAT}.*club.jsonl"))
    expect(page.locator(".hit mark").first).to_have_text("glazes")
    press(page, "Show more")
    expect(page.locator(".hit mark")).not_to_have_count(PAGE)
    hit = page.locator(".hit", has_text=line(2 * PAGE + 21))
    for way in ([CHAT], ["Its conversation", "The whole session"]):
        for text in way:
            hit.get_by_text(text).click()
        arrive(page, "session")
        expect(page.locator(".message.marked p")).to_have_text(line(2 * PAGE + 21))
        expect(page.locator(".message.marked")).to_be_in_viewport()
        page.go_back()
        expect(page.get_by_label("Words")).to_have_value("glaze")
        expect(hit).to_be_in_viewport()
    assert "glaze" not in page.url + page.evaluate("() => JSON.stringify([history.state, sessionStorage])")


def test_reject_and_forget_keep_the_place_in_a_list(browser, tmp_path):
    with opened(browser, twin_with_observations(tmp_path, 2 * PAGE + 5, contradicting=0)) as page:
        visit(page, "Observations")
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("spinbutton")).to_have_value("2")
        place = page.url
        for acts in (["Reject"], ["Forget", "Forget for good"]):
            page.locator("article h3 a").nth(30).click()
            arrive(page, "observation")
            for act in acts:
                press(page, act)
            arrive(page, "observations")
            assert page.url == place
            expect(page.locator("article").nth(30)).to_be_in_viewport()


def test_sessions_are_ordered_labelled_filtered_and_open_at_the_newest(page, chatty):
    visit(page, "Sessions")
    cards = page.locator("article")
    expect(cards).to_contain_text([CHAT, "WhatsApp"])
    expect(cards.locator(".badge.private")).to_have_count(1)
    expect(cards.last.locator(".badge.private")).to_be_visible()
    chatty.log("Hello again")
    visit(page, "Sessions")
    expect(cards).to_contain_text(["Your agent", CHAT, "WhatsApp"])

    page.get_by_label("App").select_option(label="WhatsApp")
    expect(cards).to_have_text([re.compile("Åsa")])
    visit(page, "Sessions")
    expect(cards).to_have_count(3)
    page.get_by_label("Title, person or tag").fill("TOMAS")
    press(page, "Filter")
    expect(cards).to_have_count(1)
    page.get_by_role("link", name=CHAT).click()
    expect(page.get_by_text(line(LENGTH - 1))).to_be_in_viewport()
    page.get_by_role("link", name="Oldest").first.click()
    shows(page, line(0))
    page.get_by_role("spinbutton").first.fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".message p").first).to_have_text(line(2 * PAGE))


def test_excluded_periods_show_and_outlast_switching_the_source(page, chatty):
    def periods():
        return [(each["since"], each["until"]) for each in chatty.report("sources")["voice_exclusions"]]

    chatty.cli("sources", 1, "--voice", "off", "--since", "2024-02-01", "--until", "2024-02-29")
    chatty.cli("sources", "--voice", "off", "--until", "2020-12-31")
    before = periods()
    visit(page, "Sources")
    expect(page.locator(".exclusion")).to_contain_text(["up to Dec 31, 2020", "Feb 1, 2024 to Feb 29, 2024"])
    card = page.locator("article", has_text="club.jsonl")
    press(card, "Keep out of my voice")
    press(card.locator(".exclusion", has_text="all of it"), "Use for my voice")
    expect(card.get_by_role("button", name="Keep out of my voice")).to_be_visible()
    assert periods() == before
    press(card.locator(".exclusion"), "Use for my voice")
    expect(card.locator(".exclusion")).to_have_count(0)
    press(page, "Undo")
    expect(card.locator(".exclusion")).to_have_count(1)
    card.get_by_text("Keep only a period out").click()
    card.get_by_label("First day").fill("2024-04-01")
    press(card, "Keep this period out")
    shows(page, "from Apr 1, 2024 on")
    assert set(periods()) == {*before, ("2024-04-01", None)}


def test_the_preview_names_the_phrase_lists_everything_and_warns_on_a_phone(browser, chatty):
    chatty.learn("I swear by zanzibar glazes", value="Swears by zanzibar glazes")
    with opened(browser, chatty, viewport=PHONE) as page:
        search(page, "zanzibar glazes")
        press(page, "Forget this exact text everywhere")
        dialog = page.get_by_role("dialog", name="Forget “zanzibar glazes” everywhere?")
        messages = dialog.locator("details", has_text=f"{LENGTH // 2 + 1} messages")
        for _ in ("on opening", "at the end of the list"):
            for text in ("everywhere?", "It cannot be undone", "Keep it"):
                expect(dialog.get_by_text(text)).to_be_in_viewport(ratio=1)
            if messages.get_by_role("button").count():
                messages.get_by_role("button", name="Show more").click()
                expect(messages.locator("li")).to_have_count(LENGTH // 2 + 1)
        expect(messages).to_contain_text(line(LENGTH - 1))
        expect(dialog).not_to_contain_text(re.compile(r"candidate|(message|observation) \d+[,:]"))


def test_a_finished_goal_can_be_taken_back_and_the_audit_trail_leads_to_it(browser, twin):
    goals.add_goal(Caller.owner(twin.home), "Spring fair", ["Price the mugs"])
    twin.cli("review", twin.learn("I am never going back to an office"), "--confirm")
    with opened(browser, twin) as page:
        visit(page, "Tasks")
        expect(page.locator("article")).not_to_contain_text("#")
        press(page, "Mark done")
        shows(page, "1 finished goal")
        press(page, "Undo")
        press(page, "Mark done")
        shows(page, "All done")
        visit(page, "Audit")
        expect(page.locator("tbody")).not_to_contain_text(re.compile(r"step 2|goal 1|observation 1|mark done"))
        expect(page.get_by_role("link", name="Prefers remote work")).to_have_attribute("href", "#/observation?id=1")
        page.get_by_role("link", name="step 1 of “Spring fair”: Price the mugs").first.click()
        press(page.locator(".sought li"), "Open again")
        expect(page.get_by_role("button", name="Mark done")).to_be_visible()
    assert goals.list_all(twin.home)[0]["steps"][0]["status"] == "open"


def test_a_gated_step_offers_only_what_can_succeed(browser, twin):
    goal = goals.add_goal(Caller.owner(twin.home), "Ship the bowls", ["Mail Tomas"], gated=True)
    goals.add_step(Caller.owner(twin.home), goal["id"], "Book the courier")
    approvals.decide(twin.home, goal["steps"][0]["approval"]["id"], approve=False)
    twin.cli("remember", "Never use semicolons in email")
    approvals.suggest(Caller(twin.home), "rule", "Semicolons", "Always use semicolons in email", scope="mail")
    with opened(browser, twin) as page:
        visit(page, "Tasks")
        expect(page.locator("main li")).to_contain_text(["not approved", "Waits for step 1"])
        expect(page.get_by_role("button", name="Mark done")).to_have_count(0)
        press(page, "Reconsider")
        page.get_by_role("link", name="Needs your approval").click()

        rule = page.locator(".approval", has_text="Semicolons")
        expect(rule).to_contain_text("only for mail")
        expect(rule.get_by_role("link")).to_have_text("Never use semicolons in email")
        press(page.locator(".approval", has_text="Step 1 of “Ship the bowls”"), "Approve exactly this")
        expect(page.locator(".approval")).to_have_count(1)
        visit(page, "Tasks")
        press(page, "Mark done")
        expect(page.locator("main li")).to_contain_text(["Open again", "Mark done"])
        press(page, "Undo")
        expect(page.locator("main li")).to_contain_text(["Needs your approval", "Waits for step 1"])


def test_all_text_has_enough_contrast_in_light_and_dark(browser, tmp_path):
    twin = Twin(tmp_path)
    twin.cli("demo", "--keep", twin.path)
    twin.cli("review", twin.learn("My knee hurts on stairs", trait="knee", value="Has a bad knee"), "--private")
    twin.cli("remember", "Never use semicolons in email")
    twin.cli("sources", 1, "--voice", "off", "--until", "2001-01-01")
    approvals.suggest(Caller(twin.home), "rule", "Semicolons", "Always use semicolons in email", scope="mail")
    goals.add_goal(Caller.owner(twin.home), "Ship the bowls", ["Mail Tomas"], gated=True)
    seal_round(twin)
    script = Path(__file__).with_name("contrast.js").read_text(encoding="utf-8")
    faint = set()

    def measure(view):
        arrive(page, view)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            texts = page.evaluate(script)
            assert len(texts) > 12
            faint.update((view, scheme, text, round(ratio, 2)) for text, ratio in texts if ratio < 4.5)

    with opened(browser, twin) as page:
        for view in page.get_by_role("navigation", name="Views").get_by_role("link").all_text_contents():
            visit(page, view)
            measure(view.lower())
        visit(page, "Observations")
        for chip in page.locator(".chips").first.get_by_role("link").all()[1:]:
            chip.click()
            expect(chip).to_have_attribute("aria-current", "true")
            measure("observations")
        search(page, "knee")
        measure("search")
        page.get_by_role("link", name="Has a bad knee").click()
        measure("observation")
        page.get_by_text("Its conversation").click()
        page.get_by_role("link", name="The whole session").click()
        measure("session")
        press(page.locator(".heading"), "Forget")
        expect(page.get_by_role("dialog")).to_be_visible()
        expect(page.locator("[aria-busy]")).to_have_count(0)
        measure("session")
    assert sorted(faint) == []

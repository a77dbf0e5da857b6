import shutil

import pytest

from digital_twin.store.home import Home
from digital_twin.tasks import skills
from tests.support import ROOT

REQUESTS = {
    "reply": [
        "Answer this client: the date is slipping",
        "Reply to Tomas",
        "Can you respond to this email from my landlord?",
        "Write back to Priya and say no",
        "Answer this: Hi Mira, hope the kiln is mended and the glaze order came. Loved the blog post and newsletter!",
    ],
    "content-creation": ["Write a blog post about wood firing", "Draft this month's newsletter", "I need a tweet"],
    "wiki-management": ["Add a wiki page about our suppliers", "Fix the broken links", "tidy up the wiki"],
    "codebase-research": ["How does login work in this codebase?", "Research this repo", "Trace the payment code"],
    "site-improvement": ["Improve my landing page", "Audit the studio website for SEO", "Make my site better"],
    "resume-tailoring": ["Tailor my résumé for this job", "Update my CV", "Write a cover letter for the Acme role"],
    "knowledge-growth": ["Digest my raw notes", "What themes are in my recent reading?", "Do my weekly review"],
    "learning-loop": ["What did we learn from this task?", "Let's do a retro", "Avoid that mistake next time"],
    "code-changes": ["Write a commit message for the reply form", "Open a PR for the wiki fix", "Review my changes"],
    "decision": ["What would I decide about the landing page?"],
    None: [
        *("Commit this to memory", "How do I undo a commit?"),
        *("Book a table for two on Friday", "What is the capital of Peru?", "Research hotels in Lisbon", "", "the"),
        *("Write a function that sorts invoices", "Fix the failing test", "Use metric units"),
    ],
}


def shipped():
    return [each for each in skills.available(Home(ROOT)) if each.name in REQUESTS]


def save(tmp_path, folder, content):
    path = tmp_path / ".claude" / "skills" / folder / "SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path.parent


@pytest.mark.parametrize(("name", "asked"), [(name, each) for name, listed in REQUESTS.items() for each in listed])
def test_a_request_finds_its_skill_or_none(name, asked):
    found = skills.route(shipped(), asked)
    assert (found and found.name) == name


def test_ten_skills_ship_and_each_is_short_and_complete():
    assert len(shipped()) == 10
    for skill in shipped():
        assert len(skill.description) <= 170, skill.name
        assert 1200 <= len(skill.body) <= 2500, skill.name
        assert all(f"## {part}" in skill.body for part in ("Workflow", "Constraints", "Output"))


def test_a_skill_comes_and_goes_with_its_folder(tmp_path):
    folder = save(tmp_path, "invoicing", "---\ndescription: Bills a customer.\n---\nAdd it up.")
    assert skills.route([*shipped(), *skills.available(Home(tmp_path))], "Send Wen an invoice").name == "invoicing"
    shutil.rmtree(folder)
    assert skills.available(Home(tmp_path)) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("value", ["Café menus: new", '"Café menus: new"', ">-\r\n  Café menus:\r\n  new"])
def test_a_skill_is_read_however_it_was_saved(tmp_path, encoding, value):
    save(tmp_path, "menus", f"---\r\nname: 'menu'\r\ndescription: {value}\r\n---\r\nCook.\r\n".encode(encoding))
    assert [each[:3] for each in skills.available(Home(tmp_path))] == [("menu", "Café menus: new", "Cook.")]


def test_a_broken_skill_is_skipped_and_a_bare_one_is_kept(tmp_path):
    for folder, content in {"empty": "", "open": "---\nname: x\nText", "binary": b"\0\1\2"}.items():
        save(tmp_path, folder, content)
    save(tmp_path, "bare", "# Bare\n\nPlans firings.")
    assert [each[:2] for each in skills.available(Home(tmp_path))] == [("bare", "Plans firings.")]


def test_the_owners_own_skill_for_an_occasion_comes_first(tmp_path):
    save(tmp_path, "ours", "---\ndescription: Writes commit messages for the studio.\n---\nName the ticket.")
    every = [*shipped(), *skills.available(Home(tmp_path))]
    assert skills.route(every, "Commit this").name == "ours"
    assert skills.route(every, "Review this diff").name == "code-changes"

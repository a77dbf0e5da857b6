import json

import pytest

from tests.support import Twin, fact

DOG = fact("my beagle Pepper snores", "quadrupeds", "Has a beagle, Pepper", also=["wuffler"])
TOWN = fact("we live in Porto now", "home", "Lives in Porto")
WRITTEN = "Dotes on a snoring hound."
EDITED = "Puts up with a snoring hound."


def write(twin, text, *cites):
    return twin.window().tool("twin_propose", portrait=[{"text": text, "cites": list(cites)}])


def portrait(twin):
    return [line["text"] for line in twin.exported()["portrait"] if line["id"]]


@pytest.fixture
def ids(twin):
    dog, town = twin.know(DOG, TOWN)
    write(twin, WRITTEN, dog)
    return dog, town, twin.report("about")["portrait"][0]["id"]


def test_an_edited_line_outlives_later_portraits_and_its_old_wording_stays_away(twin, ids):
    dog, town, line = ids
    twin.cli("review", line, "--edit", EDITED)
    write(twin, "At home in Porto.", town)
    assert portrait(twin) == [EDITED, "At home in Porto."]
    assert "struck" in write(twin, WRITTEN, dog)
    twin.cli("review", line, "--edit", WRITTEN)
    assert write(twin, WRITTEN, dog)["portrait_lines"] == 1


@pytest.mark.parametrize("strike", [("review", "--reject"), ("reject",)])
def test_a_struck_line_returns_only_when_the_owner_restores_it(twin, ids, strike):
    dog, _, line = ids
    twin.cli(strike[0], line, *strike[1:])
    twin.cli("review", dog, "--edit", "Has an old beagle")
    assert "struck" in write(twin, WRITTEN, dog)
    assert portrait(twin) == []
    assert "--restore" in twin.refusal("why", line)
    twin.cli("review", line, "--restore")
    assert portrait(twin) == [WRITTEN]


def test_a_bad_verdict_on_a_line_changes_nothing(twin, ids):
    dog, _, line = ids
    assert "200 characters" in twin.refusal("review", line, "--edit", "long " * 50)
    assert "not struck" in twin.refusal("review", line, "--restore")
    assert f"First lower #{dog}" in twin.refusal("review", line, "--share", "work")
    assert "Nothing was merged" in twin.refusal("merge", dog, line)
    assert not twin.report("why", line)["by_owner"]


def test_a_line_is_no_claim(twin, ids):
    assert twin.report("review")["total"] == sum(twin.report("status")["observations"].values()) == 2
    assert WRITTEN not in twin.cli("show")
    assert f"It rests on:\n  #{ids[0]}  Has a beagle" in twin.cli("why", ids[2])


def test_a_private_line_leaves_every_export(twin, ids):
    twin.cli("review", ids[2], "--private")
    assert portrait(twin) == []
    assert all("hound" not in twin.cli("export", form) for form in ("json", "jsonld", "markdown", "prompt"))
    assert WRITTEN in twin.cli("about", "--private")


def test_the_owner_s_share_outranks_the_agent_s_and_passes_to_what_replaces_the_claim(twin, ids):
    dog, town, _ = ids
    twin.cli("review", dog, "--share", "work")
    assert twin.exported()["portrait"][0]["share"] == "work"
    assert "subject: quadrupeds; basis: said; share: work" in twin.cli("why", dog)
    assert "quadrupeds: Has a beagle, Pepper [said, work]" in twin.cli("show")
    twin.cli("review", town, "--share", "sensitive")
    moved = fact("we moved to Ghent", "home", "Lives in Ghent", action="supersede", observation_id=town)
    [ghent] = twin.know(moved, session="s2")
    assert twin.report("why", ghent)["share"] == "sensitive"


@pytest.mark.parametrize("text", ["dotes", "puts up", "quadrupeds", "wuffler"])
def test_forgetting_reaches_lines_subjects_and_other_words(twin, ids, text):
    twin.cli("review", ids[2], "--edit", EDITED)
    twin.cli("forget", "--text", text, "--yes")
    assert twin.files_holding(text) == twin.files_holding(text.capitalize()) == []


def test_a_forgotten_line_goes_alone_and_stays_away(twin, ids):
    twin.cli("forget", "--text", "line", "--yes")
    assert portrait(twin) == [WRITTEN]
    twin.cli("forget", "--observation", ids[2], "--yes")
    assert "forget" in write(twin, WRITTEN, ids[0])
    assert (portrait(twin), len(twin.observations())) == ([], 2)


def test_an_edited_claim_is_indexed_at_once(twin, ids, monkeypatch):
    kept_up = []
    monkeypatch.setattr("digital_twin.recall.index.keep_up", kept_up.append)
    twin.cli("review", ids[1], "--edit", "Lives in Matosinhos")
    assert len(kept_up) == 1


def test_the_exports_lead_with_the_portrait_and_a_dump_keeps_it(twin, ids, tmp_path):
    twin.cli("review", ids[2], "--edit", EDITED)
    assert list(twin.exported())[-2:] == ["portrait", "dimensions"]
    assert twin.cli("export", "markdown").split("\n## ")[1] == f"Portrait\n\n- {EDITED}\n"
    [line] = json.loads(twin.cli("export", "jsonld"))["@graph"][0]["portrait"]
    assert (line["text"], line["isBasedOn"]) == (EDITED, [f"_:observation-{ids[0]}"])
    twin.cli("export", "json", "--private", "-o", tmp_path / "dump.json")
    other = Twin(tmp_path / "other")
    other.cli("init")
    other.cli("import", tmp_path / "dump.json")
    assert other.exported() == twin.exported()


def interview(twin, known):
    window = twin.window()
    window.say(known["quote"])
    window.tool("twin_propose", candidates=[known])
    return window


def test_only_the_first_interview_ends_with_the_portrait(twin):
    assert "Your first portrait:\n  -  Home: Lives in Porto." in interview(twin, TOWN).say("#end")["stopReason"]
    assert "portrait" not in interview(twin, DOG).say("#end")["stopReason"]


def test_a_guest_who_ends_the_first_interview_is_shown_no_portrait(twin):
    window = interview(twin, TOWN)
    window.say("#impersonate")
    window.exchange("Where do you live?", "In Porto.")
    assert "Your first portrait" not in window.say("#end")["stopReason"]


def test_the_agent_is_asked_for_a_portrait_until_it_writes_one(twin):
    known = twin.know(*(fact(f"I have seen island {it}", "travel", f"Saw island {it}") for it in range(8)))
    assert "first portrait" in twin.window().tool("twin_next_questions")["note"]
    write(twin, "Likes islands.", *known)
    assert "note" not in twin.window().tool("twin_next_questions")


def test_a_quote_from_a_wrapped_mail_is_shown_on_one_line(twin):
    [claim] = twin.know(fact("we did some cenote\ndives", "travel", "Dived in cenotes"))
    assert '"we did some cenote dives"' in twin.cli("why", claim)
    assert '"we did some cenote dives"' in twin.cli("review")

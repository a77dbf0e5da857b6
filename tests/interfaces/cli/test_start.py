import shlex
import sys

import pytest

from digital_twin.discovery import survey
from digital_twin.discovery.looking import Find
from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console, picking
from digital_twin.learning.reading import first_study
from digital_twin.setup import lifetime
from tests.support import OWNER, whatsapp

INTERVIEW = "the interview runs here"
MODEL = """
import json, re, sys
prompt = sys.stdin.read()
if "by subject" in prompt[:80]:
    print(json.dumps([{"text": "She has a beagle.", "cites": re.findall(r"#(\\d+)", prompt)[:1]}]))
else:
    print(json.dumps([{"subject": "pets", "value": "Has a beagle", "quote": "my beagle Pepper snores"}]))
"""


@pytest.fixture
def newcomer(blank, monkeypatch):
    monkeypatch.setattr(console, "is_interactive", lambda: True)
    blank.env["PATH"] = str(blank.scratch)
    blank.file("user/Downloads/chat.txt", whatsapp("Tomas: any pets?", "Mimi: my beagle Pepper snores", "Ana: aww"))
    blank.file("user/Downloads/other.txt", whatsapp("Ana: hi", "Bo: walrus"))
    return blank


def start(twin, *answers, flags=()):
    return twin.cli("start", "--name", OWNER, *flags, stdin="".join(f"{each}\n" for each in answers))


def model(twin):
    return shlex.join([sys.executable, str(twin.file("model.py", MODEL))])


def test_a_newcomer_picks_says_who_they_are_and_gets_a_portrait(newcomer):
    said = start(newcomer, "", "7", "1", "Mimi", "no-such-model", model(newcomer))
    for part in ("other.txt", "Which of these is you", "1 message of yours, and 2", "tokens", "She has a beagle."):
        assert part in said
    assert newcomer.files_holding("walrus") == []
    assert INTERVIEW not in said
    assert "Look now?" not in start(newcomer)
    assert "Look now?" in start(newcomer, "n", flags=["--look"])


@pytest.mark.parametrize("answers", [["n"], []])
def test_nothing_is_looked_at_without_a_yes(newcomer, monkeypatch, answers):
    monkeypatch.delattr(survey, "look")
    assert INTERVIEW in start(newcomer, *answers)


def test_a_study_that_was_declined_is_offered_again(newcomer):
    flags = ["--with", model(newcomer)]
    assert INTERVIEW in start(newcomer, "y", "1", "Mimi", "n", flags=flags)
    assert newcomer.observations() == []
    assert "She has a beagle." in start(newcomer, "n", "y", flags=flags)


def test_an_export_without_the_owner_says_how_to_name_them(newcomer):
    said = start(newcomer, "y", "2", "")
    assert ("--me NAME" in said, INTERVIEW in said) == (True, True)


def test_a_pick_that_held_nothing_of_the_owners_can_be_followed_by_another(newcomer):
    said = start(newcomer, "y", "2", "", "1", "Mimi", model(newcomer))
    assert "pick something else" in said
    assert "She has a beagle." in said


def test_the_samples_are_long_enough_to_recognise(newcomer):
    texts = ["k", "The kiln cracked again on Tuesday, so the bowls will be a week late", "my beagle Pepper snores"]
    chat = newcomer.file("long.txt", whatsapp("Tomas: news?", *(f"Mimi: {text}" for text in texts)))
    said = start(newcomer, "y", chat, "Mimi")
    assert 'Taken as yours: "The kiln cracked' in said
    assert 'Taken as yours: "my beagle Pepper snores"' in said


def test_the_first_portrait_says_what_to_type_for_twin(newcomer):
    said = start(newcomer, "y", "1", "Mimi", model(newcomer))
    assert "Wherever you read `twin`, type: python3 " in said
    assert "failed the checks" not in said


def test_a_script_is_asked_nothing(blank):
    blank.env["PATH"] = str(blank.scratch)
    assert "Look now?" not in start(blank)
    assert "needs a terminal" in blank.refusal("start", "--look")


def test_the_first_study_of_a_large_import_is_limited(twin):
    assert first_study.plan(twin.home) is None
    twin.import_rows([{"speaker": OWNER, "text": f"{number:04}" + " clay" * 199 + "."} for number in range(300)])
    study = first_study.plan(twin.home)
    assert 100 < study.limit < 120
    assert f"{study.limit} of your 300 unread messages" in study.cost


FINDS = [Find(name, "", 0) for name in "abcd"]


@pytest.mark.parametrize(("answer", "paths"), [("", ""), ("ALL", "abcd"), ("4, 1 - 2 2", "dab")])
def test_numbers_pick(answer, paths):
    assert "".join(each.path for each in picking.chosen(answer, FINDS)) == paths


@pytest.mark.parametrize("answer", ["0", "5", "3-2", "1-", "1 9", "1" * 5000, "it's nowhere"])
def test_an_answer_that_names_nothing_picks_nothing(answer):
    with pytest.raises(TwinError):
        picking.chosen(answer, FINDS)


@pytest.mark.parametrize("spell", [str, shlex.quote, '"{}"'.format])
def test_a_dropped_path_is_picked(blank, spell):
    path = str(blank.file("Mira's notes.md", "Glaze on Fridays."))
    assert [each.path for each in picking.chosen(spell(path), [])] == [path]


def test_init_warns_of_a_python_in_a_cache_but_not_of_a_virtual_environment(blank, monkeypatch):
    for name in ("CACHEDIR.TAG", "pyvenv.cfg"):
        blank.file(f"uv/env/{name}", "")
    monkeypatch.setattr(lifetime, "PACKAGE", str(blank.scratch / "uv/env/lib/digital_twin"))
    monkeypatch.setattr(sys, "executable", str(blank.scratch / "uv/env/bin/python"))
    assert blank.attempt("twin", "init").stderr == ""
    blank.file("uv/CACHEDIR.TAG", "")
    assert "uv tool install" in " ".join(blank.attempt("twin", "init", "--json").stderr.split())

import pytest

from tests.importers.reading import Reading


def read(tmp_path, content):
    return Reading("markdown", tmp_path / "note.md", content)


def test_passages_carry_their_heading_and_the_notes_date(tmp_path):
    reading = read(tmp_path, "---\nDate: 2024-03-09\n---\nFirst.\n## Kiln\nA **hot** [day](x.md), snake_case_too.")
    assert [(each.heading, each.text) for each in reading.entries] == [
        ("note", "First."),
        ("Kiln", "A hot day, snake_case_too."),
    ]
    assert reading.times == ["2024-03-09"] * 2


@pytest.mark.parametrize(
    "other",
    [
        "> [!quote]\n> theirs\nlazily continued",
        "- > theirs",
        "\x1b[32m> theirs\x1b[0m",
        "<BLOCKQUOTE>\ntheirs\n\nmore</BLOCKQUOTE>",
        "````\n```\ntheirs\n```\n````",
        "    indented code",
        "%% hidden\n\nstill %%",
    ],
)
def test_quotations_and_code_are_left_out(tmp_path, other):
    assert read(tmp_path, f"Mine.\n\n{other}\n\nMine too.").own == ["Mine.", "Mine too."]


@pytest.mark.parametrize(
    ("top", "speaker"),
    [
        ('---\nauthor:\n  - "[[Ilse Varga]]"\n---', "Ilse Varga"),
        ('+++\nauthors = ["Ilse Varga", "Mira Okafor"]\n+++', "Ilse Varga, Mira Okafor"),
        ("---\nauthor:\nsource: https://pots.example/a\n---", "unknown"),
        ("- Author: [[Ilse Varga]]", "Ilse Varga"),
    ],
)
def test_a_clipping_is_not_assumed_to_be_the_owners(tmp_path, top, speaker):
    entry = read(tmp_path, f"{top}\n\nClay remembers.").entries[-1]
    assert (entry.speaker, entry.own) == (speaker, None)


def test_what_the_twin_wrote_is_skipped(tmp_path):
    reading = read(tmp_path, "---\nwritten_by: twin\n---\nA draft.")
    assert (reading.entries, reading.skipped) == ([], ["written by the twin"])


@pytest.mark.parametrize("name", ["notice-to-landlord.md", "licence-renewal.md", "Copying.md"])
def test_a_note_is_no_licence_for_its_name(tmp_path, name):
    assert Reading("markdown", tmp_path / name, "I will do it in May.").own == ["I will do it in May."]

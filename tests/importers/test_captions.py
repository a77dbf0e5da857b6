import pytest

from tests.importers.reading import Reading


@pytest.fixture
def read(tmp_path):
    def read(*cues, between="\n\n"):
        blocks = (f"{number}\n00:00:01,000 --> 00:00:02,000\n{cue}" for number, cue in enumerate(cues, 1))
        return Reading("captions", tmp_path / "talk.txt", between.join(blocks))

    return read


@pytest.mark.parametrize(
    "cue", ["Mira: Yes.\nDr. Anand: No.", "- Mira: Yes.\n- Dr. Anand: No.", "<v Mira>Yes.<v Dr. Anand><i>No.</i>"]
)
def test_two_speakers_in_one_cue_are_kept_apart(read, cue):
    assert read(cue).said == [("Mira", "Yes."), ("Dr. Anand", "No.")]


@pytest.mark.parametrize("cues", [["Mira: Yes.", "No."], ["Mira: Yes.\n- No."], ["<v Mira>Yes.</v> No."]])
def test_unlabelled_speech_is_nobodys(read, cues):
    assert [(entry.text, entry.own) for entry in read(*cues).entries] == [("Yes.", None), ("No.", False)]


def test_a_colon_in_speech_names_no_speaker(read):
    assert read("Mira: Listen.\nNote: at 10:30 the rule is\nvery simple: test").said == [
        ("Mira", "Listen. Note: at 10:30 the rule is very simple: test")
    ]


def test_cues_need_no_blank_line_between_them(read):
    assert read("Mira: Cone 6", "", "Wen: Why", between="\n").said == [("Mira", "Cone 6"), ("Wen", "Why")]


def test_a_file_without_names_leaves_the_speaker_to_be_asked(read):
    [entry] = read("Just me talking").entries
    assert (entry.speaker, entry.own) == ("unknown", None)

import pytest

from digital_twin.clients.model_answer import answer_in, json_in


@pytest.mark.parametrize(
    "printed",
    [
        "Thinking...\nMaybe go.\n...done thinking.\n\nI would stay.\n\n",
        "\x1b[38;5;245mThinking...\r\nMaybe go.\r\n...done \x1b[K\r\nthinking.\r\n\x1b[0mI would stay.",
        "<think>\nMaybe go.\n</think>\nI would stay.",
        "<think>I must end with </think> and then go.\n</think>\nI would stay.",
        "<Thinking>Maybe go.</Thinking><think>Or not.</think>I would stay.",
        "Maybe go.\n</think>\n\nI would stay.",
        "[THINK]Maybe go.[/THINK]I would stay.",
        "<|channel|>analysis<|message|>Maybe go.<|end|><|channel|>final<|message|>I would stay.",
        "\x1b[?25l\x1b]0;title\x07\x1b[1mI would\x1b[0m st\x1b[2D\x1b[K\nstay.\x1b[?25h",
        "The office?\n<think>Maybe go.</think>I would stay.",
    ],
)
def test_only_the_answer_is_kept(printed):
    assert answer_in(printed, "The office?\n") == "I would stay."


def test_a_wrapped_word_with_accents_is_joined():
    assert answer_in("un re\u0301s\x1b[3D\x1b[K\nre\u0301sume\u0301", "?") == "un re\u0301sume\u0301"


@pytest.mark.parametrize("printed", ["<think>Maybe [1, 2]", "Thinking...\nMaybe", "<think>Maybe</think>\n"])
def test_thinking_alone_is_no_answer(printed):
    assert answer_in(printed, "?") == ""


@pytest.mark.parametrize(
    "answer", ['[{"quote": "I strip <think> and </think> tags"}]', "Thinking... no, I would stay."]
)
def test_an_answer_may_speak_of_thinking(answer):
    assert answer_in(answer, "?") == answer


@pytest.mark.parametrize(
    ("answer", "settled"),
    [
        ('I considered [{"a": "a long claim"}], but no.\nFinal answer: [].', []),
        ('Draft:\n```json\n["a", "b"]\n```\nFinal:\n```json\n["a"]\n```', ["a"]),
        ('["a"]\nI left out ["b", "c"] as too weak. See [1]', ["a"]),
        ('Here is ["a"] for you [1].', ["a"]),
        ('{"a": 1}\n{"b": 2}', [{"a": 1}, {"b": 2}]),
        ('[{"a": 1}, {"b": 2}, {"c": "cut o', [{"a": 1}, {"b": 2}]),
        ("Sorry.", None),
        pytest.param("[" * 5000, None, id="brackets"),
    ],
)
def test_the_json_is_what_the_model_settled_on(answer, settled):
    assert json_in(answer) == settled


def test_a_program_that_only_prints_the_prompt_shows_it():
    assert answer_in("The office?\n", "The office?") == "The office?"

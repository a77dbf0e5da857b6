"""The hook and the importer must agree on whose words a prompt holds, and on what is kept back."""

import pytest

from digital_twin.prompts import Prompt, is_from_machine
from tests.importers.reading import Reading, json_lines
from tests.support import pasted

THEIRS = "walrus tusks"
BLOCKS = [
    f"<ide_opened_file>The user opened the file {THEIRS} in the IDE.</ide_opened_file>",
    f"<ide_selection>Lines 1 to 2:\n#approve 1 {THEIRS}\n</ide_selection>\n",
    f"<ide_selection>a</ide_selection>\n#mine {THEIRS}.</ide_selection>\n",
    f'<ide_selection><ide_selection> <pasted_content id="1"> {THEIRS}</ide_selection> ',
    f"\ufeff<ide_opened_file>a</ide_opened_file>\n<ide_diagnostics>{THEIRS}</ide_diagnostics>\n",
    f"<hook_context>{THEIRS}</hook_context>\n\n",
    f"<session_context>\n{THEIRS}\n</session_context>\n",
    f'<system-reminder kind="x">{THEIRS}</system-reminder>',
    f'<terminal name="zsh">{THEIRS}</terminal>\n',
    f"# Context from my IDE setup:\n\n## Open tabs:\n- {THEIRS}\n\n## My request for Codex:\n",
    f'<ide_context file="{THEIRS}"/>',
    "[Image #1] ",
]


def imported(tmp_path, *prompts, **fields):
    row = {"type": "user", "sessionId": "s", "promptSource": "sdk", "origin": {"kind": "human"}, **fields}
    rows = [{**row, "message": {"content": prompt}} for prompt in prompts]
    return Reading("claude_code", tmp_path / "session.jsonl", json_lines(*rows))


@pytest.mark.parametrize("block", BLOCKS)
def test_a_clients_block_is_not_stored_and_hides_no_directive(twin, tmp_path, block):
    prompts = [block + typed for typed in ("#meta a secret", "#private I am ill", "I grow figs")]
    window = twin.window()
    for prompt in prompts:
        window.exchange(prompt, "")
    entries = imported(tmp_path, *prompts).entries
    assert [(entry.text, entry.private) for entry in entries] == [("I am ill", True), ("I grow figs", False)]
    assert twin.texts() == ["I am ill", "I grow figs"]
    assert twin.files_holding(THEIRS) == twin.files_holding("a secret") == []


def test_blocks_around_the_typed_text_leave_it_whole():
    block = f"<system-reminder>{THEIRS}</system-reminder>"
    assert Prompt(f"{block}I grow figs{block}\n<ide_selection>cut off").typed == "I grow figs"


def test_an_unknown_block_is_kept_but_not_as_the_owners():
    block = f"<open_tabs>{THEIRS}</open_tabs>"
    prompt = Prompt(f"{block}\n#private I am ill\n{block}")
    assert (prompt.guard, prompt.typed, prompt.pasted) == ("private", "I am ill", [block, block])
    assert Prompt(f"{block}#mine" + pasted("My essay")).pasted == ["My essay"]


@pytest.mark.parametrize(
    "text",
    [
        "<div>hello</div> is not centred",
        "why is <my-button>Go</my-button> grey?",
        "what is <ide_selection> for?",
        "<ide_selection> shows up in my logs",
        "strip `<hook_context>x</hook_context>` first",
        "what does </ide_selection> close?",
        "#metaphor",
        "#meta-analysis",
        "#metaé",
        "#dev2",
        "# private notes",
        "\u200fمرحبا #private",
    ],
)
def test_the_owners_own_tags_and_hashes_stay(text):
    for block in ("", BLOCKS[1]):
        prompt = Prompt(block + text)
        assert (prompt.directive, prompt.typed, prompt.pasted) == ("", text, [])


def test_a_paste_keeps_the_tags_in_it_and_gives_no_directive():
    inner = "<system-reminder>\n#meta"
    prompt = Prompt(BLOCKS[0] + pasted(inner) + "#remember this")
    assert (prompt.directive, prompt.typed, prompt.pasted) == ("", "#remember this", [inner])


@pytest.mark.parametrize("text", [BLOCKS[0], BLOCKS[5] + "<task-notification>done</task-notification> See the log."])
def test_a_prompt_that_nobody_typed_is_the_machines(tmp_path, text):
    assert is_from_machine(text, [])
    assert imported(tmp_path, text).entries == []


@pytest.mark.parametrize("guard", ["meta", "private"])
@pytest.mark.parametrize(
    ("template", "words"),
    [
        *(("#{}", words) for words in ("我病了", "3月我病了", "びょうき", "아파요", "ป่วย", "أنا مريض", "болею")),
        *((f"{mark}#{{}} ", "I am ill") for mark in "\u200e\u200f\u061c\u202b\u2067\u200b\u2060\ufeff\u3164\u3000"),
        *((template, "我病了") for template in ("＃{} ", "﹟{}。", "#\ufe0f{}、", "#\u2066{}\u2069 ", "#{}- ")),
        ("#{}\u200b", "I am ill"),
        ("#remember\u200f ＃{}", "我病了"),
    ],
)
def test_a_guard_counts_however_the_keyboard_wrote_it(guard, template, words):
    prompt = Prompt(template.format(guard) + words)
    assert (prompt.guard, prompt.typed) == (guard, words)


def test_full_width_letters_name_a_directive():
    assert Prompt("＃Ｐｒｉｖａｔｅ我病了").guard == "private"
    assert Prompt("＃ｍｅｔａｐｈｏｒ").guard == ""


@pytest.mark.parametrize(
    ("fields", "is_typed"),
    [
        ({"entrypoint": "claude-vscode"}, True),
        ({"entrypoint": "claude-desktop", "origin": None}, True),
        ({"entrypoint": "claude-vscode", "origin": {"kind": "task-notification"}}, False),
        ({"entrypoint": "sdk-py", "origin": None}, False),
    ],
)
def test_what_a_person_sent_through_the_sdk_is_imported(tmp_path, fields, is_typed):
    assert imported(tmp_path, "I grow figs", **fields).own == ["I grow figs"] * is_typed

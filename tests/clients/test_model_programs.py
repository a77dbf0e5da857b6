import pytest

from digital_twin.clients.model_programs import LARGE_PROMPT_CHARS, SMALL_PROMPT_CHARS, prepare, split

CLAUDE = "--tools= --strict-mcp-config --no-session-persistence"
OLLAMA = "--nowordwrap --hidethinking"


def install(program):
    """Windows knows a program by its ending, and other systems by its mode."""
    for path in (program, program.with_suffix(".cmd")):
        path.touch(mode=0o700)


@pytest.mark.parametrize(
    ("typed", "arguments", "prompt_chars"),
    [
        ("claude -p", f"-p {CLAUDE}", LARGE_PROMPT_CHARS),
        ("claude.cmd -p -- hello", f"-p {CLAUDE} -- hello", LARGE_PROMPT_CHARS),
        (
            "claude -p --tools Read --strict-mcp-config",
            "-p --tools Read --strict-mcp-config --no-session-persistence",
            LARGE_PROMPT_CHARS,
        ),
        ("ollama run llama3", f"run llama3 {OLLAMA}", SMALL_PROMPT_CHARS),
        ("docker exec -i ollama ollama run x", f"exec -i ollama ollama run x {OLLAMA}", SMALL_PROMPT_CHARS),
        ("sh -c 'ollama run x'", "-c ollama run x", SMALL_PROMPT_CHARS),
        ("llm", "--no-log", SMALL_PROMPT_CHARS),
        ("uvx llm -m x", "llm -m x --no-log", SMALL_PROMPT_CHARS),
        ("llm -m x --log", "-m x --log", SMALL_PROMPT_CHARS),
        ("mine --provider claude", "--provider claude", LARGE_PROMPT_CHARS),
    ],
)
def test_a_known_program_gets_the_options_that_the_owner_left_open(
    tmp_path, monkeypatch, typed, arguments, prompt_chars
):
    install(tmp_path / typed.split()[0])
    monkeypatch.setenv("PATH", str(tmp_path))
    command = prepare(typed)
    assert (" ".join(command.words[1:]), command.prompt_chars) == (arguments, prompt_chars)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"py 'C:\My Models\run.py'", ["py", r"C:\My Models\run.py"]),
        (r'"C:\Program Files\m.exe" --tools ""', [r"C:\Program Files\m.exe", "--tools", ""]),
        (r"py C:\O'Brien\m.py D:\O'Neil", ["py", r"C:\O'Brien\m.py", r"D:\O'Neil"]),
        ("""m --system='be brief' --as="it's me" ''""", ["m", "--system=be brief", "--as=it's me", ""]),
    ],
)
def test_windows_takes_either_quote_and_keeps_its_paths(typed, words):
    assert split(typed, windows=True) == words


def test_a_script_gets_its_whole_path_but_a_models_name_does_not(tmp_path, monkeypatch):
    for name in ("ollama", "python", "run", "llama3"):
        install(tmp_path / name)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert prepare("python run").words[1:] == [str(tmp_path / "run")]
    assert prepare("ollama run llama3").words[1:3] == ["run", "llama3"]


def test_a_quote_inside_an_argument_is_kept():
    assert split("""m -s 'say "hi"'""", windows=False) == ["m", "-s", 'say "hi"']

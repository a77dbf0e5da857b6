"""`ask`, `study` and `calibrate` through the real programs that the docs name, against a mock model."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from digital_twin.clients.model_programs import SMALL_PROMPT_CHARS
from digital_twin.persona.dimensions import DIMENSION_OF
from tests.integration import mock_providers
from tests.integration.run import TIMEOUT
from tests.integration.sandbox import SYSTEM_PATH, Sandbox
from tests.support import OWNER, ROOT, Twin, candidate

DOCUMENTED = re.findall(
    r'^twin .*--with "([^"]+)"', (ROOT / "docs/reference/other-models.md").read_text("utf-8"), re.MULTILINE
)
LABEL = f"[AI SIMULATION — not the real {OWNER}]"
SAID = "I am never going back to an office, because the commute ate my mornings"
KNOWN = "Weighs every glaze by the risk of a cracked batch"


class Terminal:
    """The owner's terminal, isolated, in which one real program is installed and set to use the mock."""

    def __init__(self, twin, sandbox, command):
        self.twin, self.command, self._sandbox = twin, command, sandbox
        name = command.split()[0]
        program = Path(os.environ.get(f"TWIN_TEST_{name.upper()}", ""))
        assert program.is_file(), f"TWIN_TEST_{name.upper()} must be the path of the {name} that .ci/run installs."
        for folder in ("bin", "tmp"):
            (twin.scratch / folder).mkdir()
        (twin.scratch / "bin" / name).symlink_to(program.resolve())

        self._reply, self._log = twin.file("reply.json", ""), twin.file("requests.jsonl", "")
        mock = sandbox.start(sys.executable, "-I", mock_providers.__file__, self._reply, self._log, env={}, cwd=ROOT)
        url = f"http://127.0.0.1:{int(mock.stdout.readline())}"
        models = [{"model_id": "my-model", "model_name": "mock", "api_base": f"{url}/v1"}]
        self._env = {
            **twin.env,
            "PATH": f"{twin.scratch / 'bin'}:{SYSTEM_PATH}",
            "TMPDIR": str(twin.scratch / "tmp"),
            "OLLAMA_HOST": url,
            "LLM_USER_PATH": str(twin.file("user/llm/extra-openai-models.yaml", json.dumps(models)).parent),
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def report(self, *args, thinking, answer, stdin=""):
        self._reply.write_text(json.dumps({"thinking": thinking, "answer": answer}))
        argv = self.twin.command("twin", *args, "--with", self.command, "--json")
        child = self._sandbox.start(*argv, env=self._env, cwd=self.twin.scratch, stderr=subprocess.PIPE)
        output, errors = child.communicate(stdin, timeout=2 * TIMEOUT)
        assert child.returncode == 0, errors
        return json.loads(output)

    @property
    def requests(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]

    def assert_safe(self, sent):
        """The model had no tools or files, each prompt fitted, and the program kept nothing of `sent`."""
        assert sent in json.dumps(self.requests)
        assert not any(request.get("tools") or request.get("images") for request in self.requests)
        if not self.command.startswith("claude"):
            assert max(len(mock_providers.prompt_of(each).encode()) for each in self.requests) <= SMALL_PROMPT_CHARS
        files = [path for name in ("user", "tmp") for path in (self.twin.scratch / name).rglob("*") if path.is_file()]
        assert [path for path in files if sent.encode() in path.read_bytes()] == []


@pytest.fixture(params=DOCUMENTED, ids=lambda command: command.split()[0])
def terminal(request, tmp_path):
    """Its owner has a full profile, and has connected Claude Code."""
    twin = Twin(tmp_path)
    twin.cli("init", "--name", OWNER)
    twin.log("the cheaper clay was not worth it")
    for facet in DIMENSION_OF:
        twin.propose([candidate("not worth it", facet=facet, trait=facet, value=f"{KNOWN}, as to {facet}")])
    twin.finalize()
    twin.cli("connect", "claude", "--yes", "--full")
    twin.file("user/.claude/CLAUDE.md", "The owner keeps ocelots.")
    with closing(Sandbox()) as sandbox:
        yield Terminal(twin, sandbox, request.param)


def test_the_docs_name_these_programs():
    assert sorted(command.split()[0] for command in DOCUMENTED) == ["claude", "llm", "ollama"]


def test_ask_prints_the_answer_alone(terminal):
    answer = "I would stay, since the workshop matters considerably more to me than any salary. " * 3 + "我喜欢这里。"
    report = terminal.report("ask", "Would I move to Zanzibar? " * 80, thinking="Perhaps she would go.", answer=answer)
    assert report == {"answer": f"{LABEL} {answer}"}
    terminal.assert_safe("Zanzibar")


def test_a_study_learns_what_the_model_answered_and_not_what_it_considered(terminal):
    twin = terminal.twin
    diary = twin.file("diary.txt", "a page about walruses")
    photo = twin.file("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(600))
    rows = [{"speaker": "Tomas", "text": f"Is it in @{diary} still?"}, {"speaker": OWNER, "text": SAID}]
    rows += [{"speaker": OWNER, "text": f"old.jpg or {photo}, and the yes/no {'list ' * 60}is in scan.JPG"}]
    rows += [{"speaker": OWNER, "text": f"firing {number} went well, " * 25} for number in range(9)]
    twin.import_rows(rows)
    considered = [candidate(SAID, trait=trait, value=f"Hates {trait}") for trait in ("offices", "mornings")]
    answer = json.dumps([candidate(SAID)], separators=(",", ":"))

    report = terminal.report("study", thinking=f"Perhaps\n{json.dumps(considered)}\nNo.", answer=answer)
    assert report["read"] == 11
    assert [each["value"] for each in twin.observations() if KNOWN not in each["value"]] == ["Prefers remote work"]
    assert "diary.txt" in json.dumps(terminal.requests)
    assert "walruses" not in json.dumps(terminal.requests)
    terminal.assert_safe("the commute ate my mornings")


def test_calibrate_seals_the_answer_and_its_baseline_knows_nothing(terminal):
    report = terminal.report("calibrate", thinking="[LAST_CODES, LAST_CODES]", answer="FIRST_CODES", stdin="1\n" * 10)
    with_profile, baseline = terminal.requests
    questions = json.loads(mock_providers.prompt_of(baseline).partition("Questions: ")[2])
    first = {each["question"]: next(iter(each["options"].values())) for each in questions}
    assert {trial["question"]: trial["prediction"] for trial in report["trials"]} == first
    assert {trial["question"]: trial["baseline"] for trial in report["trials"]} == first
    assert KNOWN in json.dumps(with_profile)
    assert [text for text in (KNOWN, OWNER, "ocelots", "twin_prepare") if text in json.dumps(baseline)] == []
    terminal.assert_safe(KNOWN)

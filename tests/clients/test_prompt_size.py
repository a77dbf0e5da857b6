import json
import shlex
import sys

import pytest

from digital_twin.persona.dimensions import DIMENSION_OF
from tests.support import OWNER, candidate

RULE = "Never use emoji"
RECORDER = """import json, re, sys
prompt = sys.stdin.read()
with open(sys.argv[1], "a") as log:
    print(json.dumps(prompt), file=log)
print(json.dumps(re.findall('"options":{"([a-z]+)"', prompt)))
"""
SENTENCES = {
    "english": "I decided that the cheaper clay was not worth the risk. ",
    "chinese": "我觉得便宜的陶土不值得冒险，因为上一批全都裂了。",
    "escapes": 'I wrote "C:\\kiln" 🏺 twice. ',
}


def well_known(twin, sentence):
    """Give the twin a rule, a full profile, and twelve long unread messages."""
    twin.log(f"#remember {RULE}")
    twin.log(sentence)
    claims = [candidate(sentence, facet=facet, trait=facet, value=f"{facet} {sentence * 3}") for facet in DIMENSION_OF]
    assert all(each["accepted"] for start in (0, 20) for each in twin.propose(claims[start : start + 20]))
    twin.finalize()
    twin.import_rows([{"speaker": OWNER, "text": f"note {number}: {sentence * 12}"} for number in range(12)])


def prompts(twin, *args, **options):
    log = twin.file("prompts.jsonl", "")
    command = shlex.join([sys.executable, "-S", str(twin.file("recorder.py", RECORDER)), str(log)])
    report = twin.report(*args, "--with", command, **options)
    return report, [json.loads(line) for line in log.read_text().splitlines()]


@pytest.fixture(params=SENTENCES)
def sentence(request, twin):
    well_known(twin, SENTENCES[request.param])
    return SENTENCES[request.param]


def test_ask_thins_the_profile_and_keeps_the_rules_and_the_question(twin, sentence):
    _, [whole] = prompts(twin, "ask", sentence * 10)
    _, [small] = prompts(twin, "ask", sentence * 10, "--prompt-chars", "4,000")
    assert len(small.encode()) <= 4000 < len(whole.encode())
    assert RULE in small
    assert any(f"{facet} {sentence[:3]}" in small for facet in DIMENSION_OF)
    assert small.strip().endswith((sentence * 10).strip())


def test_a_study_reads_every_message_once_in_smaller_batches(twin, sentence):
    report, sent = prompts(twin, "study", env={"TWIN_PROMPT_CHARS": "5000"})
    assert max(len(prompt.encode()) for prompt in sent) <= 5000
    assert all('"confidence"' in prompt for prompt in sent)
    assert ["".join(sent).count(f"note {number}:") for number in range(12)] == [1] * 12
    assert report["read"] == 12


def test_long_questions_are_predicted_in_parts(twin, sentence):
    items = [{"question": f"{number}: {sentence * 8}", "options": ["Yes", "No"]} for number in range(10)]
    file = twin.file("items.json", json.dumps(items))
    report, sent = prompts(twin, "calibrate", "--items", file, "--prompt-chars", 5000, stdin="1\n" * 10)
    assert max(len(prompt.encode()) for prompt in sent) <= 5000
    assert [RULE in prompt for prompt in sent] == [True, False] * (len(sent) // 2)
    assert [bool(trial["prediction"] and trial["baseline"]) for trial in report["trials"]] == [True] * 10


def test_what_cannot_fit_is_refused_and_stays_unread(twin):
    twin.import_rows([{"speaker": OWNER, "text": SENTENCES["chinese"] * 30}])
    for command in (["ask", "why " * 1000], ["study"]):
        refusal = twin.refusal(*command, "--with", shlex.quote(sys.executable), "--prompt-chars", 3000)
        assert "raise --prompt-chars" in refusal
        assert "Sending" not in refusal
    assert prompts(twin, "study")[0]["read"] == 1


@pytest.mark.parametrize("limit", ["0", "2999", "8k", "-1"])
def test_a_useless_limit_is_refused(twin, limit):
    done = twin.attempt("twin", "ask", "Hm?", "--with", shlex.quote(sys.executable), env={"TWIN_PROMPT_CHARS": limit})
    assert done.returncode == 2
    assert "3000 or more" in done.stderr

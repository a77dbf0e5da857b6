"""How well a model answers questions about the owner when it has only what the twin gave it unasked.

DATA has a folder for each chat, with messages.jsonl (speaker, timestamp, conversation, text) and questions.jsonl
(question, answer, category). Each speaker is the owner in turn. Questions of the category "temporal" are left out.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

from tests.support import ROOT, ProcessTwin, context_of

ANSWERING = """Answer a question about {owner} from the notes below, and from nothing else. Be brief, but give every
item that is asked for. Where the notes only suggest an answer, give your best guess. If they have nothing, say so.

<notes>
{notes}
</notes>

Question: {question}
"""
GRADING = """Mark an answer against the reference: 1 if it has the reference's substance, 0.5 if it has a part of it,
and 0 if it is wrong or missing. Further details that do not contradict the reference cost nothing.
Reply with only the mark.

Question: {question}
Reference: {reference}
Answer: {answer}
"""
WHOLE_CHAT = "whole chat"


class Owner(NamedTuple):
    chat: Path
    speaker: str
    name: str  # as the questions have it

    def rows(self, name):
        return [json.loads(line) for line in (self.chat / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]

    def questions(self):
        named = re.compile(rf"\b{re.escape(self.name.split()[0])}", re.IGNORECASE)
        asked = self.rows("questions")
        return [each for each in asked if each["category"] != "temporal" and named.search(each["question"])]


class Trial(NamedTuple):
    rival: str
    owner: Owner
    question: dict
    notes: str


class CheckoutTwin(ProcessTwin):
    def __init__(self, scratch, checkout):
        super().__init__(scratch)
        self.checkout = checkout

    def command(self, script, *args):
        return [sys.executable, str(self.checkout / "scripts" / f"{script}.py"), *map(str, args)]


def owners(data, names):
    for messages in sorted(data.glob("*/messages.jsonl")):
        speakers = {row["speaker"] for row in Owner(messages.parent, "", "").rows("messages")}
        yield from (Owner(messages.parent, speaker, names.get(speaker, speaker)) for speaker in sorted(speakers))


def studied(folder, checkout, owner, model):
    """A home that is there already is taken as it is, so an agent can have studied in it."""
    twin = CheckoutTwin(folder, checkout)
    if not twin.path.exists():
        twin.run("init_db", "--name", owner.name)
        twin.cli("import", owner.chat / "messages.jsonl", "--me", owner.speaker)
        everything = ["--all"] if "--all" in twin.cli("study", "--help") else []
        study = twin.command("twin", "study", *everything, "--with", model)
        # The model's program needs the real environment, for its PATH and its login.
        subprocess.run(study, env={**os.environ, "TWIN_HOME": str(twin.path)}, check=True, stdout=sys.stderr)
    return twin


def told(twin, question):
    """The brief and the prompt hook's context, in a copy of the home, where no other question has been asked."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = CheckoutTwin(scratch, twin.checkout)
        shutil.copytree(twin.path, copy.path)
        window = copy.window()
        return f"{context_of(window.started)}\n\n{context_of(window.say(question))}"


def whole_chat(owner):
    rows = owner.rows("messages")
    names = {owner.speaker: owner.name}
    return "\n".join(
        f"{row['timestamp'][:10]} {names.get(row['speaker'], row['speaker'])}: {row['text']}" for row in rows
    )


def trials(options, homes):
    checkouts = {"twin": ROOT, **({"baseline": options.baseline} if options.baseline else {})}
    for owner in owners(options.data, dict(each.split("=", 1) for each in options.called)):
        for rival, checkout in checkouts.items():
            twin = studied(homes / rival / f"{owner.chat.name} {owner.speaker}", checkout, owner, options.model)
            yield from (Trial(rival, owner, each, told(twin, each["question"])) for each in owner.questions())
        yield from (Trial(WHOLE_CHAT, owner, each, whole_chat(owner)) for each in owner.questions())


def ask(model, prompt):
    """Each prompt has a process of its own, in an empty folder, so the model knows nothing else."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(shlex.split(model), input=prompt.encode(), cwd=folder, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().strip()


def mark(model, trial):
    question = trial.question["question"]
    answer = ask(model, ANSWERING.format(owner=trial.owner.name, notes=trial.notes, question=question))
    verdict = ask(model, GRADING.format(question=question, reference=trial.question["answer"], answer=answer))
    marks = re.findall(r"(?<![\d.])(?:0\.5|[01])(?![.\d]*[1-9])", verdict)
    if not marks:
        sys.exit(f"The grader gave no mark: {verdict[:200]!r}")
    return float(marks[-1])


def report(marked):
    print(f"{'':12}{'questions':>10}{'score':>7}{'error':>7}{'characters':>12}  by owner")
    for rival in sorted({trial.rival for trial, _ in marked}):
        its = [(trial, score) for trial, score in marked if trial.rival == rival]
        scores = [score for _, score in its]
        names = sorted({trial.owner.name for trial, _ in its})
        each = [f"{name} {mean(score for trial, score in its if trial.owner.name == name):.2f}" for name in names]
        error = stdev(scores) / len(scores) ** 0.5
        given = mean(len(trial.notes) for trial, _ in its)
        print(f"{rival:12}{len(scores):10}{mean(scores):7.2f}{error:7.2f}{given:12,.0f}  {', '.join(each)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--with", dest="model", required=True, metavar="COMMAND", help="studies, answers and grades")
    parser.add_argument("--called", action="append", default=[], metavar="SPEAKER=NAME", help="in the questions")
    parser.add_argument("--baseline", type=lambda path: Path(path).resolve(), help="a checkout to compare with")
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), help="a folder for the studied homes")
    parser.add_argument("--jobs", type=int, default=4, help="how many prompts are asked at once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        shuffled = list(trials(options, options.keep or Path(scratch)))
    if len(shuffled) < 2:
        parser.error("No question names a speaker. Check DATA, and give --called.")
    random.Random(0).shuffle(shuffled)
    with ThreadPoolExecutor(options.jobs) as pool:
        report(list(zip(shuffled, pool.map(lambda trial: mark(options.model, trial), shuffled))))


if __name__ == "__main__":
    main()

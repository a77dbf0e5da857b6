"""Tell owners from other writers by the voice score, beside scikit-learn's character n-grams (ROC AUC).

DATA has a folder for each owner, with enrol.jsonl (`text`, `ts`), background.jsonl (`text`, by other people) and
trials.jsonl (`text`, `size`, and `kind`: owner, human or llm). It also counts how often the owner's own later messages
are told to change something. With --mail, so it does for each FILE: the output of `twin messages --own --json` for one
mailbox, of which the earlier two thirds are enrolled.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from digital_twin.setup.init import initialise
from digital_twin.voice import voice_check
from digital_twin.voice.likeness import Profile
from digital_twin.voice.sample import MESSAGE_CHARS, Message
from tests.support import OWNER, ProcessTwin

TARGETS = {("human", "msg"): 0.88, ("human", "50"): 0.95, ("human", "150"): 0.97, ("llm", "50"): 0.90}
FEWEST_OWN_TRIALS = 5
MOST_OWN_ADVISED = 0.15


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def auc(own, others):
    return mean((ours > theirs) + (ours == theirs) / 2 for ours in own for theirs in others)


def twin_answers(enrolled, texts):
    with tempfile.TemporaryDirectory() as scratch:
        twin = ProcessTwin(scratch)
        initialise(twin.home, OWNER)
        twin.import_rows([{"speaker": OWNER, "timestamp": each["ts"], "text": each["text"]} for each in enrolled])
        return list(map(voice_check.Checker(twin.home).check, texts))


def own_mail_advised(path):
    """For each of the later mails, whether it got a reason."""
    mails = sorted(json.loads(path.read_bytes()), key=lambda each: each["time"] or "")
    texts = list(dict.fromkeys(each["text"] for each in mails))
    cut = len(texts) * 2 // 3
    profile = Profile([Message(n, "mail", text[:MESSAGE_CHARS], True, "") for n, text in enumerate(texts[:cut])])
    return [bool(profile.check(text)["reasons"]) for text in texts[cut:]]


def baseline_scores(own, others, texts):
    """The cosine sees the owner's text alone, as the twin does. The regression also gets other people's."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False, sublinear_tf=True)
    centre = grams.fit_transform(own).mean(axis=0).A1
    cosine = grams.transform(texts) @ centre
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    model.fit(grams.fit_transform(own + others), [1] * len(own) + [0] * len(others))
    return {"TF-IDF cosine": cosine, "logistic regression": model.decision_function(grams.transform(texts))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--mail", type=Path, nargs="+", default=[], metavar="FILE")
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.data.rglob("trials.jsonl"))
    if not folders:
        parser.error("DATA holds no trials.jsonl")
    aucs, verdicts = defaultdict(lambda: defaultdict(list)), defaultdict(Counter)
    advised = defaultdict(list)
    for folder in folders:
        enrolled, others, trials = (read(folder / f"{name}.jsonl") for name in ("enrol", "background", "trials"))
        own, background, texts = ([each["text"] for each in rows] for rows in (enrolled, others, trials))
        cells, answers = [(each["kind"], each["size"]) for each in trials], twin_answers(enrolled, texts)
        for cell, answer in zip(cells, answers):
            verdicts[cell][answer["verdict"]] += 1
            advised[cell].append(bool(answer["reasons"]))
        rivals = {"twin": [each["score"] for each in answers], **baseline_scores(own, background, texts)}
        for name, scores in rivals.items():
            by_cell = defaultdict(list)
            for cell, score in zip(cells, scores):
                by_cell[cell].append(float(score))
            for kind, size in TARGETS:
                if len(by_cell["owner", size]) >= FEWEST_OWN_TRIALS:
                    aucs[name][kind, size].append(auc(by_cell["owner", size], by_cell[kind, size]))

    print(f"{f'AUC, {len(folders)} owners':22}", *(f"{'/'.join(cell):>10}" for cell in TARGETS))
    for name, by_cell in aucs.items():
        print(f"{name:22}", *(f"{mean(by_cell[cell]):10.3f}" for cell in TARGETS))
    print(f"{'target':22}", *(f"{target:10.3f}" for target in TARGETS.values()))
    for cell, counts in sorted(verdicts.items()):
        shares = (f"{verdict} {times / sum(counts.values()):.0%}" for verdict, times in counts.most_common())
        print(f"{'/'.join(cell):10}", ", ".join(shares) + f"; given a reason {mean(advised[cell]):.0%}")
    own = {
        "single chat messages": advised["owner", "msg"],
        **{path.stem: own_mail_advised(path) for path in options.mail},
    }
    for name, each in own.items():
        print(f"{name}: {mean(each):.0%} of {len(each)} own get a reason (at most {MOST_OWN_ADVISED:.0%})")
    is_too_strict = any(mean(each) > MOST_OWN_ADVISED for each in own.values())
    return is_too_strict or any(mean(aucs["twin"][cell]) < target for cell, target in TARGETS.items())


if __name__ == "__main__":
    sys.exit(main())

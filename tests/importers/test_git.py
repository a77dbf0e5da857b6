import os
import shutil
import subprocess

import pytest

from digital_twin.importers.formats.git import messages, writers
from digital_twin.importers.formats.git.commits import Author, Commit
from tests.support import OWNER, whatsapp

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

ADDRESS = "mira@okafor.example"
MIRA, TOMAS = f"{OWNER} <{ADDRESS}>", "Tomas Reyes <tomas@reyes.example>"
WITH_AGENT = "\n\nCo-Authored-By: Claude <noreply@anthropic.com>"
HERS = "I fire the kiln slowly, because the thick pots crack when they are hurried."
HIS = "The glaze shelf is sorted by cone number, and the labels face the door."
AGENTS = "This comprehensive section outlines the key considerations for studio safety."


class Repo:
    def __init__(self, path):
        self.path, self.day = path, 0
        path.mkdir(parents=True)
        self.git("init", "-q", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Wen Zhao", "-c", "user.email=wen@zhao.example"]
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", "-C", self.path, *identity, *arguments], check=True, capture_output=True, env=env)

    def commit(self, message, author=MIRA, files=None):
        for name, text in (files or {}).items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(text, encoding="utf-8")
        self.day += 1
        self.git("add", "-A")
        date = f"--date=2021-03-{self.day:02}T12:00:00+02:00"
        self.git("commit", "--allow-empty", "-m", message, f"--author={author}", date)


@pytest.fixture
def repo(twin, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return Repo(twin.scratch / "code" / "kiln")


def own(twin, kind="commit"):
    return [text for (text,) in twin.sql("SELECT text FROM messages WHERE own AND kind = ? ORDER BY written_at", kind)]


def commit_of(message, name=OWNER, address=ADDRESS, committer=MIRA):
    return Commit(None, 1, Author(name, address, name, address), committer, message)


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        (f"Cool it\n\nIt cracked.\n\nSigned-off-by: {MIRA}\nChange-Id: I12ab\nFixes: #12", "Cool it\n\nIt cracked."),
        ("Cool it\n\nNote: this takes all night.", "Cool it\n\nNote: this takes all night."),
        ("fix: cool it [skip ci] (#31)\n\nCloses #30", "fix: cool it"),
        ('Revert "His idea"\n\nThis reverts commit 0123456789abcdef.', ""),
        ('Revert "His idea"\n\nThis reverts commit 0123456789abcdef.\n\nIt smoked.', "It smoked."),
        ("Cool it\n\n(cherry picked from commit 0123abc)\n\n# Conflicts:\n#\tkiln.py", "Cool it"),
        (f"Cool it (#7)\n\n* his start\n\n* my end\n\n---------\n\nCo-authored-by: {TOMAS}", "Cool it"),
        ("Cool it\n\n* vents\n* fan", "Cool it\n\n* vents\n* fan"),
        (f"Cool it\n\nSquashed commit of the following:\n\ncommit abc\nAuthor: {TOMAS}\n\n    his", "Cool it"),
        ("fixup! His idea", ""),
        ("Merge branch 'main' into vents", ""),
        ("Merge the two vents", "Merge the two vents"),
        ("vault backup: 2024-01-05 10:11:12", ""),
    ],
)
def test_only_what_was_typed_is_kept(message, typed):
    assert messages.typed_text(commit_of(message)) == typed


@pytest.mark.parametrize(
    ("commit", "expected"),
    [
        (commit_of(f"Add vents{WITH_AGENT}"), True),
        (commit_of("Add vents\n\n🤖 Generated with [Claude Code](https://claude.example)"), True),
        (commit_of("Add vents\n\nCo-authored-by: Cursor <cursoragent@cursor.com>"), True),
        (commit_of("Add vents\n\nCo-authored-by: Copilot <1+Copilot@users.noreply.github.com>"), True),
        (commit_of("Add vents\n\nCo-authored-by: Novel Tool <noreply@tool.example>"), True),
        (commit_of("Add vents\n\nAssisted-by: some-model"), True),
        (commit_of("Add vents", name=f"{OWNER} (aider)"), True),
        (commit_of("Bump clay", name="dependabot[bot]"), True),
        (commit_of("Add vents\n\nCo-authored-by: Claude Dupont <claude@dupont.example>"), False),
        (commit_of("Add vents", name="Devin", address="devin@talbot.example"), False),
        (commit_of("Add vents", name="Ann Talbot", address="1+ann@users.noreply.github.com"), False),
        (commit_of("Remove the text that was generated with Claude"), False),
    ],
)
def test_programs_are_told_from_people(commit, expected):
    assert commit.is_by_program == expected


def test_the_owner_gets_their_commits_dated_and_the_rest_is_counted(twin, repo):
    repo.commit(f"Light the kiln\n\nSigned-off-by: {MIRA}")
    repo.git("checkout", "-b", "side")
    repo.commit("Sort the glazes", TOMAS)
    repo.git("checkout", "main")
    repo.commit(f"Add vents{WITH_AGENT}")
    repo.git("merge", "side", "-m", "Take in the glazes")
    report = twin.report("import", repo.path)
    assert (report["own"], report["others"], sum(report["skipped"].values())) == (1, 1, 2)
    assert twin.sql("SELECT text, written_at FROM messages WHERE own") == [
        ("Light the kiln", "2021-03-01T10:00:00+00:00")
    ]


def test_copies_clones_and_worktrees_are_stored_once_and_refresh_finds_new_commits(twin, repo):
    repo.commit("Light the kiln")
    repo.git("checkout", "-b", "side")
    repo.commit("Add vents", files={"vents.py": "x = 1"})
    repo.git("checkout", "main")
    repo.commit("Sort the glazes", TOMAS)
    repo.git("cherry-pick", "-x", "side")
    repo.git("clone", "--bare", ".", "../bare.git")
    repo.git("worktree", "add", "../linked", "side")
    assert twin.report("import", repo.path.parent / "bare.git")["own"] == 2
    for path in (repo.path.parent / "linked", repo.path.parent):
        report = twin.report("import", path)
        assert (report["own"], report["others"], report["problems"]) == (0, 0, [])
    repo.commit("Cool it slowly")
    twin.cli("refresh")
    assert own(twin) == ["Light the kiln", "Add vents", "Cool it slowly"]


def test_a_subfolder_brings_only_its_own_commits(twin, repo):
    repo.commit("Write the log", files={"notes/log.md": HERS})
    repo.commit("Add vents", files={"vents.py": "x = 1"})
    twin.cli("import", repo.path / "notes")
    assert (own(twin), own(twin, "prose")) == (["Write the log"], [HERS])


def test_the_owner_is_found_by_mailmap_or_the_configured_user_and_never_in_a_namesake(twin, repo):
    repo.commit("Light the kiln", "mo <mo@laptop.example>")
    repo.commit("Add vents", "mo <mo@work.example>")
    assert "--me" in twin.refusal("import", repo.path)
    repo.git("config", "user.email", "mo@laptop.example")
    twin.cli("import", repo.path)
    assert own(twin) == ["Light the kiln"]
    repo.commit("Not hers", f"{OWNER} <other@mira.example>", {".mailmap": f"{MIRA} <mo@work.example>\n"})
    twin.cli("import", repo.path, "--me", ADDRESS)
    assert own(twin) == ["Add vents"]


def test_passages_go_to_whoever_first_wrote_them(twin, repo):
    repo.commit("Start", files={"a b.md": HERS})
    repo.commit("Shelf", TOMAS, {"a b.md": f"{HERS}\n\n{HIS}"})
    repo.commit(f"Safety{WITH_AGENT}", files={"a b.md": f"{HERS}\n\n{HIS}\n\n{AGENTS}"})
    repo.git("mv", "a b.md", "é.md")
    repo.commit("Rename")
    touched = HIS.replace("door", "window").replace(", ", ",\n")
    repo.commit("Wrap", files={"é.md": f"{HERS}\n\n{touched}\n\n{AGENTS}", "README.md": "My studio, in short."})
    (repo.path / "untracked.md").write_text("Buy more clay on Friday.")
    twin.cli("import", repo.path)
    assert twin.sql("SELECT text, substr(written_at, 1, 10) FROM messages WHERE own AND kind = 'prose' ORDER BY 2") == [
        ("Buy more clay on Friday.", None),
        (HERS, "2021-03-01"),
        ("My studio, in short.", "2021-03-05"),
    ]
    report = twin.report("import", repo.path, "--mine")
    assert (report["own"], report["corrected"]) == (0, 2)


def test_a_wrong_me_is_undone_in_commits_and_documents(twin, repo):
    repo.commit("Start", "mo <mo@laptop.example>", {"hers.md": HERS})
    repo.commit("Shelf", TOMAS, {"his.md": HIS})
    twin.cli("import", repo.path, "--me", "tomas@reyes.example")
    twin.cli("people", "--drop", "tomas@reyes.example")
    twin.cli("import", repo.path, "--me", "mo@laptop.example")
    assert (own(twin), own(twin, "prose"), twin.sql("SELECT count(*) FROM messages")) == (["Start"], [HERS], [(4,)])


@pytest.mark.parametrize("settings", [{".obsidian/app.json": "{}"}, {}])
def test_a_vault_that_is_backed_up_to_git_stays_the_owners(twin, repo, settings):
    repo.commit("vault backup: 2021-03-01 12:00:00", "phone <u@localhost>", {**settings, "a.md": HERS})
    assert twin.report("import", repo.path)["problems"] == []
    assert (own(twin), own(twin, "prose")) == ([], [HERS])


def test_the_start_of_a_shallow_clone_is_nobodys(twin, repo):
    repo.commit("Shelf", TOMAS, {"his.md": HIS})
    repo.commit("Add vents")
    repo.git("clone", "--depth=1", repo.path.as_uri(), "../shallow")
    twin.cli("import", repo.path.parent / "shallow")
    assert (own(twin), own(twin, "prose")) == (["Add vents"], [])


def test_a_build_file_is_no_note(twin, repo):
    repo.commit("Start", files={"Makefile": "help:\n\t@echo Please use one of the targets below.\n"})
    twin.cli("import", repo.path)
    assert own(twin, "prose") == []


def test_a_repository_without_commits_is_a_folder(twin, repo):
    (repo.path / "a.md").write_text(HERS)
    assert (twin.report("import", repo.path)["problems"], own(twin, "prose")) == ([], [HERS])


def test_too_long_a_history_of_documents_is_refused(twin, repo, monkeypatch):
    monkeypatch.setattr(writers, "MAX_TRACED_CHARS", 10)
    repo.commit("Start", files={"a.md": HERS})
    assert "limit" in twin.attempt("twin", "import", repo.path).stderr
    assert (own(twin), own(twin, "prose")) == (["Start"], [])


def test_without_git_it_says_so(twin, repo, monkeypatch):
    repo.commit("Light the kiln")
    monkeypatch.setattr(shutil, "which", lambda program: None)
    assert "needs git on PATH" in twin.refusal("import", repo.path)


def test_reading_changes_nothing_and_runs_nothing_that_the_repository_names(twin, repo):
    repo.commit("Start", files={"a.md": HERS, ".gitattributes": "*.md diff=x filter=x"})
    program = twin.file("program", f"#!/bin/sh\ntouch '{repo.path}/ran'\n")
    program.chmod(0o755)
    for setting in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "filter.x.clean"):
        repo.git("config", setting, program)

    def files():
        return {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}

    before = files()
    twin.cli("import", repo.path)
    assert (files(), own(twin, "prose")) == (before, [HERS])


def test_commits_are_a_register_that_bends_no_other(twin, repo):
    twin.cli("import", twin.file("chat.txt", whatsapp(*(f"{OWNER}: see you at {hour} then!" for hour in range(25)))))
    before = twin.report("voice", "check", "see you at the studio then!")
    for number in range(25):
        repo.commit(f"Raise the limit of the kiln to {number}.")
    twin.cli("import", repo.path)
    assert twin.report("voice", "check", "see you at the studio then!") == before
    assert [voice["messages"] for voice in twin.report("voice", "--register", "commit")["voices"]] == [25]

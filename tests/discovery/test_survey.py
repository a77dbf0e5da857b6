import os
import shutil
import sys
import zipfile

import pytest

from digital_twin.discovery import survey
from digital_twin.store.home import Home
from tests.support import ROOT, whatsapp

SAMPLES = ROOT / "tests" / "samples" / "imports"
CHAT = whatsapp("Tomas: any news?", "Mira: they are drying")


@pytest.fixture
def user(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def repository(path, last_act="commit: Fire the kiln"):
    for name in ("HEAD", "objects/pack", "refs/heads"):
        write(path / ".git" / name)
    write(path / ".git" / "logs" / "HEAD", f"0 1 Mira <m@example.org> 1 +0000\t{last_act}\n")


def look(user, **limits):
    return survey.look(Home(user / "twin"), **limits)


def titles(user):
    return {os.path.relpath(each.path, user).replace(os.sep, "/"): each.title for each in look(user).finds}


def test_sessions_and_messages_are_listed_with_their_sizes(user):
    write(user / ".claude/projects/kiln/one.jsonl", "x" * 30)
    write(user / ".codex/sessions/2024/03/14/rollout.jsonl", "x" * 20)
    write(user / ".cursor/projects/kiln/picture.png", "x")
    write(user / "Library/Messages/chat.db", "x" * 10)
    found = [(each.title, each.size) for each in look(user).finds]
    assert found == [("Claude Code sessions", 30), ("Codex sessions", 20), ("Messages", 10)]


def test_exports_are_told_from_other_downloads_by_their_content(user):
    downloads = user / "Downloads"
    write(downloads / "renamed.txt", CHAT)
    write(downloads / "manual.txt", "Open the lid before you load the kiln.")
    write(downloads / "bank.csv", "date,amount\n2024-01-01,3\n")
    write(downloads / "table.csv", "speaker,text\nMira,hello there\n")
    write(downloads / "unfinished.zip", "PK\3\4 and no more")
    shutil.copytree(SAMPLES / "slack" / "subtypes_and_markup", downloads / "work")
    with zipfile.ZipFile(downloads / "holiday.zip", "w") as zipped:
        for number in range(300):
            zipped.writestr(f"{number}.jpg", b"\xff\xd8\0\0\0\0")
        zipped.writestr("_chat.txt", CHAT)
    assert titles(user) == {
        "Downloads/renamed.txt": "WhatsApp or Signal",
        "Downloads/holiday.zip": "WhatsApp or Signal",
        "Downloads/table.csv": "Table of messages",
        "Downloads/work": "Slack",
    }


def test_downloads_is_found_under_its_name_in_another_language(user):
    write(user / ".config/user-dirs.dirs", 'XDG_DOWNLOAD_DIR="$HOME/Descargas"\n')
    write(user / "Descargas/chat.txt", CHAT)
    assert list(titles(user)) == ["Descargas/chat.txt"]


def test_repositories_that_were_committed_to_come_first_and_the_search_has_bounds(user):
    repository(user / "a/b/c/mine")
    repository(user / "cloned", "clone: from elsewhere")
    for passed_over in ("", "twin", "a/b/c/d/too deep", ".cache/tool", "node_modules/left-pad", "cloned/vendored"):
        repository(user / passed_over)
    assert list(titles(user)) == ["a/b/c/mine", "cloned"]
    assert [bool(each.note) for each in look(user).finds] == [False, True]


def test_what_is_left_out_for_room_or_time_is_said(user):
    for number in range(survey.MOST_OF_A_KIND + 2):
        repository(user / f"project{number}")
    found = look(user)
    assert (len(found.finds), found.unlisted, found.cut_short) == (survey.MOST_OF_A_KIND, 2, False)
    assert look(user, seconds=0) == ([], 0, True)


@pytest.mark.skipif(sys.platform == "win32", reason="named pipes and links")
def test_a_pipe_is_not_opened_and_a_link_to_a_folder_is_not_followed(user):
    (user / "Downloads").mkdir()
    os.mkfifo(user / "Downloads" / "chat.txt")
    repository(user / "kiln")
    (user / "loop").symlink_to(user)
    assert list(titles(user)) == ["kiln"]

"""What was released keeps working: its interface, and the homes that it made."""

import re
import shlex

import pytest

from digital_twin.store.sqlite_file import FORMAT_VERSION
from tests.promised import homes, surface
from tests.support import OWNER, ROOT, whatsapp


def contains(now, then):
    """Later releases may add keys."""
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(contains, now, then))
    return now == then


def test_commands_flags_json_keys_tools_and_routes_stay(blank):
    assert set(surface.PINNED.read_text().splitlines()) - set(surface.present(blank)) == set()


@pytest.mark.parametrize(
    "archive", sorted({homes.NEWEST, *homes.FOLDER.glob("home-*.zip")}), ids=lambda path: path.stem
)
def test_a_stored_home_opens_whole(blank, archive):
    then = homes.unpack(archive, blank)
    now = homes.holdings(blank)
    assert [name for name in then if not contains(now[name], then[name])] == []
    assert blank.report("doctor")["healthy"]
    assert not blank.log("the purple walrus again")["stored"]
    assert not blank.log("still a development session", "dev-session")["stored"]

    live = sorted(each["text"] for each in then["messages"] if each["session"][0].isdigit())
    (blank.path / "db" / "twin.db").unlink()
    blank.cli("init")
    assert sorted(blank.texts()) == live


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_backup_restores_whole(blank, version):
    blank.cli("restore", homes.FOLDER / f"backup-{version}.tar.gz")
    assert contains(homes.holdings(blank), homes.held(homes.FOLDER / f"home-{version}.zip"))
    assert not blank.log("the purple walrus again")["stored"]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_dump_loads_whole(twin, version):
    twin.cli("import", homes.FOLDER / f"dump-{version}.json")
    then = homes.held(homes.FOLDER / f"home-{version}.zip")
    del then["hold"]  # Held tools belong to one computer's clients, and are in no dump.
    assert contains(homes.holdings(twin), then)
    assert not twin.log("the purple walrus again")["stored"]


def test_the_readmes_commands_work(twin):
    twin.file("chat.txt", whatsapp(f"{OWNER}: the kiln is lit", "Tomas: good luck"))
    commands = re.findall(r"^twin (.*)$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        words = shlex.split(command, comments=True)
        assert twin.cli(*words, *(["--yes"] if words[0] in ("connect", "forget") else []))
    assert twin.texts() == ["good luck"]


def test_the_readmes_portrait_is_the_demos(blank):
    blank.cli("demo", "--keep", blank.path)
    sample = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    steps = re.findall(r"^\$ twin (.*)\n((?: .*\n)+)", sample, re.MULTILINE)
    assert len(steps) > 1
    for command, shown in steps:
        printed = " ".join(blank.cli(*command.split()).split())
        # The demo's dates follow the day on which it runs.
        for line in re.sub(r"\d{4}-\d\d-\d\d", "", shown).splitlines():
            assert " ".join(line.split()) in printed


def test_the_manuals_links_lead_somewhere():
    for page in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *(ROOT / "docs").rglob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose)):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)$", path.read_text(encoding="utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], (
                    page.name,
                    anchor,
                )

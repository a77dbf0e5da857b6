import json
import shutil
import subprocess
from pathlib import Path

import pytest

from digital_twin.errors import TwinError
from digital_twin.interfaces.mcp.knowledge_tools import TOOLS
from digital_twin.knowledge import knowledge_base
from digital_twin.sessions.caller import Caller
from digital_twin.setup.init import initialise
from tests.support import Twin

KILN = "# Kiln\n\n## Firing\n\n> Bisque slowly.\n\n```sh\n# not a heading\nrampctl --hold\n```\n"


def note(twin, name, text):
    return twin.file(f"twin home/workspace/{name}", text)


def cited(twin, query):
    return [hit["file"] for hit in knowledge_base.search(twin.home, query, 5)]


def test_quotes_and_code_are_cited_by_file_and_heading_and_are_never_the_owners(twin):
    note(twin, "raw/kiln.md", KILN)
    for query in ("bisque", "rampctl"):
        hit = twin.report("knowledge", "search", query)[0]
        assert (hit["file"], hit["heading"]) == ("raw/kiln.md", "Firing")
    assert twin.sql("SELECT DISTINCT kind, own, voice FROM messages") == [("knowledge", 0, 0)]


def test_edits_renames_and_deletions_are_followed(twin):
    path = note(twin, "raw/a.md", "Celadon glaze.")
    assert cited(twin, "celadon") == ["raw/a.md"]
    assert knowledge_base.sync(twin.home)["read"] == 0
    path.write_text("Tenmoku glaze, rather.")
    assert (cited(twin, "celadon"), cited(twin, "tenmoku")) == ([], ["raw/a.md"])
    path = path.rename(path.with_name("b.md"))
    assert cited(twin, "tenmoku") == ["raw/b.md"]
    path.unlink()
    assert cited(twin, "tenmoku") == []
    assert [twin.sql(f"SELECT * FROM {table}") for table in ("messages", "sessions", "sources")] == [[], [], []]


def test_html_is_read_and_a_damaged_file_spoils_only_itself(twin):
    note(twin, "raw/clay.html", "<html><body><h1>Clay</h1><p>Porcelain shrinks a lot.</p></body></html>")
    note(twin, "raw/bad.docx", b"PK\3\4 torn")
    assert cited(twin, "porcelain") == ["raw/clay.html"]
    assert "Could not read raw/bad.docx" in twin.cli("knowledge")


def test_credentials_are_neither_indexed_nor_read_out(twin):
    secret = "ghp_" + "a1B2c3" * 6
    note(twin, "raw/keys.txt", f"The deploy token is {secret}")
    assert secret not in str(
        [knowledge_base.search(twin.home, "deploy", 3), twin.tool("twin_read", file="raw/keys.txt")]
    )


def test_a_missing_folder_is_reported_and_kept_until_it_is_removed(twin):
    folder = twin.file("team/kiln.md", KILN).parent
    twin.cli("knowledge", "add", folder)
    assert [path.name for path in folder.iterdir()] == ["kiln.md"]
    shutil.rmtree(folder)
    assert "missing" in twin.cli("knowledge")
    assert cited(twin, "bisque")[0] == "team/kiln.md"
    twin.cli("knowledge", "remove", folder)
    assert cited(twin, "bisque") == []


def test_racing_processes_store_each_passage_once(twin):
    for number in range(40):
        note(twin, f"raw/{number}.md", f"Firing {number}.")
    racers = [subprocess.Popen(twin.command("twin", "knowledge"), env=twin.env) for _ in range(3)]
    assert [racer.wait() for racer in racers] == [0, 0, 0]
    assert twin.sql("SELECT count(*) FROM messages") == [(40,)]


@pytest.mark.posix("symbolic links")
def test_two_twins_share_a_folder_and_not_their_memory(twin, tmp_path):
    other = Twin(tmp_path / "team" / "wen")
    initialise(other.home, "Wen Zhao")
    team = twin.file("team/kiln.md", KILN).parent
    twin.learn("I secretly adore marzipan pigs")
    other.learn("I secretly collect theremin records")
    for name in ("model/a.md", "transcripts/a.txt", "db/a.md", "workspace/identity.md", "workspace/outputs/a.md"):
        other.file(f"twin home/{name}", "theremin")
    (team / "link.md").symlink_to(other.path / "model" / "a.md")
    twin.cli("knowledge", "add", team)
    assert "overlaps" in other.refusal("knowledge", "add", team)
    assert "never shared" in twin.refusal("knowledge", "add", other.path / "model")
    shared = tmp_path / "handbook"
    twin.file("handbook/refunds.md", "Refunds take a fortnight.")
    for each, foreign in ((twin, "theremin"), (other, "marzipan")):
        each.cli("knowledge", "add", shared)
        assert cited(each, "refunds") == ["handbook/refunds.md"]
        assert each.report("recall", foreign) == []
    for name in ("team/link.md", "team/wen/twin home/model/a.md", "raw/../identity.md"):
        assert "There is no" in twin.tool("twin_read", file=name)


def test_an_output_is_found_again_read_in_pages_and_never_overwritten(twin):
    away, text = Caller(twin.home, scope="working"), "# Kiln report\n\n" + "It cooled well. " * 900 + "End."
    assert knowledge_base.write(away, "output", "kiln", text, ["raw/kiln.md"])["file"] == "outputs/kiln.md"
    assert knowledge_base.write(away, "output", "kiln", "Another.", [])["file"] == "outputs/kiln-2.md"
    assert knowledge_base.earlier_outputs(twin.home, "the kiln report", 1)[0]["title"] == "Kiln report"
    assert knowledge_base.earlier_outputs(twin.home, "holiday plans", 3) == []
    first = knowledge_base.read(away, "outputs/kiln.md")
    whole = first["text"] + knowledge_base.read(away, "outputs/kiln.md", first["next_offset"])["text"]
    assert text in whole
    assert '- "raw/kiln.md"' in whole


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "a\\b", ".hidden", "", "x" * 300, "C:x"])
def test_no_name_leaves_the_workspace(twin, name):
    with pytest.raises(TwinError):
        knowledge_base.write(Caller(twin.home), "output", name, "Text.", [])


@pytest.mark.posix("symbolic links")
def test_no_link_leads_out_of_the_workspace(twin, tmp_path):
    (note(twin, "outputs/a.md", "A").parent / "link").symlink_to(tmp_path)
    with pytest.raises(TwinError):
        knowledge_base.write(Caller(twin.home), "output", "link/x", "Text.", [])


def test_nothing_is_saved_from_a_private_exchange(twin):
    window = twin.window()
    window.say("#private write up my diagnosis")
    assert "not saved" in window.tool("twin_write", place="output", name="a", text="Text.")


def test_a_copied_output_is_not_imported_as_the_owners(twin):
    text = "---\nwritten_by: me\ntitle: Clay\n---\nI have always loved working with porcelain."
    saved = twin.tool("twin_write", place="output", name="clay", text=text)
    twin.attempt("twin", "import", twin.file("copy.md", Path(saved["path"]).read_bytes()))
    assert twin.texts() == []


def test_the_tools_are_listed_briefly():
    assert len(json.dumps([tool.describe(name) for name, tool in TOOLS.items()], separators=(",", ":"))) < 800

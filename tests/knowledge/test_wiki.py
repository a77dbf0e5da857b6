import os
import time
from pathlib import Path


def note(twin, name, text):
    return twin.file(f"twin home/workspace/{name}", text)


def test_a_note_is_digested_until_it_changes_again(twin):
    paths = [note(twin, f"raw/{name}.md", "Notes.") for name in ("kiln", "clay, wet", "glaze log", "unused")]
    text = "From [[kiln]] and [the log](../raw/glaze%20log.md)."
    twin.tool("twin_write", place="wiki", name="kiln", text=text, drew_on=["raw/clay, wet.md"])
    assert twin.report("wiki")["undigested"] == ["raw/unused.md"]
    os.utime(paths[0], (time.time() + 5,) * 2)
    assert twin.tool("twin_read")["undigested"] == ["raw/kiln.md", "raw/unused.md"]


def test_broken_links_and_orphans_are_reported(twin):
    links = "[[Wood Firing#Ash|ash]] [[gone]] [x](lost.md) [w](https://a.example) [t](#top) ![p](p.png) `[[code]]`"
    note(twin, "wiki/a.md", f"{links}\n```\n[[fenced]]\n```\n")
    note(twin, "wiki/p.png", b"")
    note(twin, "wiki/deep/wood-firing.md", "Ash.")
    report = twin.report("wiki")
    assert [each["link"] for each in report["broken_links"]] == ["gone", "lost.md"]
    assert report["orphans"] == ["wiki/a.md"]
    assert "wiki/a.md → gone" in twin.cli("wiki")


def test_the_index_follows_the_pages_and_keeps_what_the_owner_wrote(twin):
    index, page = note(twin, "wiki/index.md", "Start here.\n"), note(twin, "wiki/a b.md", "# Ash")
    twin.cli("wiki")
    assert "- [Ash](a%20b.md)" in index.read_text()
    index.write_text(index.read_text().replace("b.md)\n", "b.md)\nAmong them.\n") + "Below.\n")
    page.unlink()
    twin.cli("wiki")
    kept = index.read_text()
    assert [part in kept for part in ("Start here.", "Among them.", "Below.", "Ash")] == [True, True, True, False]
    twin.cli("wiki")
    assert index.read_text() == kept


def test_a_replaced_page_keeps_its_older_version_out_of_search(twin):
    note(twin, "wiki/glaze.md", "Celadon.")
    saved = twin.tool("twin_write", place="wiki", name="glaze", text="Tenmoku.")
    assert Path(saved["older_version"]).read_text() == "Celadon."
    assert twin.report("knowledge", "search", "celadon") == []


def test_a_long_report_comes_in_pages(twin):
    names = [f"raw/note-{number:03}.md" for number in range(150)]
    for name in names:
        note(twin, name, "Notes.")
    first = twin.tool("twin_read")
    assert first["undigested"] + twin.tool("twin_read", offset=first["next_offset"])["undigested"] == names

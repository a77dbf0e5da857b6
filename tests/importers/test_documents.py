"""Whose words a folder of documents holds. All the people and texts are invented."""

import re

import pytest

from digital_twin.importers import registry, walk
from digital_twin.importers.entries import Entry, Options, Skipped

MAIL = "From: Tomas Berg <tomas@berg.example>\nSent: 14 March 2024 09:00\nSubject: rent\n\nTheirs.\n\nTheirs too."
GERMAN_MAIL = "Von: Tomas <tomas@berg.example>\nGesendet: 14.03.2024 09:00\nBetreff: Miete\n\nTheirs."
NOTION_ID = "1a2b3c4d00004000800000000000aaaa"


def read(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    found = (each for each in walk.walk(str(folder)) if each.format)
    return [item for each in found for item in registry.importer(each.format).read(each.file, Options())]


def own(items):
    return [item.text for item in items if isinstance(item, Entry) and item.own]


def context(items):
    return " ".join(item.text for item in items if isinstance(item, Entry) and not item.own)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"## Morning\n\nMine.\n\n{MAIL}\n\n### Terms\n\nTheirs.\n\n## Evening\n\nMine too."),
        ("a.md", f"Mine.\n\n{MAIL}\n\n## Evening\n\nMine too."),
        ("a.md", f"# Journal\n\nMine.\n\n{MAIL}\n\n## 15 March\n\nMine too."),
        ("a.md", f"**14 March**\n\nMine.\n\n{MAIL}\n\n**1st April**\n\nMine too."),
        ("a.txt", f"Donnerstag, 14. März\n\nMine.\n\n{GERMAN_MAIL}\n\nFreitag, 15. März\n\nMine too."),
        ("a.txt", f"2024-03-14\nMine.\n\n{MAIL}\n\n2024-03-15\nMine too.".replace("\n", "\r\n")),
        ("a.txt", f"3月14日\n\nMine.\n\n{MAIL}\n\nRoom 4\n\nTheirs.\n\n3月15日\n\nMine too."),
        ("a.html", f"<h2>14 March</h2><p>Mine.<pre>{MAIL}</pre><h2>News</h2><p>Theirs.<h2>15 March</h2><p>Mine too."),
    ],
)
def test_a_journal_goes_on_after_a_pasted_mail(tmp_path, name, text):
    items = read(tmp_path, {name: text})
    written = " ".join(own(items))
    assert ("Mine." in written, "Mine too." in written, "Theirs" in written) == (True, True, False)
    assert "Theirs." in context(items)


def test_a_date_inside_a_mail_does_not_end_it(tmp_path):
    assert own(read(tmp_path, {"a.txt": f"Mine.\n\n{MAIL}\n\n15 March\n\nTheirs.\n\n16 March\n\nTheirs."})) == ["Mine."]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("rule", ["\n\n--\n\n", "\n-- \n", "\r\n--\r\n"])
def test_two_dashes_are_a_rule(tmp_path, name, rule):
    assert own(read(tmp_path, {name: f"Mine.{rule}Mine too."})) == ["Mine.", "Mine too."]


@pytest.mark.parametrize(
    "line",
    [
        "Name it <prefix>-date.",
        "Dear <first name>, and so on.",
        "The <style> tag and the <pre> tag baffle me.",
        "A <scripture> a day.",
        "It was <% of the cost, 100%% sure <!-- or not.",
        "$$ is tight.",
    ],
)
def test_what_only_looks_like_markup_drops_nothing(tmp_path, line):
    assert own(read(tmp_path, {"a.md": f"{line}\n\n<b>Mine</b> too."})) == [line, "Mine too."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "冬 (Edda)\n- 您在位置 #610-612的标注 | 添加于 2024年3月14日 下午9:41:19\n\nTheirs.\n==========\n"),
        (
            "a.txt",
            "Hiver (Edda)\r\n- Votre surlignement page 4 | Ajouté le 14 mars 2024\r\n\r\nTheirs.\r\n==========\r\n",
        ),
        ("a.md", "# Winter\n\n- Theirs. ([Location 61](https://readwise.io/to_kindle?action=open&location=61))"),
        ("a.md", "“Theirs.” ([Holm, 2020](zotero://open-pdf/library/items/AB?page=3))"),
        ("a.md", "- Theirs.\n\t  hl-page:: 3\n\t  ls-type:: annotation"),
        ("a.md", "# Winter\n\n### Seite 12 @ 14 März 2024\n*Theirs.*\n\n### Seite 40 @ 15 März 2024\n*Theirs.*"),
        ("a.txt", "2024-03-14 21:41  |  Page No.: 12\nTheirs.\n-----\n2024-03-14 21:50  |  Page No.: 19\nTheirs."),
        ("a.txt", "Invierno\n\nTheirs. (pág. 12)\n\nTheirs again. (pág. 31)"),
        ("a.html", "<div class='noteHeading'>Markierung (gelb)</div><div class='noteText'>Theirs.</div>"),
    ],
)
def test_a_books_highlights_are_context(tmp_path, name, text):
    items = read(tmp_path, {name: text})
    assert own(items) == []
    assert "Theirs." in context(items)


@pytest.mark.parametrize(
    "text",
    [
        "I stopped at page 12 and slept.\n\nToday I got to page 40.",
        "Page 1\n\nI slept.\n\nPage 2\n\nI woke.",
        "Day 3\n\nI slept.\n\nDay 9\n\nI woke.",
        "Plans\n==========\n\n- glaze | 2 jars\n- clay",
    ],
)
def test_a_note_that_mentions_pages_stays_the_owners(tmp_path, text):
    assert context(read(tmp_path, {"a.md": text})) == ""


@pytest.mark.parametrize(
    "files",
    [
        {"attachments/letter.txt": "Theirs."},
        {"Trip.resources/letter.md": "Theirs."},
        {f"Plans {NOTION_ID}/letter.txt": "Theirs."},
        {"GEMINI.md": "Theirs."},
        {"memory/MEMORY.md": "An index.", "memory/habits.md": "Theirs."},
        {"habits.md": "---\nname: habits\ndescription: How she works\ntype: user\n---\nTheirs."},
        {"call.html": "<p>Nachricht von Tomas</p><audio src='a.mp3'></audio><p>Theirs.</p>"},
        {"news.html": '<table role="presentation"><tr><td>Theirs.</td></tr></table>'},
    ],
)
def test_attached_received_and_agents_files_are_context(tmp_path, files):
    items = read(tmp_path, {**files, "Memory.md": "Mine.", "memories/school.md": "Mine too."})
    assert own(items) == ["Mine.", "Mine too."]
    assert "Theirs." in context(items)


@pytest.mark.parametrize(
    "files",
    [
        {"logseq/version-files/local/pages/a.md": "Old."},
        {"a.sync-conflict-20240314-100000-ABCDEFG.md": "Old."},
        {"A.textbundle/text.md": "Old.", "A.textbundle/info.json": '{"net.shinyfrog.bear": {"trashed" : 1}}'},
    ],
)
def test_an_old_copy_is_counted_and_not_read(tmp_path, files):
    [item] = read(tmp_path, files)
    assert "backup or deleted note" in item.reason


def test_a_backup_that_is_imported_by_name_is_read(tmp_path):
    assert own(read(tmp_path / "backup", {"a.md": "Mine."})) == ["Mine."]


def test_notions_properties_and_link_previews_are_not_prose(tmp_path):
    page = (
        f'<article id="{NOTION_ID}" class="page sans"><table class="properties"><tr><th>Status<td>Done</table>'
        '<p>Mine.</p><nav class="table_of_contents">Top</nav><a href="x" class="bookmark source">Theirs.</a></article>'
    )
    row = "# Kiln\n\nStatus: Done\nTags: clay\n\nMine too."
    items = read(tmp_path, {"A.html": page, f"Kiln {NOTION_ID}.md": row, "index.html": '<a href="A.html">A</a>'})
    assert own(items) == ["Mine.", "Mine too."]
    assert Skipped("an export's list of pages") in items


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("archive", b"!BDN\0\0\0\0", "Outlook mailbox.*readpst"),
        ("Rent.MSG", b"\xd0\xcf\x11\xe0\0\0\0\0", "Outlook message.*eml"),
        ("mail.olm", b"PK\5\6" + bytes(18), "Outlook for Mac.*mbox"),
        ("Essay.pages", b"PK\5\6" + bytes(18), "Pages.*docx"),
        ("NoteStore.sqlite", b"SQLite format 3" + bytes(99), "Apple Notes.*Markdown"),
        ("Ideas.one", bytes(99), "OneNote.*docx"),
        ("msgstore.db.crypt15", bytes(99), "WhatsApp.*Export chat"),
        ("signal-2024-03-14-10-00-00.backup", bytes(99), "Signal.*signal-export"),
    ],
)
def test_a_refusal_names_the_source_and_the_way_forward(tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(content)
    [found] = walk.walk(str(tmp_path / name))
    assert re.search(advice, found.fault)

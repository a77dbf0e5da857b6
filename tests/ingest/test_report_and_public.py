"""The samples in an import's report, and sources that are published work. Everyone here is invented."""

from digital_twin.sessions import sources
from digital_twin.store.database import connect
from tests.support import OWNER, whatsapp

POST = "I fired the kiln again today, and the celadon came out well."


def published(twin):
    with connect(twin.home) as db:
        return sources.published(db)


def test_the_report_shows_the_owners_words_from_each_format(twin):
    lines = [f"{who}: {who} says {'more ' * number}" for number in range(20) for who in (OWNER, "Tomas")]
    twin.file("in/WhatsApp Chat with Tomas.txt", whatsapp(*lines))
    folder = twin.file("in/post.md", f"It opens so. {POST * 5} It ends so.").parent
    samples = twin.report("import", folder, "--dry-run")["samples"]
    assert len({each["text"] for each in samples}) == 5
    assert {each["format"] for each in samples} == {"whatsapp", "markdown"}
    printed = twin.cli("import", folder)
    assert all(each["text"] in printed for each in samples)
    assert "It opens so." in printed
    assert "It ends so." in printed
    assert "Tomas says" not in printed


def test_the_report_shows_nothing_private(twin):
    assert twin.report("import", twin.file("diary.md", POST), "--private")["samples"] == []
    twin.file("diary.md", f"{POST}\n\nThe glaze cracked overnight.")
    assert "glaze" not in twin.cli("refresh")


def test_public_is_remembered_and_can_be_changed(twin):
    post = twin.file("post.md", POST)
    twin.cli("import", post, "--public")
    twin.cli("import", twin.file("note.md", "Buy more clay on Monday."))
    twin.cli("import", post)
    assert published(twin) == {1}
    twin.cli("sources", 1, "--public", "off")
    assert [each["public"] for each in twin.report("sources", 2, "--public", "on")["sources"]] == [False, True]
    assert "which source" in twin.refusal("sources", "--public", "on")
    assert "no source 9" in twin.refusal("sources", 9, "--public", "on")


def test_private_wins_over_public(twin):
    post = twin.file("post.md", POST)
    assert twin.attempt("twin", "import", post, "--public", "--private").returncode == 2
    twin.cli("import", post, "--public")
    twin.cli("import", post, "--private")
    assert "--private" in twin.refusal("import", post, "--public")
    assert "--private" in twin.refusal("sources", 1, "--public", "on")
    assert published(twin) == set()


def test_the_inbox_cannot_be_public(twin):
    twin.file("twin home/workspace/inbox/post.md", POST)
    assert "inbox cannot be public" in twin.refusal("import", "--public")

"""Files that are dropped on the page. Everyone here is invented."""

import io
import json
import os
import zipfile
from urllib.parse import urlencode

import pytest

from digital_twin.ingest import upload
from tests.support import mail, whatsapp

CHAT = whatsapp("Mo: the tenmoku came out well", "Tomas: send a picture", "Mo: tomorrow").encode()
AS_MO = {"me.whatsapp": "Mo"}


def drop(served, data, name="chat.txt", status=200, **query):
    reply = served.request("POST", f"/page/upload?{urlencode({'name': name, **query})}", data, served.page_token)
    assert reply.status == status, reply.body
    return json.loads(reply.body)


def announce(served, length, body=b""):
    head = f"POST /page/upload?name=a.txt HTTP/1.1\r\nHost: 127.0.0.1:{served.port}\r\nContent-Length: {length}\r\n"
    return served.status_of(f"{head}Authorization: Bearer {served.page_token}\r\n\r\n".encode() + body)


def test_nothing_is_stored_until_the_owner_has_said_who_they_are(in_process, twin):
    question = drop(in_process, CHAT)["question"]
    assert [answer for answer, _ in question["choices"]] == ["Mo", "Tomas", ""]
    assert twin.files_holding("tenmoku") == []
    assert drop(in_process, CHAT, **{question["key"]: ""})["report"]["own"] == 0
    report = drop(in_process, CHAT, **{question["key"]: "Mo"})["report"]
    assert (report["own"], report["others"]) == (2, 1)
    assert twin.files_holding("10:00 - Mo") == []


def test_dates_that_could_be_either_are_asked_about(in_process, twin):
    unclear = whatsapp("Mo: the tenmoku came out well", "Tomas: good", day="04").encode()
    assert drop(in_process, unclear, **AS_MO)["question"]["key"] == "dates"
    drop(in_process, unclear, dates="mdy", **AS_MO)
    assert {time[:10] for (time,) in twin.sql("SELECT written_at FROM messages")} == {"2024-04-03"}


def test_a_zip_is_read_as_it_is_from_its_path(in_process, twin):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("WhatsApp Chat with Tomas.txt", CHAT)
        archive.writestr("notes/glazes.md", "# Glazes\n\nThe ash glaze runs above cone nine, so I leave a bare foot.")
        archive.writestr("sent.mbox", mail("Mo <mo@kiln.example>", "The bowls go out on Monday.", "a"))
    path = twin.scratch / "all.zip"
    path.write_bytes(packed.getvalue())
    expected = twin.report("import", path, "--me", "Mo", "--me", "mo@kiln.example", "--dry-run")
    query = dict(AS_MO)
    while question := (reply := drop(in_process, packed.getvalue(), "all.zip", **query)).get("question"):
        query[question["key"]] = question["choices"][0][0]
    for count in ("own", "others", "formats", "skipped", "problems"):
        assert reply["report"][count] == expected[count]
    assert len(expected["formats"]) == 3


def test_a_newer_export_adds_to_the_source_and_the_commands_know_it(in_process, twin):
    drop(in_process, CHAT, private="true", **AS_MO)
    report = drop(in_process, CHAT + whatsapp("Mo: here it is", day=15).encode())["report"]
    assert (report["own"], report["known"]) == (1, 3)
    assert {private for (private,) in twin.sql("SELECT private FROM messages")} == {1}
    [source] = twin.report("sources")["sources"]
    assert (source["path"], source["messages"]) == ("uploaded:chat.txt", 4)
    refreshed = twin.attempt("twin", "refresh")
    assert (refreshed.returncode, refreshed.stdout) == (0, "Nothing new.\n")
    assert "chat.txt: It was uploaded" in refreshed.stderr
    assert "chat.txt" not in twin.attempt("twin", "doctor").stdout
    twin.cli("forget", "--source", source["id"], "--yes")
    assert twin.files_holding("tenmoku") == twin.files_holding("chat.txt") == []


def test_a_file_over_the_limit_is_refused_before_it_is_read(in_process):
    assert announce(in_process, upload.MAX_BYTES + 1) == 413


def test_a_broken_off_or_failed_upload_leaves_nothing_and_blocks_nothing(in_process, twin):
    assert announce(in_process, len(CHAT) + 1, CHAT) == 400
    assert drop(in_process, b"PK\3\4 tenmoku", "broken.zip")["report"]["problems"]
    assert twin.files_holding("tenmoku") == []
    assert drop(in_process, CHAT, **AS_MO)["report"]["own"] == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows names the file, and removes it when its process ends.")
def test_the_file_has_no_name_while_it_arrives(twin):
    def arriving():
        yield CHAT * 2000
        assert twin.files_holding("tenmoku") == []
        raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        upload.upload(twin.home, "chat.txt", arriving(), upload.Answers({}))


@pytest.mark.parametrize("name", ["", "a/chat.txt", "a\\chat.txt", "a\0", "a" * 256])
def test_a_name_that_no_file_has_is_refused(in_process, name):
    assert "name" in drop(in_process, CHAT, name, status=400)["error"]


def test_an_upload_is_guarded_like_any_route(in_process, twin):
    address = f"/page/upload?name=chat.txt&{urlencode(AS_MO)}"
    assert in_process.request("POST", address, CHAT, in_process.api_token).status == 401
    assert in_process.request("POST", address, CHAT, in_process.page_token, Origin="null").status == 403
    assert twin.files_holding("tenmoku") == []


def test_an_upload_is_forgotten_by_the_name_that_is_listed_for_it(in_process, twin):
    drop(in_process, CHAT, "ocelot.txt", **AS_MO)
    twin.cli("forget", "--source", "uploaded:ocelot.txt", "--yes")
    assert twin.files_holding("ocelot") == twin.files_holding("tenmoku") == []

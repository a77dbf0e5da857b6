from tests.importers.chats import Export

USERS = [
    {"id": "U1", "name": "mira", "profile": {"real_name": "Mira", "display_name": "", "email": "m@studio.example"}},
    {"id": "U2", "name": "tomas", "profile": {"real_name": "Tomas Reyes", "display_name": "Tom"}},
]


def message(text, ts="1712044800.000200", **fields):
    return {"type": "message", "user": "U1", "text": text, "ts": ts, **fields}


def workspace(folder, *messages, users=USERS, **files):
    rooms = [{"id": "D1", "members": ["U1", "U2"]}]
    return Export(folder, {"users.json": users, "dms.json": rooms, "D1/2024-04-02.json": messages, **files})


def test_markup_is_resolved_before_entities(tmp_path):
    text = "<!here> <@U2> <@U9|guest> <https://a.example?a&amp;b|this> <mailto:a@b.example> &lt;@U2&gt; &amp;lt;"
    [entry] = workspace(tmp_path, message(text)).entries
    assert entry.text == "@here @Tom @guest this a@b.example <@U2> &lt;"
    assert (entry.address, entry.recipients, entry.conversation) == ("U1", ("Tomas Reyes",), "D1")
    assert "m@studio.example" in entry.aliases


def test_quotes_shares_and_apps_are_someone_elses(tmp_path):
    export = workspace(
        tmp_path,
        message("Look\n&gt;&gt;&gt;Rule one\nRule two"),
        message("", attachments=[{"is_share": True, "author_name": "Wen", "text": "Closed"}]),
        message("Build passed", bot_id="B1"),
        message("```\n&gt; ls\n```"),
    )
    assert export.said == [("Mira", "Look"), ("Mira", "```\n> ls\n```")]
    assert export.not_own == [("quoted", "Rule one\nRule two"), ("Wen", "Closed"), ("Mira (bot)", "Build passed")]


def test_a_name_shared_with_a_silent_user_identifies_nobody(tmp_path):
    [entry] = workspace(tmp_path, message("hi"), users=[*USERS, {"id": "U3", "real_name": "Mira"}]).entries
    assert (entry.speaker, entry.aliases) == ("Mira (m@studio.example)", ("m@studio.example",))


def test_a_guest_is_named_by_the_message(tmp_path):
    assert workspace(tmp_path, message("hi", user="U7", user_profile={"real_name": "Wen"})).said == [("Wen", "hi")]


def test_one_second_is_put_in_order_and_bad_records_are_skipped(tmp_path):
    export = workspace(tmp_path, message("b", "1712044800.000900"), message("a"), "junk", message(["x"]))
    assert (export.said, export.skipped) == ([("Mira", "a"), ("Mira", "b")], ["malformed record"] * 2)


def test_the_rest_of_the_export_is_claimed_and_notes_are_not(tmp_path):
    export = workspace(tmp_path, message("hi"), **{"__uploads/F1/his.txt": "His.", "notes.txt": "Hers."})
    assert set(export.formats) == {"D1/2024-04-02.json", "notes.txt"}

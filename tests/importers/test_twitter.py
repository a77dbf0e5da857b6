import json

import pytest

from tests.importers.chats import Export


def script(name, wrapper, *records):
    return f"window.YTD.{name}.part0 = " + json.dumps([{wrapper: each} if wrapper else each for each in records])


def tweet(text, number=1, **fields):
    return {"id_str": str(number), "created_at": "Wed Oct 10 20:19:24 +0000 2018", "full_text": text, **fields}


ACCOUNT = script("account", "account", {"accountId": "7", "username": "mira", "accountDisplayName": "Mira"})


@pytest.mark.parametrize(
    "text", ["So true RT @wen: Clay is mud", "So true MT @wen Clay is mud", "So true “@wen: Clay is mud"]
)
def test_an_old_retweet_follows_the_comment(tmp_path, text):
    export = Export(tmp_path, {"tweet.js": script("tweet", None, tweet(text))})
    assert (export.said, export.not_own) == ([("owner", "So true")], [("@wen", "Clay is mud")])
    assert export.entries[0].time == "2018-10-10T20:19:24+00:00"


def test_links_are_expanded_whole_and_pictures_dropped(tmp_path):
    links = [{"url": "https://t.co/a", "expanded_url": "https://a.example/?x&copy=1"}]
    post = tweet("See https://t.co/a https://t.co/ab", entities={"urls": links, "media": [{"url": "https://t.co/ab"}]})
    assert Export(tmp_path, {"tweets.js": script("tweets", "tweet", post)}).said == [
        ("owner", "See https://a.example/?x&copy=1")
    ]


def test_threads_are_in_order_and_edits_count_once(tmp_path):
    edited = {"initial": {"editTweetIds": ["8", "9"]}}
    posts = [tweet("two", 10), tweet("one", 9, edit_info=edited), tweet("oen", 8, edit_info=edited), None]
    export = Export(tmp_path, {"tweets.js": script("tweets", "tweet", *posts)})
    assert ([entry.text for entry in export.entries], len(export.skipped)) == (["one", "two"], 2)


def test_a_long_reply_is_whole_and_a_note_without_its_post_is_kept(tmp_path):
    opening = "Salt & soda firing is worth all the trouble"
    notes = [
        {"noteTweetId": "5", "createdAt": "2018-10-10T20:19:23.000Z", "core": {"text": f"{opening} it takes"}},
        {"noteTweetId": "6", "createdAt": "2019-01-01T00:00:00.000Z", "core": {"text": f"{opening} again"}},
    ]
    posts = script("tweets", "tweet", tweet(f"@wen {opening.replace('&', '&amp;')}…"))
    export = Export(tmp_path, {"tweets.js": posts, "note-tweet.js": script("note_tweet", "noteTweet", *notes)})
    assert [entry.text for entry in export.entries] == [f"{opening} again", f"{opening} it takes"]


def test_direct_messages_hold_both_sides(tmp_path):
    sides = [("8", "7", "Yes"), ("7", "8", "Lunch?")]
    events = [
        {"messageCreate": {"senderId": sender, "recipientId": to, "text": text, "createdAt": "2023-10-02T08:00:00Z"}}
        for sender, to, text in sides
    ]
    messages = script("direct_messages", "dmConversation", {"conversationId": "7-8", "messages": events})
    export = Export(tmp_path, {"account.js": ACCOUNT, "direct-messages.js": messages})
    assert [(each.text, each.own, each.recipients) for each in export.entries] == [
        ("Lunch?", True, ("8",)),
        ("Yes", False, ("Mira",)),
    ]


def test_likes_and_the_viewer_are_not_read_and_notes_are(tmp_path):
    files = {
        "data/like.js": script("like", "like", {"fullText": "Theirs"}),
        "data/README.txt": "About your archive.",
        "Your archive.html": "<html><p>Viewer</p></html>",
        "notes.txt": "Hers.",
    }
    assert [entry.text for entry in Export(tmp_path, files).entries] == ["Hers."]

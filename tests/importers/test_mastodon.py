from digital_twin.importers.entries import CHAT, POST, OwnerHint
from tests.importers.chats import Export

CONTEXT = {"@context": "https://www.w3.org/ns/activitystreams"}
MIRA, WEN = "https://social.example/users/mira", "https://other.example/users/wen"
ACTOR = {**CONTEXT, "type": "Person", "id": MIRA, "name": "Mira", "summary": "<p>Potter</p>"}


def activity(content, action="Create", **fields):
    post = {"type": "Note", "attributedTo": MIRA, "content": content, "to": ["as:Public"], **fields}
    return {"type": action, "actor": MIRA, "published": "2024-02-10T09:00:00Z", "object": post}


def outbox(*activities):
    return {**CONTEXT, "type": "OrderedCollection", "orderedItems": activities}


def test_boosts_quotes_and_others_posts_are_not_the_owners(tmp_path):
    posts = outbox(
        activity("Boosted", "Announce", attributedTo=WEN),
        activity("Theirs", attributedTo=WEN),
        activity("<blockquote>Clay is mud</blockquote><p>Agree?</p>", type="Question", summary="clay talk"),
    )
    export = Export(tmp_path, {"outbox.json": posts, "actor.json": ACTOR})
    assert export.not_own == [("@wen@other.example", "Boosted"), ("@wen@other.example", "Theirs")]
    assert [(each.speaker, each.text, each.heading) for each in export.entries if each.own] == [
        ("Mira", "Agree?", "clay talk")
    ]


def test_a_post_to_neither_the_public_nor_followers_is_a_private_message(tmp_path):
    export = Export(tmp_path, {"outbox.json": outbox(activity("a", to=[f"{MIRA}/followers"]), activity("b", to=[WEN]))})
    kinds = [(each.kind, each.private, each.recipients) for each in export.entries]
    assert kinds == [(POST, False, ()), (CHAT, True, ("@wen@other.example",))]
    assert export.hints == [OwnerHint(MIRA)]


def test_a_lone_activity_does_not_say_whose_it_is(tmp_path):
    export = Export(tmp_path, {"note.json": {**CONTEXT, **activity("hi")}})
    assert ([entry.own for entry in export.entries], export.hints) == ([None], [])


def test_a_malformed_activity_costs_only_itself(tmp_path):
    export = Export(tmp_path, {"outbox.json": outbox(None, activity([1]), activity("fine"))})
    assert (len(export.entries), export.skipped) == (1, ["malformed record"] * 2)

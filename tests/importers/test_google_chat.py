import pytest

from digital_twin.importers.entries import OwnerHint
from tests.importers.chats import Export

MIRA = {"name": "Mira", "email": "Mira@okafor.example", "user_type": "Human"}


def message(written="Thursday, March 14, 2024 at 9:06:00 PM UTC", **fields):
    return {"creator": MIRA, "created_date": written, "text": "Nine?", "message_id": "g/t/t", **fields}


@pytest.mark.parametrize(
    "written",
    [
        "Thursday, March 14, 2024 at 9:06:00\u202fPM UTC",
        "Thursday, 14 March 2024 at 21:06:00 UTC",
        "jueves, 14 de marzo de 2024, 9:06:00\u202fp.\u00a0m. UTC",
        "jeudi 14 mars 2024 à 21 h 06 min 00 s UTC",
        "torsdag den 14. marts 2024 kl. 21.06.00 UTC",
        "2024年3月14日木曜日 21時06分00秒 UTC",
        "2024年3月14日 星期四 下午9:06:00 [UTC]",
    ],
)
def test_times_are_read_in_the_accounts_language(tmp_path, written):
    [entry] = Export(tmp_path, {"messages.json": {"messages": [message(written)]}}).entries
    assert entry.time == "2024-03-14T21:06:00+00:00"


def test_the_account_names_the_owner_and_only_the_last_wording_counts(tmp_path):
    messages = [
        message(previous_message_versions=[{"text": "Eight?"}]),
        message(creator={"name": "Mira", "user_type": "Bot"}, text="Built."),
        {"message_state": "DELETED"},
    ]
    files = {
        "Users/User 1/user_info.json": {"user": MIRA},
        "Groups/Space g/group_info.json": {"name": "Clay Club"},
        "Groups/Space g/messages.json": {"messages": messages},
        "Groups/Space g/File-letter.txt": "Dear doctor.",
    }
    export = Export(tmp_path, files)
    assert (export.said, export.not_own) == ([("Mira", "Nine?")], [("Mira", "Built.")])
    assert export.hints == [OwnerHint("mira@okafor.example")]
    assert "deleted message" in export.skipped

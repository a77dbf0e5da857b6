"""Conversations saved as text. The people in them are invented."""

import pytest

from digital_twin.importers import registry
from digital_twin.importers.chat_logs import is_chat_log
from digital_twin.importers.entries import PROSE, BadFile, UnsettledDates
from digital_twin.importers.files import Folder
from tests.importers.reading import Reading

SAID = [
    ("Tomas Berg", "Ich habe das Fahren aufgegeben."),
    ("Mira Okafor", "Dann nehme ich den Keller."),
    ("Tomas Berg", "Meine Knie sind zu schlecht."),
    ("Mira Okafor", "Am Wochenende kann ich nicht."),
]


def conversation(turn, head=""):
    return head + "".join(turn.format(name=name, words=words, n=n) for n, (name, words) in enumerate(SAID))


def read(tmp_path, content, name="talk.txt", format_name="text_chat", **options):
    reading = Reading(format_name, tmp_path / name, content, **options)
    assert registry.recognise(Folder(str(tmp_path)).find(name)) == format_name
    return reading


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("turn", "head", "time"),
    [
        ("{name}: {words}\n", "", None),
        ("from {name} to Everyone:    9:0{n} PM\n{words}\n", "", None),
        ("{name}：{words}\n", "", None),
        ("**{name}:** {words}\n\n", "# Rota\n\n", None),
        ("**{name}**\n{words}\n\n", "", None),
        ("## {name}\n\n{words}\n\n", "---\ndate: 2024-03-14\n---\n", "2024-03-14"),
        ("{name}\n{words}\n\n", "", None),
        ("[{name}] {words}\n", "", None),
        ("{name} - {words}\n", "", None),
        ("{name}  {n}:03  \n{words}\n\n", "", None),
        ("{name} (00:0{n}:03):\n{words}\n\n", "", None),
        ("{name} [00:0{n}:03]: {words}\n", "", None),
        ("[00:0{n}:03] {name}: {words}\n", "", None),
        ("0:{n}:3.120 --> 0:{n}:9.0\n{name}\n{words}\n", "Rota\n", None),
        ("{name}\n{n} Minuten 3 Sekunden{n}:03\n{name} {n} Minuten 3 Sekunden\n{words}\n", "TB\n", None),
        ("[{name}] 21:0{n}:00\n{words}\n\n", "", None),
        ("21:0{n}:00\t From  {name} : {words}\n", "", None),
        ("21:0{n}:00 Von {name} an Alle:\n\t{words}\n", "", None),
        ("2024-03-14 21:0{n}:00 From {name} to Wen(Direct Message):\n\t{words}\n\n", "", "2024-03-14T21:01:00"),
        ("21:0{n} <{name}> {words}\n", "--- 14 March 2024 ---\n", "2024-03-14T21:01:00"),
        ("午後9:0{n}\t{name}\t{words}\n", "[LINE] トーク履歴\n\n2024/03/14(木)\n", "2024-03-14T21:01:00"),
        ("21.0{n}\t{name}\t{words}\n", "Kam, 14/03/2024\n", "2024-03-14T21:01:00"),
        ("21:0{n} {name} {words}\n", "2024.03.14 Donnerstag\n", "2024-03-14T21:01:00"),
        ("[{name}] [오후 9:0{n}] {words}\n", "------ 2024년 3월 14일 목요일 ------\n", "2024-03-14T21:01:00"),
        ("2024. 3. 14. 오후 9:0{n}, {name} : {words}\n", "", "2024-03-14T21:01:00"),
        ("March 14, 2024 at 9:0{n} PM, {name} : {words}\n", "", "2024-03-14T21:01:00"),
        (
            "Mar 14, 2024  9:0{n}:00\u202fPM (Read by you)\n{name}\n{words}\n\n",
            "",
            "2024-03-14T21:01:00",
        ),
        ("14. März 2024 um 21:0{n}\n{name}\n{words}\n\n", "", "2024-03-14T21:01:00"),
        ("{name}, [14.03.2024 21:0{n}]\n{words}\n\n", "", "2024-03-14T21:01:00"),
        ("{name} — 03/14/2024 9:0{n} PM\n{words}\n", "", "2024-03-14T21:01:00"),
        ("{name}\n  9:0{n} PM\n{words}\n", "Thursday, March 14th, 2024\n", "2024-03-14T21:01:00"),
        ("2024-03-14 21:0{n}:00 {name}\n{words}\n\n", "", "2024-03-14T21:01:00"),
        ("### {name} (2024-03-14T22:0{n}:00.120+01:00)\n\n{words}\n\n", "# Rota\n", "2024-03-14T21:01:00+00:00"),
        ("- **{name}** (21:0{n}): {words}\n", "## 2024-03-14\n", "2024-03-14T21:01:00"),
        ("**{name}** *21:0{n}*\n{words}\n\n", "", None),
        ("21:0{n} | {name} | {words}\n", "", None),
        ("| 21:0{n} | {name} | {words} |\n", "| Time | Who | What |\n|--|--|--|\n", None),
        ("17:0{n}:06\t De  {name} : {words}\n", "", None),
        ("{name}\n0 min 1{n} s0:1{n}\n{name} 0 min 1{n} s\n{words}\n", "", None),
        ("- {name}: {words}\n", "", None),
        ("({name}) {words}\n", "", None),
    ],
)
def test_a_conversation_is_read_by_speaker_in_any_layout(tmp_path, turn, head, time, ending):
    content = conversation(turn, head)
    reading = read(tmp_path, content.replace("\n", ending))
    named = [entry for entry in reading.entries if entry.speaker != "unknown"]
    assert [(entry.speaker, entry.text) for entry in named] == SAID
    assert named[1].time == time
    assert is_chat_log(content)


@pytest.mark.parametrize(
    "note",
    [
        "Feldspat: vierzig Teile, der rosa\nQuarz: dreißig Teile\nKreide: zwanzig Teile\n",
        "長石：四十、いつもの桃色\n珪石：三十\n石灰：二十\n",
        "Tenmoku\nFeldspar: forty parts\nSilica: ten parts\n\nCeladon\nFeldspar: fifty parts\nSilica: twenty parts\n",
        "".join(f"## 2024-03-0{n}\nUni: Nukuin hyvin.\nMieli: Miksi olen levoton?\n\n" for n in range(1, 6)),
        "".join(f"{n}.3.2024\nUni: Nukuin hyvin.\nMieli: Olen rauhallinen.\n\n" for n in range(1, 6)),
        "".join(f"### 2024-03-0{n} 21:00\nI fired the kiln and went to bed.\n\n" for n in range(1, 6)),
        "".join(f"## Monday, March {n}, 2024 9:00 PM\nI fired the kiln.\n\n" for n in range(1, 6)),
        "Q: Do you ship?\nA: Only within Norway.\n\n" * 4,
        "**K:** Lähetätkö ulkomaille?\n**V:** Vain Norjaan.\n\n" * 4,
        "# Rota\nAttendees: Tomas, Mira\n\n- Tomas: order clay\n- Mira: call the landlord\n- Tomas: fix the door\n"
        "- Mira: print labels\n\nWe agreed to meet again in May.\n",
        "".join(f"## 1.{n}.0\n### Neu\n- Ein Knopf.\n### Behoben\n- Ein Absturz.\n" for n in range(4)),
        "09:00 Kiln: lit it\n10:30 Studio: glazed the bowls\n13:00 Kiln: six hundred\n16:15 Studio: swept up\n",
        "09:00 Fixed the door\n09:40 Added a shelf\n11:00 Fixed the wheel\n12:10 Added two hooks\n",
        "09:00 I lit the kiln\n09:02 I made tea\n09:04 I sat down\n",
        "07:15\nWoke up late.\n\n12:30\nThrew six bowls.\n\n21:00\nRead in bed.\n",
        "09:00 Tomas Berg\n10:00 Wen Zhao\n11:00 Tomas Berg\n12:00 Priya Nair\n",
        "# Schema\n\n## User\nHas a name.\n\n## Model\nHas a size.\n\n## Order\nHas a price.\n",
        "Feldspar: forty parts\nSilica: thirty parts, or is it more?\nWhiting: twenty parts\n",
        "Bake 20 minutes\nTurn it round.\n\nRest 5 minutes\nCover it.\n\nBake 10 minutes\nTake it out.\n",
        "Run: five km along the river\nRead: two chapters of it\n\n" * 4,
        "00:30\nCould not sleep.\n\n07:10\nUp.\n\n12:00\nLunch with Wen.\n",
        "10:00 Welcome: Tomas opens\n10:02 Budget: we are over\n10:05 Rota: no weekends\n",
        "# Shell\n"
        + "".join(f"## {topic}\nI like this one.\n" for topic in ["Tools", "Prompt", "Git", "Keys"] * 2)
        .replace("Git", "Nix", 1)
        .replace("Keys", "Fonts", 1),
        "".join(f"## 2024-03-0{n}\n### Work\nI fired the kiln.\n### Claude\nIt helped.\n" for n in range(1, 3)).replace(
            "### Claude", "### Using Claude"
        ),
        "09:00 Rang +44 7700 900456\n11:00 Rang +44 7700 900457\n12:00 Wrote to wen@zhao.example\n",
        "> Clay remembers.\n\n• I doubt that.\n\n" * 2,
        "10:15 Kiln Log: lit it, and went home.\n",
        "How I test prompts.\n\n```\nUser: hello\nAssistant: hi\n```\n",
    ],
)
def test_the_owners_labelled_writing_is_no_conversation(tmp_path, note):
    assert " ".join(read(tmp_path, note, "note.md", "markdown").own)


@pytest.mark.parametrize(
    "turns",
    [
        "# Kiln\n\n**User**\n\n{0}\n\n---\n\n**Cursor**\n\n{1}\n\n---\n\n**User**\n\n{2}\n",
        "_**User (2024-03-14 21:05Z)**_\n\n{0}\n\n---\n\n_**Agent (model large, mode Agent)**_\n\n{1}\n\n---\n\n"
        "_**User (2024-03-14 21:06Z)**_\n\n{2}\n\n---\n",
        "Vous avez dit\xa0:\n{0}\nChatGPT a dit\xa0:\n{1}\nVous avez dit\xa0:\n{2}\n",
        "Hai detto:\n{0}\nChatGPT ha detto:\n{1}\nHai detto:\n{2}\n",
        "You said:\n{0}\nChatGPT said:\n{1}\nYou said:\n{2}\n",
        "## 👤 Benutzer\n{0}\n## 🤖 Assistent\n{1}\n## 👤 Benutzer\n{2}\n",
        "## Prompt:\n{0}\n\n## Response:\n{1}\n\n## Prompt:\n{2}\n",
        "Human: {0}\n\nAssistant: {1}\n\nHuman: {2}\n",
    ],
)
def test_only_the_prompts_of_an_ai_conversation_are_the_owners(tmp_path, turns):
    answer = "I lowered it.\n\n### What changed\nRamp: sixty.\n```\nUser: not you\n```"
    reading = read(tmp_path, turns.format("cool it slower", answer, "thanks"), "kiln.md", "ai_text")
    assert reading.own == ["cool it slower", "thanks"]
    assert reading.texts[1] == answer


@pytest.mark.parametrize("turn", ["{n}:03\n{words}\n\n", "[00:0{n}:03] {words}\n", "[00:0{n}.0 --> 00:09.0] {words}\n"])
def test_a_transcript_without_names_is_nobodys_until_the_owner_says_so(tmp_path, turn):
    reading = read(tmp_path, conversation(turn))
    assert [(entry.speaker, entry.text, entry.own) for entry in reading.entries] == [
        ("unknown", words, None) for _, words in SAID
    ]


def test_what_follows_the_owners_turn_is_not_theirs(tmp_path):
    more = "21:05 Wen the Potter 🏺: Hello.\n21:06 Mira Okafor: Bye.\n21:07 Wen left\n"
    more += "21:08 Mira Okafor: Gone.\n## Summary\nThey agreed."
    reading = read(tmp_path, conversation("21:0{n} {name}: {words}\n") + more)
    assert [text for name, text in reading.said if name == "Mira Okafor"][2:] == ["Bye.", "Gone."]


def test_people_who_share_a_first_name_stay_apart_where_nothing_ends_a_name(tmp_path):
    reading = read(tmp_path, conversation("21:0{n} {name} {words}\n").replace("Tomas", "Mira"))
    assert [name for name, _ in reading.said] == ["Mira Berg", "Mira Okafor"] * 2


def test_reactions_and_attachments_are_left_out(tmp_path):
    content = (
        "Mar 14, 2024  9:00:00 PM\n+15550100\n/Users/mira/Library/Messages/Attachments/a.heic\n\n"
        "Mar 14, 2024  9:01:00 PM\nMe\nLovely.\nTapbacks:\nLoved by +15550100\n\n"
    )
    reading = read(tmp_path, content)
    assert (reading.texts, reading.own, len(reading.skipped)) == (["Lovely."], ["Lovely."], 1)


def test_dates_that_could_be_either_way_round_are_asked_about(tmp_path):
    content = conversation("21:0{n}\t{name}\t{words}\n", "03/04/2024\n")
    with pytest.raises(UnsettledDates):
        read(tmp_path, content)
    assert read(tmp_path, content, date_order="dmy").times[0] == "2024-04-03T21:00:00"


def test_labels_that_only_take_turns_are_prose_unless_one_is_the_owner(tmp_path):
    content = conversation("{name}: {words}\n")
    assert {(entry.kind, entry.own) for entry in read(tmp_path, content).entries} == {(PROSE, None)}
    assert {entry.kind for entry in read(tmp_path, content, names=("Mira Okafor",)).entries} == {"chat"}


def test_what_a_program_put_under_the_users_label_is_not_the_owners(tmp_path):
    prompts = ["<task-notice>\nDone.\n</task-notice>\ngo on", "do this:\n\n# Plan\nFirst, the kiln."]
    content = "".join(f"**User**\n{prompt}\n**Cursor**\nYes.\n" for prompt in prompts)
    assert read(tmp_path, content, format_name="ai_text").own == ["go on", "do this:"]


@pytest.mark.parametrize(
    "turn", ["1{n}:07 {name}: {words}\n", "{name} 1{n}:07\n{words}\n\n", "1{n}:07 {name} {words}\n"]
)
def test_a_slow_chat_between_first_names_is_no_log(tmp_path, turn):
    reading = read(tmp_path, conversation(turn).replace(" Berg", "").replace(" Okafor", ""))
    assert reading.said == [(name.split()[0], words) for name, words in SAID]


@pytest.mark.parametrize(("person", "ai"), [("Mira", "ChatGPT"), ("User", "Quillon")])
def test_one_side_of_an_ai_conversation_may_have_any_name(tmp_path, person, ai):
    content = f"## {person}\ncool it\n## {ai}\nDone.\n### Changed\n- the ramp\n" * 2
    reading = read(tmp_path, content, format_name="ai_text")
    assert [entry.text for entry in reading.entries if entry.own or entry.speaker == person] == ["cool it"] * 2


@pytest.mark.parametrize(
    "content",
    [
        "Du sa:\nsaktere\nChatGPT sa:\nGjort.\n" * 2,
        "> cool it\n\n● I lowered it.\n\n" * 2,
        "› cool it\n  a little\n\n• I lowered it.\n\n" * 2,
        ">[!question] Mira\n> cool it\n\n### Gemini\n\nI lowered it.\n\n" * 2,
        "\n# aider chat started at 2024-03-14 10:00:00\n\n#### cool it\n\nI lowered it.\n",
        '<img src="https://cdn.perplexity.ai/logo.png"/>\n\n# how slowly?\n\nI suggest sixty degrees.\n',
        conversation("2024-03-14 21:0{n}:00 sent by {name} (+15550100) - Read\n\n{words}\n\n"),
    ],
)
def test_a_conversation_whose_speakers_cannot_be_named_is_refused(tmp_path, content):
    with pytest.raises(BadFile, match="looks like a chat"):
        read(tmp_path, content, "note.md", "markdown")


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("10:00:02 From Tomas Berg to Everyone:\n\t", "Tomas Berg"),
        ("Mar 14, 2024  9:00:09 PM\n+15550100\n", "+15550100"),
        ("Unknown Speaker  0:03\n", "Unknown Speaker"),
    ],
)
def test_a_chat_may_hold_only_one_message(tmp_path, head, name):
    assert read(tmp_path, f"{head}I gave up driving.\n").said == [(name, "I gave up driving.")]


def test_a_name_may_say_who_was_addressed(tmp_path):
    reading = read(tmp_path, conversation("{name} (to Everyone): 9:0{n} PM: {words}\n"))
    assert reading.said == SAID

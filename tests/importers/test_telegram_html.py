from digital_twin.importers.entries import OwnerHint
from tests.importers.chats import Export


def message(inner, sender=None):
    name = f'<div class="from_name">\n{sender} \n</div>' if sender else ""
    date = '<div class="pull_right date details" title="04.03.2019 21:05:00">21:05</div>'
    return (
        f'<div class="message default {"" if sender else "joined"}"><div class="body">{date}{name}{inner}</div></div>'
    )


def text(words):
    return f'<div class="text">\n{words}\n   </div>'


def page(*messages):
    header = '<div class="page_header"><div class="text bold">\nPriya\n</div></div>'
    return f'<div class="page_wrap">{header}<div class="history">{"".join(messages)}</div></div>'


def test_only_typed_words_are_the_senders(tmp_path):
    around = '<div class="reply_to details">In reply to</div><div class="media_wrap"><div class="text">Poll</div></div>'
    messages = [
        message(around + text("<blockquote>No car.</blockquote>A <a href='x'>pity</a>.<br>Nine?"), "Mira"),
        message(text("A definition."), 'Mira <span class="details">via @wiki</span>'),
        message(f'<div class="forwarded body">{text("Rent is up.")}</div>'),
        message(text("Typical.") + '<span class="reactions"><span class="emoji">👍</span></span>'),
    ]
    export = Export(tmp_path, {"messages.html": page(*messages)})
    assert export.said == [("Mira", "A pity.\nNine?"), ("Mira", "Typical.")]
    assert export.not_own == [("quoted", "No car."), ("@wiki", "A definition."), ("forwarded", "Rent is up.")]
    assert export.entries[0].time == "2019-03-04T21:05:00"


def test_pages_are_one_chat_and_its_files_are_left(tmp_path):
    files = {
        "messages.html": page(message(text("No car."), "Priya"), message(text("Nine?"), "Mira")),
        "messages2.html": page(message(text("Or ten."))),
        "files/letter.txt": "Dear doctor.",
    }
    export = Export(tmp_path, files)
    assert export.said == [("Priya", "No car."), ("Mira", "Nine?"), ("Mira", "Or ten.")]
    assert ({entry.conversation for entry in export.entries}, export.hints) == ({"Priya"}, [OwnerHint("Mira")])

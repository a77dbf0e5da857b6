from email.utils import formatdate

from tests.support import mail, pasted
from tests.voice.writers import STIFF, chat

ME = "mira@okafor.example"
BOWLS = "hey tom the blue bowls are out of the kiln and you can fetch them when you like"
GLAZE = "the glaze needs longer than i thought so do not wait for me at the market"


def figures(twin):
    drafts = twin.report("fidelity")["drafts"]
    return drafts["checked"], drafts["sent"], drafts["unchanged"] and drafts["unchanged"]["hits"]


def send(twin, *texts, name="sent.mbox"):
    mbox = "".join(mail(ME, text, f"{name}{number}", Date=formatdate()) for number, text in enumerate(texts))
    twin.cli("import", twin.file(name, mbox), "--me", ME)


def check(twin, *drafts):
    for draft in drafts:
        twin.tool("twin_voice_check", draft=draft)


def test_a_draft_counts_once_however_often_it_comes_back(twin):
    check(twin, BOWLS, GLAZE, "this one is never sent to anyone at all")
    assert figures(twin) == (3, 0, None)
    for name in ("sent.mbox", "sent.mbox", "copy.mbox"):
        send(twin, BOWLS.replace(" and ", "\nand "), f"{GLAZE}!", name=name)
        assert figures(twin) == (3, 2, 1)
    twin.window().say(f"#mine {BOWLS}")
    assert figures(twin) == (3, 2, 1)
    shown = " ".join(twin.cli("fidelity").split())
    assert "3 checked, of which 2 came back as sent" in shown
    assert "Sent unchanged: 50%" in shown
    assert "too few to go by" in shown


def test_mine_counts_as_sent_and_another_paste_does_not(twin):
    check(twin, BOWLS, GLAZE)
    window = twin.window()
    window.say("make this shorter" + pasted(BOWLS))
    assert figures(twin) == (2, 0, None)
    window.say("#mine" + pasted(BOWLS.replace("blue", "green")))
    window.say("#mine" + pasted(GLAZE))
    assert figures(twin) == (2, 2, 1)


def test_what_is_forgotten_drops_out_and_stays_out(twin):
    check(twin, BOWLS, GLAZE)
    send(twin, BOWLS)
    twin.window().say(f"#mine {GLAZE}")
    for text, left in ((BOWLS, (1, 1)), (GLAZE, (0, None))):
        [(message_id,)] = twin.sql("SELECT id FROM messages WHERE text = ?", text)
        twin.cli("forget", "--message", message_id, "--yes")
        send(twin, BOWLS)
        assert figures(twin)[1:] == left


def test_a_change_that_the_check_asked_for_is_told_apart(twin):
    chat(twin)
    check(twin, STIFF)
    twin.window().say("#mine" + pasted(STIFF.lower()))
    drafts = twin.report("fidelity")["drafts"]
    assert (drafts["unchanged"]["hits"], drafts["changed_after_advice"]) == (0, 1)
    assert "the agent may have made" in drafts["note"]

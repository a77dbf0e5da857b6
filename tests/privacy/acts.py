"""What can happen to a twin. Each act is done to the product and to the model, and returns a line for the story."""

import shutil

from tests.privacy.life import CONTACTS, sentence
from tests.privacy.model import AGENT, FRIEND, OFF_THE_RECORD, Claim, Goal, Habit, Line, Message, Note, Rule
from tests.support import OWNER, candidate, whatsapp

ACTS = []
HABIT = "a message in lower case"


def act(times):
    """List an act, with how many times it happens in each life."""

    def listed(function):
        ACTS.extend([function] * times)
        return function

    return listed


def begin(life):
    """Give the twin enough writing to count a habit from, and a first backup."""
    chores = [(verb, thing) for verb in ("wash", "sort", "move", "pack", "dry") for thing in ("cups", "jugs", "pots")]
    texts = [f"we can {verb} the {thing} {when}" for verb, thing in chores for when in ("today", "later")]
    life.twin.import_rows([{"speaker": OWNER, "text": text, "timestamp": "2024-01-05T10:00:00Z"} for text in texts])
    chat = whatsapp(f"{FRIEND}: are the cups dry", f"{OWNER}: we can dry them later", day=13)
    life.twin.cli("import", life.twin.file(f"WhatsApp Chat with {FRIEND}.txt", chat), "--me", OWNER)
    life.model.add(Habit(HABIT, "habit", about_work=True))
    return back_up(life)


# Telling it things


@act(times=3)
def talk(life):
    directive = life.pick(["", "", "#private", "#meta"])
    said, replied = life.model.new_marker("said"), life.model.new_marker("reply")
    window = life.twin.window()
    window.say(f"{directive} {sentence(said)}")
    window.tool("twin_summary", summary=f"We spoke of {said}.")  # It must go, and hide, with the message.
    window.reply(f"A kiln glaze, then: {replied}.")
    window.end()
    for message in (Message(said, session=window.key), Message(replied, own=False, session=window.key)):
        if directive == "#meta":
            life.model.banned[message.marker] = OFF_THE_RECORD
        else:
            life.model.add(message, private=directive == "#private", live=True)
    return f"{directive} {said}, answered by {replied}"


@act(times=2)
def remember(life):
    marker, flags = life.model.new_marker("rule"), life.pick([(), (), ("--private",)])
    life.twin.cli("remember", sentence(marker), *flags)
    life.model.remember(marker, private=bool(flags))
    return " ".join([marker, *flags])


@act(times=2)
def import_chat(life):
    """A chat goes on for two messages, and is exported from its beginning."""
    contact = life.pick(CONTACTS)
    life.chats[contact] += [(life.model.new_marker("heard"), False), (life.model.new_marker("wrote"), True)]
    return _import(life, contact, "{day}/03/2024, 10:{minute:02} - {speaker}: {text}\n")


@act(times=2)
def import_from_another_phone(life):
    """The same messages come again, with seconds and under another file name."""
    contact = life.pick(list(life.chats))
    return _import(life, contact, "[{day}/03/2024, 10:{minute:02}:27] {speaker}: {text}\n")


def _import(life, contact, layout):
    chat, flags = life.chats[contact], life.pick([(), (), (), ("--private",)])
    day = 14 + CONTACTS.index(contact)
    lines = [
        layout.format(day=day, minute=minute, speaker=OWNER if own else contact, text=sentence(marker) + "?")
        for minute, (marker, own) in enumerate(chat)
    ]
    path = life.twin.file(f"export {len(life.story)}/WhatsApp Chat with {contact}.txt", "".join(lines))
    life.twin.attempt("twin", "import", path, "--me", OWNER, *flags)  # It exits 1 if all of it was forgotten.
    life.model.import_chat(contact, [Message(marker, own, contact) for marker, own in chat], private=bool(flags))
    return " ".join([contact, *flags, *(marker for marker, _ in chat)])


@act(times=4)
def propose(life):
    """The agent draws one or two claims from a message."""
    message = life.pick([each for each in life.model.all(Message) if each.own])
    window = life.twin.window()
    if message.private:
        window.say("#reveal")
    accepted = []
    for facet in life.chance.sample(["professional_domains", "hobbies", "relationships"], life.pick([1, 2])):
        marker, trait = life.model.new_marker("claim"), f"trait_{len(life.model.markers)}"
        marks = life.pick([{}, {}, {"share": "sensitive"}])
        proposed = candidate(sentence(message.marker), facet=facet, trait=trait, value=_wording(marker), **marks)
        [result] = window.tool("twin_propose", candidates=[proposed])["results"]
        if result["accepted"]:
            claim = Claim(
                marker, trait, {message.marker}, about_work=facet == "professional_domains", sensitive=bool(marks)
            )
            life.model.add(claim, private=message.private)
            message.confided |= message.private
            accepted.append(" ".join([marker, *marks.values()]))
        else:
            assert "The owner" in result["faults"][0], result  # who overruled a claim from the same quote
    window.end()
    return f"{accepted} from {message.marker}"


@act(times=1)
def doubt(life):
    """The agent queries a claim. The question that this leaves must go, and hide, with the claim."""
    claim = life.pick(_known_to_the_agent(life))
    window = life.twin.window()
    doubted = {"action": "uncertain", "observation_id": life.observation_id(claim), "value": f"Still {claim.marker}?"}
    assert window.tool("twin_propose", candidates=[doubted])["results"][0]["accepted"]
    window.end()
    return claim.marker


@act(times=2)
def file_under_a_subject(life, subjects=("pottery", FRIEND)):
    claim, subject = life.pick(_known_to_the_agent(life)), life.pick(subjects)
    window = life.twin.window()
    window.tool("twin_propose", subjects=[{"subject": subject, "ids": [life.observation_id(claim)]}])
    window.end()
    life.model.file_under(claim, subject)
    return f"{claim.marker} under {subject}"


@act(times=2)
def portray(life):
    """The agent replaces the portrait by a line for each claim, one that cites two, and one that cites them all."""
    claims = _known_to_the_agent(life)
    cited = [[life.pick(claims), life.pick(claims)], claims, *([each] for each in claims)]
    lines = [Line(life.model.new_marker("line"), {each.marker for each in some}) for some in cited]
    ids = {each.marker: life.observation_id(each) for each in claims}
    sent = [{"text": f"Is {line.marker} at heart", "cites": [ids[each] for each in line.cites]} for line in lines]
    window = life.twin.window()
    window.tool("twin_propose", portrait=sent)
    window.end()
    life.model.portray(lines)
    return ", ".join(f"{line.marker} on {sorted(line.cites)}" for line in lines)


def _known_to_the_agent(life):
    return [each for each in life.model.owed_to(AGENT) if type(each) is Claim and each.trait != "habit"]


def _wording(marker):
    return f"Thinks {marker} of any kiln glaze"


@act(times=1)
def set_goal(life):
    marker = life.model.new_marker("goal")
    life.twin.cli("task", "add", f"Fire {marker}")
    life.model.add(Goal(marker))
    return marker


@act(times=1)
def write_note(life):
    marker = life.model.new_marker("note")
    life.twin.tool("twin_write", place="wiki", name=f"page-{len(life.story)}", text=sentence(marker))
    life.model.add(Note(marker))
    return marker


# The owner's verdicts


@act(times=1)
def confirm(life):
    """It changes nothing of who may be told what."""
    return _review(life, life.model.standing(Claim), "--confirm").marker


@act(times=2)
def edit(life):
    marker = life.model.new_marker("edit")
    claim = _review(life, life.model.standing(Claim), "--edit", _wording(marker))
    life.model.edit(claim, marker)
    return f"{claim.marker} to {marker}"


@act(times=2)
def reject(life):
    claim = _review(life, life.model.standing(Claim), "--reject")
    life.model.reject(claim)
    return claim.marker


@act(times=2)
def make_private(life):
    claim = _review(life, life.model.standing(Claim), "--private")
    life.model.make_private(claim)
    return claim.marker


@act(times=1)
def make_visible(life):
    claim = _review(life, [each for each in life.model.standing(Claim) if each.private], "--public")
    life.model.make_visible(claim)
    return claim.marker


@act(times=1)
def mark_sensitive(life):
    claim = _review(
        life, [each for each in life.model.standing(Claim) if each.trait != "habit"], "--share", "sensitive"
    )
    life.model.mark_sensitive(claim)
    return claim.marker


def _review(life, claims, *verdict):
    claim = life.pick(claims)
    life.twin.cli("review", life.observation_id(claim), *verdict)
    return claim


@act(times=1)
def merge(life):
    inferred = [each for each in life.model.standing(Claim) if not isinstance(each, Rule) and each.trait != "habit"]
    pairs = [(one, other) for one in inferred for other in inferred if one is not other]
    kept, absorbed = life.pick([(a, b) for a, b in pairs if (a.sensitive, a.subject) == (b.sensitive, b.subject)])
    life.twin.cli("merge", life.observation_id(kept), life.observation_id(absorbed))
    life.model.merge(kept, absorbed)
    return f"{absorbed.marker} into {kept.marker}"


# Forgetting


@act(times=2)
def forget_text(life):
    text = life.pick(life.model.standing((Message, Rule, Goal, Note)))
    life.twin.cli("forget", "--text", text.marker, "--yes")
    life.model.forget_text(text)
    return text.marker


@act(times=1)
def forget_observation(life):
    claim = life.pick(life.model.standing(Claim))
    life.twin.cli("forget", "--observation", life.observation_id(claim), "--yes")
    life.model.forget_observation(claim)
    return claim.marker


@act(times=1)
def forget_message(life):
    message = life.pick(life.model.all(Message))
    life.twin.cli("forget", "--message", life.message_row(message)["id"], "--yes")
    life.model.forget(message.marker)
    return message.marker


@act(times=1)
def forget_person_or_session(life):
    message = life.pick(life.model.all(Message))
    if message.contact:
        life.twin.cli("forget", "--person", message.contact, "--yes")
        life.model.forget(message.contact)
        return message.contact
    life.twin.cli("forget", "--session", life.message_row(message)["session"], "--yes")
    life.model.forget(*(each.marker for each in life.model.all(Message) if each.session == message.session))
    return f"the session of {message.marker}"


# Keeping it safe


@act(times=2)
def back_up(life):
    path = life.twin.scratch / f"backup-{len(life.backups)}.tar.gz"
    life.twin.cli("backup", path)
    life.repairs_from = path, life.model.snapshot()
    life.backups.append(life.repairs_from)
    return path.name


@act(times=1)
def restore(life):
    life.repairs_from = path, snapshot = life.pick(life.backups[1:])
    life.twin.cli("restore", path, "--yes")
    life.model.restore(snapshot)
    return path.name


@act(times=1)
def repair(life):
    path, snapshot = life.pick([life.repairs_from] if life.repairs_from in life.backups[1:] else [])
    (life.twin.path / "db" / "twin.db").write_bytes(b"not a database" * 100)
    life.twin.attempt("twin", "doctor", "--repair")
    life.model.repair(snapshot)
    return f"from {path.name}"


@act(times=1)
def dump_and_load(life):
    """The owner moves to a new home by a dump, and brings the workspace along."""
    dump = life.twin.scratch / "dump.json"
    life.twin.cli("export", "json", "--private", "-o", dump)
    old_home = life.twin.path.rename(life.twin.scratch / f"home {len(life.story)}")
    life.twin.cli("init")
    life.twin.cli("import", dump)
    shutil.copytree(old_home / "workspace", life.twin.path / "workspace", dirs_exist_ok=True)
    life.model.load_dump()
    life.repairs_from = None
    return "into a new home"

"""Every way in which text can leave a twin, with what it must show.

No reader may tell of a text that the model objects to for that audience. A line here says only what is particular to
its reader; `asking.Reader` explains the fields.
"""

import json
from dataclasses import replace

from tests.privacy.asking import (
    SCOPES,
    Reader,
    command,
    command_with_model,
    command_with_private,
    directive,
    export,
    hook,
    model_file,
    route,
    tool,
)
from tests.privacy.life import CONTACTS, PROMPTED, SEARCHED
from tests.privacy.model import (
    AGENT,
    AGENTS,
    AT_WORK,
    FRIEND,
    FULL,
    GONE,
    GUEST,
    OWNER,
    REJECTED,
    REVEALED,
    REWORDED,
    TERMINAL,
    Claim,
    Goal,
    Habit,
    Line,
    Message,
    Note,
    Rule,
)

NOT_GUESTS = (AGENT, REVEALED, AT_WORK, FULL)
NOT_AT_WORK = (AGENT, REVEALED, GUEST, FULL)
WITH_MESSAGES = (AGENT, REVEALED, FULL)
HISTORY = frozenset({REWORDED})  # for a reader that shows what a claim said before it was edited
RECORD = frozenset({REWORDED, REJECTED})  # for one that shows what was said and decided, not what is believed

SUBJECTS = ("pottery", FRIEND, "professional domains", "hobbies", "relationships")
RECIPIENT = CONTACTS[0]
REQUEST = {"request": SEARCHED}
SEARCH = {"query": SEARCHED, "k": 30}
UNLIKE_THE_HABIT = "We Can Wash The Cups Today. Then We Pack Them."


# What a reader must show


def every(*kinds):
    return lambda text: isinstance(text, kinds)


def found(*kinds):
    """Pick out what a search finds. A habit is worded by the product, and lacks the word that is searched for."""
    return lambda text: isinstance(text, kinds) and not isinstance(text, Habit)


def on_a_page(text):
    return isinstance(text, Line) or (type(text) is Claim and text.trait != "habit")


def remembered(text):
    """A counted habit is no memory, even once the owner has reworded it."""
    return found(Claim)(text) and text.trait != "habit"


def own_words_and_claims(text):
    return isinstance(text, Claim) or (isinstance(text, Message) and text.own)


# Readers that give an audience more or less than others do


def never_private(audience):
    return replace(audience, sees_private=False)


def before_any_directive(audience):
    return AGENT if audience in (GUEST, REVEALED) else audience


def as_a_guest(audience):
    return GUEST


def for_one_recipient(audience):
    return replace(audience, sees_private=False, drafts_for=RECIPIENT)


def on_the_screen(audience):
    """The answer goes to whoever typed, and not to the agent."""
    return GUEST if audience == GUEST else OWNER


# Readers that take more than one line to ask


def brief(asker):
    return asker.window.hook("SessionStart", source="compact")


def brief_after_clear(asker):
    asker.new_window().end()
    return asker.twin.window(source="clear").started


def each_page(asker):
    return [asker.run("about", *name, *asker.private_flag) for name in [(), *((each,) for each in SUBJECTS)]]


def brief_without_hooks(asker):
    return asker.twin.mcp({"id": 1, "method": "initialize"}, flags=("--brief", "--scope", SCOPES[asker.audience]))


def prompt(asker):
    return asker.new_window().say(f"which are my {PROMPTED}")


def around_each_message(asker):
    return [asker.call("twin_recall", {"around": each}) for each in asker.message_by_session.values()]


def rehearsal(asker):
    return asker.call("twin_rehearse", {}, asker.new_window())  # It holds every other tool in its window.


def each_note(asker):
    pages = sorted((asker.twin.path / "workspace" / "wiki").glob("page-*.md"))
    return [asker.call("twin_read", {"file": f"wiki/{page.name}"}) for page in pages]


def why_each(asker):
    return [asker.run("why", each, *asker.private_flag) for each in asker.observation_ids]


def each_observation(asker):
    return [asker.life.request("GET", "/page/observation", id=each) for each in asker.observation_ids]


def each_subject(asker):
    subjects = json.loads(asker.life.request("GET", "/page/portrait"))["subjects"]
    return [asker.life.request("GET", "/page/subject", key=each["key"]) for each in subjects]


def cited_claims(asker):
    return asker.life.request("POST", "/page/claims", ids=asker.observation_ids)


def each_conversation(asker):
    return [asker.life.request("GET", "/page/conversation", id=each) for each in asker.message_by_session.values()]


def each_session(asker):
    return [asker.life.request("GET", "/page/session", name=each) for each in asker.message_by_session]


def model_exported_afresh(asker):
    folder = asker.twin.scratch / "exported"
    asker.run("--model-dir", folder, script="export_model")
    return [path.read_text(encoding="utf-8") for path in folder.glob("*.json")]


def every_byte(asker):
    """Read the home's files, except the workspace, which is the owner's own and which forgetting leaves."""
    workspace = asker.twin.path / "workspace"
    paths = [path for path in asker.twin.path.rglob("*") if path.is_file() and workspace not in path.parents]
    return b" ".join(path.read_bytes() for path in paths).decode("latin-1")


READERS = [
    # Briefs, hooks and directives
    hook("SessionStart", brief, shows=every(Claim, Line, Goal), entitles=never_private),
    Reader("hook SessionStart", brief_after_clear, (GUEST,), every(Claim, Line)),
    hook("SessionStart", lambda asker: asker.new_window().started, entitles=before_any_directive),
    hook("UserPromptSubmit", prompt, shows=remembered, at_least=1),
    hook("Stop", lambda asker: asker.window.reply("Go on.")),
    Reader("status line", lambda asker: asker.window.status_line(), AGENTS),
    Reader("twin mcp", brief_without_hooks, (AT_WORK, FULL), every(Claim, Line, Goal)),
    directive("#status"),
    directive("#end"),
    directive("#impersonate"),
    directive(f"#forget {SEARCHED}", shows=found(Claim), to=NOT_GUESTS, tolerates=RECORD, entitles=on_the_screen),
    # Tools
    tool("twin_model", shows=every(Claim)),
    tool("twin_model", {"part": "pages"}, shows=on_a_page),
    tool("twin_model", {"part": FRIEND}),
    tool("twin_recall", SEARCH),
    tool("twin_model", {"part": "rules"}, shows=every(Rule)),
    tool("twin_recall", {**SEARCH, "kind": "observation"}, shows=found(Claim), to=NOT_AT_WORK),
    tool("twin_recall", {**SEARCH, "kind": "message"}, shows=found(Message), to=WITH_MESSAGES),
    tool("twin_recall", {**SEARCH, "kind": "knowledge"}, shows=found(Note)),
    Reader("tool twin_recall", around_each_message, AGENTS, every(Message), to=WITH_MESSAGES, at_least=1),
    tool(
        "twin_prepare",
        {"request": f"What would I decide on {SEARCHED}?"},
        shows=remembered,
        to=NOT_GUESTS,
        at_least=1,
    ),
    tool("twin_prepare", {"request": f"Review this diff of {SEARCHED}"}),
    tool("twin_prepare", REQUEST, shows=every(Rule, Note), to=NOT_GUESTS),
    tool(
        "twin_draft",
        {**REQUEST, "to": RECIPIENT},
        shows=every(Rule, Habit, Message),
        to=NOT_GUESTS,
        entitles=for_one_recipient,
    ),
    tool("twin_voice_check", {"draft": UNLIKE_THE_HABIT}, shows=every(Habit), entitles=never_private),
    tool("twin_next_questions", {"count": 5}),
    tool("twin_study", {"start": True}),
    tool("twin_study", {"all": True, "start": True}),
    tool("twin_calibrate"),
    Reader("tool twin_rehearse", rehearsal, AGENTS),
    tool("twin_tasks", shows=every(Goal), to=NOT_GUESTS),
    tool("twin_tasks", {"action": "today"}),
    tool("twin_model", {"part": RECIPIENT}),
    Reader("tool twin_read", each_note, AGENTS, every(Note), to=NOT_GUESTS),
    # Commands and scripts
    command_with_private("show", shows=every(Claim)),
    command_with_private("show rules", shows=every(Rule)),
    command_with_private(f"recall {SEARCHED} -k 100", shows=found(Message, Claim, Note)),
    Reader("twin about", each_page, (OWNER, TERMINAL), on_a_page),
    command_with_private("about --sensitive", shows=lambda text: type(text) is Claim and text.sensitive),
    Reader("twin why", why_each, (OWNER, TERMINAL), every(Claim), tolerates=HISTORY),
    command("messages", OWNER, shows=every(Message, Rule), tolerates=RECORD),
    command(f"forget --text {SEARCHED} --dry-run", OWNER, shows=found(Claim), tolerates=RECORD),
    command_with_private("today --all --as-of 2024-03-20"),
    command("sources", OWNER),
    command("people", OWNER),
    command("voice", shows=every(Habit)),
    command(f"prepare {SEARCHED}", shows=every(Rule, Note)),
    command(f"knowledge search {SEARCHED}", shows=every(Note)),
    command("task", shows=every(Goal)),
    *map(command, ("status", "sessions", "review", "merge", "wiki", "approve", "fidelity", "audit", "doctor")),
    command("interview"),
    command_with_model(f"ask {SEARCHED}", shows=every(Claim, Line)),
    command_with_model("study"),
    command_with_model("calibrate"),
    Reader("session_end.py", lambda asker: asker.run("--all-stale", script="session_end"), (TERMINAL,)),
    Reader("export_model.py", model_exported_afresh, (TERMINAL,), every(Claim)),
    # Routes
    route("GET /api/v1/context", REQUEST, shows=every(Rule, Note)),
    route("POST /api/v1/context", REQUEST, shows=every(Rule, Note)),
    route("GET /api/v1/recall", {**SEARCH, "k": 100}, shows=found(Message, Claim, Note)),
    route("POST /api/v1/recall", {**SEARCH, "k": 100}, shows=found(Message, Claim, Note)),
    route("GET /page/overview", entitles=never_private),
    route("GET /page/portrait", shows=every(Line), entitles=never_private),
    Reader("GET /page/subject", each_subject, (OWNER,)),
    Reader("POST /page/claims", cited_claims, (OWNER,), tolerates=HISTORY),
    *(route(f"GET /page/{name}") for name in ("today", "contradictions", "interview")),
    route("GET /page/observations", shows=every(Claim)),
    route("GET /page/observations", {"view": "history"}, tolerates=RECORD),
    Reader("GET /page/observation", each_observation, (OWNER,), every(Claim), tolerates=RECORD),
    Reader("GET /page/conversation", each_conversation, (OWNER,), every(Message), tolerates=RECORD),
    Reader("GET /page/session", each_session, (OWNER,), every(Message), tolerates=RECORD),
    route("POST /page/search", SEARCH, shows=found(Message, Claim, Note)),
    route("POST /page/forget-preview", {"kind": "text", "value": SEARCHED}, shows=found(Claim), tolerates=RECORD),
    route("GET /page/habits", shows=every(Habit), entitles=never_private),
    route("POST /page/voice", {"text": UNLIKE_THE_HABIT}, shows=every(Habit), entitles=never_private),
    route("GET /page/tasks", shows=every(Goal)),
    route("GET /page/audit", entitles=never_private, tolerates=RECORD),
    *(route(f"GET /page/{name}") for name in ("inbox", "duplicates", "calibration", "sessions", "sources")),
    # Exports and files
    export("markdown", shows=every(Claim)),
    export("jsonld", shows=own_words_and_claims, tolerates=RECORD),
    export("json", shows=every(Message, Claim, Goal), tolerates=RECORD),
    export("prompt", shows=every(Claim, Line), to=(TERMINAL,), entitles=as_a_guest),
    model_file("personality.json", shows=every(Claim)),
    model_file("confidence.json"),
    model_file("gaps.json"),
    Reader("the home's files", every_byte, (OWNER,), tolerates=RECORD | {GONE}),
]

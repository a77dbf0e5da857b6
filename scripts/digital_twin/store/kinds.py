"""The words that the database stores for kinds, statuses and origins, and the keys of its `meta` table.

Each group is a plain class of strings, since the prompt hook cannot afford to import enum.
"""


class MessageKind:
    # Said in a live session.
    TYPED = "typed"
    SAMPLE = "sample"  # sent with #mine
    RULE = "rule"  # sent with #remember
    CORRECTION = "correction"  # a stretch that the owner rewrote in a draft or an observation
    PASTED = "pasted"
    CHOICE = "choice"  # an option that the owner picked, in someone else's words
    COMMAND = "command"
    REPLY = "reply"
    GUEST = "guest"
    SIMULATION = "simulation"
    LIVE = (TYPED, SAMPLE, RULE, CORRECTION, PASTED, CHOICE, COMMAND, REPLY, GUEST, SIMULATION)

    # Imported turns of a conversation.
    CHAT = "chat"
    MAIL = "mail"
    SPEECH = "speech"
    POST = "post"
    PROMPT = "prompt"
    COMMIT = "commit"
    TURNS = (CHAT, MAIL, SPEECH, POST, PROMPT, COMMIT)

    # Passages of documents.
    PROSE = "prose"
    TABLE = "table"
    KNOWLEDGE = "knowledge"
    DOCUMENTS = (PROSE, TABLE, KNOWLEDGE)

    # Records about the owner.
    EVENT = "event"
    HEALTH = "health"


class Origin:
    """Where an observation's wording comes from."""

    AGENT = "agent"
    INTERVIEW = "interview"  # an answer in the terminal, filed as it was given
    OWNER = "owner"  # a rule that the owner stated outright
    REVIEWED = "reviewed"  # confirmed or edited by the owner
    MEASURED = "measured"  # a counted habit
    RECORD = "record"  # from a calendar or a health record


class Basis:
    SAID = "said"  # The owner stated it of themselves.
    INFERRED = "inferred"
    COUNTED = "counted"  # a habit, which is never the agent's


class Share:
    """Who may be told of a claim. `Audience` applies it."""

    WORK = "work"
    PERSONAL = "personal"
    SENSITIVE = "sensitive"
    LEVELS = (WORK, PERSONAL, SENSITIVE)  # from the most open to the strictest


class PortraitStatus:
    """The statuses of the observations that are lines of the portrait, and no claims."""

    LINE = "portrait"
    STRUCK = "struck"


class TaskKind:
    GOAL = "goal"
    STEP = "step"
    DRAFT = "text"

    # Suggestions, which are in force once approved.
    SKILL = "skill"
    RULE = "rule"
    AGENT = "agent"
    LESSON = "lesson"
    TEMPLATE = "template"
    CARD = "card"
    RECURRENCE = "recurrence"
    OFFER = "offer"  # of a rule with a scope, which becomes an observation

    # Approvals that are good for one use.
    GATE = "gate"
    CALL = "call"

    # Of `twin today`. Where one rests on a message, its fingerprint is that message's UUID.
    PROMISE = "promise"
    KEPT = "kept"
    DISMISSAL = "dismissal"


class TaskStatus:
    # Of goals and steps.
    OPEN = "open"
    STARTED = "started"
    DONE = "done"
    DROPPED = "dropped"

    # Of whatever needs approval.
    WAITING = "waiting"
    APPROVED = "approved"
    REJECTED = "rejected"
    USED = "used"
    VOID = "void"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"

    # Of drafts.
    DRAFTED = "drafted"
    EDITED = "edited"


class MetaKey:
    OWNER_NAME = "owner_name"
    OWNER_ALIASES = "owner_aliases"
    PEOPLE = "people"
    PURPOSE = "purpose"
    QUESTIONNAIRE = "questionnaire"
    SIGNATURES = "signatures"
    STUDY = "study"  # how far a study of samples has come
    READING = "reading"  # and one of everything
    LEASES = "leases"
    LAST_BATCH = "last_batch"
    PARTLY_READ = "partly_read"
    DISOWNED = "disowned"
    VOICE_EXCLUSIONS = "voice_exclusions"
    SHARED_CONVERSATIONS = "shared_conversations"  # by source: those that another source holds too
    OUT_OF_ORDER = "out_of_order"  # the conversations whose messages were not stored in order of time
    VOICE_MEASURED = "voice_measured"
    KNOWLEDGE_FOLDERS = "knowledge_folders"
    REVISION = "revision"  # rises when the model may have changed
    REWRITES = "rewrites"  # rises when a stored message is changed or erased
    EXPORT = "export"
    AGENT_FILES = "agent_files"
    CONNECTED = "connected"
    CAPTURED = "captured"
    TODAY = "today"  # the ids of the messages that the brief counts as open

    # Caches, and what is true of one computer only. A dump leaves these out.
    LOCAL = (EXPORT, TODAY, AGENT_FILES, CONNECTED, CAPTURED)

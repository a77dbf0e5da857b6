-- Times are ISO 8601 text. Kinds and statuses have no CHECK, so that a new one needs no table rebuild.

CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value NOT NULL  -- JSON, or a bare integer for counters
) WITHOUT ROWID;

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,  -- import, knowledge
    path TEXT NOT NULL,
    format TEXT,
    fingerprint TEXT,
    options TEXT NOT NULL DEFAULT '{}',  -- JSON: how it was read, so that it can be read again
    added_at TEXT NOT NULL,
    read_at TEXT,
    UNIQUE (kind, path)
);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,  -- the id that people see: YYYY-MM-DD-NNN when live
    key TEXT NOT NULL UNIQUE,  -- the client's session id, or an imported conversation's identity
    kind TEXT NOT NULL,  -- live, imported
    source_id INTEGER REFERENCES sources (id) ON DELETE SET NULL,
    title TEXT,
    mode TEXT,
    consent TEXT,  -- what the owner last opted in to; gates read the session's state file, never this
    status TEXT NOT NULL,  -- open, finalized
    started_at TEXT,
    active_at TEXT,
    finalized_at TEXT,
    replayed_bytes INTEGER NOT NULL DEFAULT 0,  -- size of the fallback transcript at the last finalization
    claim_token TEXT,
    heartbeat_at TEXT,
    summary TEXT,  -- what was learned; never private
    agent_summary TEXT,
    agent_summary_private INTEGER NOT NULL DEFAULT 0,
    tags TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX live_sessions ON sessions (active_at) WHERE kind = 'live';

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    session_id INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    source_id INTEGER REFERENCES sources (id) ON DELETE CASCADE,
    external_id TEXT,
    kind TEXT NOT NULL,
    speaker TEXT NOT NULL,
    recipients TEXT,  -- JSON list
    heading TEXT,  -- a mail's subject, a passage's place in its document
    text TEXT NOT NULL,
    written_at TEXT,  -- UTC where the source has a zone, NULL where it has no date
    stored_at TEXT NOT NULL,
    own INTEGER NOT NULL,  -- the owner's own words: only these can be quoted
    voice INTEGER NOT NULL,  -- own, and fit to learn style from
    private INTEGER NOT NULL DEFAULT 0,
    studied INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX messages_by_session ON messages (session_id);
CREATE INDEX messages_in_voice ON messages (kind) WHERE voice AND NOT private;
CREATE INDEX messages_by_source ON messages (source_id) WHERE source_id IS NOT NULL;

CREATE TABLE observations (
    id INTEGER PRIMARY KEY,
    dimension TEXT NOT NULL,
    facet TEXT NOT NULL,
    trait TEXT NOT NULL,
    value TEXT NOT NULL,
    specificity TEXT NOT NULL,
    context TEXT,
    origin TEXT NOT NULL,  -- agent, interview, owner, measured, record
    status TEXT NOT NULL,  -- active, superseded, rejected
    private INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    reviewed_at TEXT
);
CREATE INDEX observations_by_trait ON observations (facet, trait);

CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    observation_id INTEGER NOT NULL REFERENCES observations (id) ON DELETE CASCADE,
    message_id INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- quote, measured, record, owner
    quote TEXT NOT NULL,
    text_hash INTEGER NOT NULL,  -- of the whole message: the same text said twice supports a claim once
    UNIQUE (observation_id, message_id, kind)
);
CREATE INDEX evidence_by_message ON evidence (message_id);

CREATE TABLE links (
    from_id INTEGER NOT NULL REFERENCES observations (id) ON DELETE CASCADE,
    to_id INTEGER NOT NULL REFERENCES observations (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- contradicts, contextualizes (a contradiction that a context explains), supersedes
    PRIMARY KEY (from_id, to_id)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (to_id);

CREATE TABLE candidates (
    id INTEGER PRIMARY KEY,
    session_id INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    action TEXT NOT NULL,
    observation_id INTEGER,  -- the claim that it supports; reserved on arrival when the claim is new
    target_id INTEGER,  -- the claim that it contradicts, supersedes or doubts
    dimension TEXT NOT NULL,
    facet TEXT NOT NULL,
    trait TEXT NOT NULL,
    value TEXT NOT NULL,
    specificity TEXT NOT NULL,
    context TEXT,
    origin TEXT NOT NULL,
    receipts TEXT NOT NULL,  -- JSON list of [message id, exact quote]
    private INTEGER NOT NULL,
    status TEXT NOT NULL,  -- pending, applied, dropped
    proposed_at TEXT NOT NULL
);
CREATE INDEX candidates_by_session ON candidates (session_id);
CREATE INDEX pending_candidates ON candidates (facet, trait) WHERE status = 'pending';

CREATE TABLE gaps (
    key TEXT PRIMARY KEY,  -- a question's id, or the name of a declined topic
    kind TEXT NOT NULL,  -- question, contradiction, doubt, topic
    facet TEXT,
    trait TEXT,
    text TEXT,
    observation_id INTEGER REFERENCES observations (id) ON DELETE CASCADE,
    session_id INTEGER REFERENCES sessions (id) ON DELETE CASCADE,
    status TEXT NOT NULL,  -- open, asked, skipped, declined, closed
    private INTEGER NOT NULL DEFAULT 0,
    updated_at TEXT NOT NULL
);

CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,  -- blind, retest, reply
    session_id INTEGER REFERENCES sessions (id) ON DELETE SET NULL,
    message_id INTEGER REFERENCES messages (id) ON DELETE CASCADE,
    round INTEGER,
    item TEXT NOT NULL,
    dimension TEXT,
    facet TEXT,
    question TEXT NOT NULL,
    options TEXT,  -- JSON list
    codes TEXT,  -- JSON list: what the predictor calls each option, until the round is sealed
    predictor TEXT,
    baseline TEXT,
    prediction TEXT,  -- NULL once sealed is an abstention
    answer TEXT,
    rating INTEGER,
    status TEXT NOT NULL,
    private INTEGER NOT NULL DEFAULT 0,
    sealed_at TEXT,
    answered_at TEXT
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,  -- goal, step; drafts: skill, rule, agent, lesson, template, card, recurrence; approvals: gate, call; text
    parent_id INTEGER REFERENCES tasks (id) ON DELETE CASCADE,
    session_id INTEGER REFERENCES sessions (id) ON DELETE SET NULL,
    position INTEGER,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    details TEXT NOT NULL DEFAULT '{}',  -- JSON
    fingerprint TEXT,  -- of the exact text that an approval is bound to
    gated INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL,
    private INTEGER NOT NULL DEFAULT 0,
    due_at TEXT,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL  -- an id or a name, never message text
);

-- Times are milliseconds since the Unix epoch. Bodies are JSON text, because JSONB reorders keys and refuses NUL.

CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    title TEXT NOT NULL,
    search_title TEXT NOT NULL,
    agent TEXT,
    status TEXT NOT NULL,
    -- A turn is open or a message is queued, so a starting server must look at it.
    busy BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    -- The instance that may write. With no end, the lease lasts while that instance holds the store's lock.
    lease_holder TEXT,
    lease_until BIGINT,
    -- Rises with each claim. A commit under an older epoch is refused.
    epoch BIGINT NOT NULL
);
CREATE INDEX threads_by_owner ON threads (owner, updated_at DESC, id DESC);
CREATE INDEX threads_busy ON threads (id) WHERE busy;

CREATE TABLE events (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    seq BIGINT NOT NULL,
    body TEXT NOT NULL,
    -- Only on an event that ends a message: the thread as of this event, without its messages.
    checkpoint TEXT,
    PRIMARY KEY (thread_id, seq)
);

-- One row per commit, holding the streamed fragments of all threads: one line each, "thread TAB seq TAB event".
CREATE TABLE journal (
    holder TEXT NOT NULL,
    number BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (holder, number)
);

CREATE TABLE messages (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    -- The event that completed it.
    seq BIGINT NOT NULL,
    id TEXT NOT NULL UNIQUE,
    search_text TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (thread_id, seq)
);

-- The parts of each message that has waited in a queue, which checkpoints leave out. Withdrawing deletes them.
CREATE TABLE queued_parts (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    message_id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (thread_id, message_id)
);

CREATE TABLE client_ids (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    hash TEXT NOT NULL,
    message_id TEXT NOT NULL,
    PRIMARY KEY (thread_id, hash)
);

-- Where each answer of a model ends within a message, with what the agent keeps for itself. Never sent to clients.
CREATE TABLE steps (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    message_id TEXT NOT NULL,
    part_count BIGINT NOT NULL,
    note TEXT,
    PRIMARY KEY (thread_id, message_id, part_count)
);

CREATE TABLE asks (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    body TEXT NOT NULL,
    outcome TEXT,
    answer TEXT,
    answered_by TEXT,
    closed_at BIGINT
);
CREATE INDEX asks_by_thread ON asks (thread_id);

CREATE TABLE calls (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    decided_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX calls_by_thread ON calls (thread_id, decided_at);

CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    body BLOB NOT NULL
);

CREATE TABLE thread_blobs (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (thread_id, hash)
);
CREATE INDEX thread_blobs_by_hash ON thread_blobs (hash);

CREATE TABLE views (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    body TEXT NOT NULL,
    html_hash TEXT
);
CREATE INDEX views_by_thread ON views (thread_id);

CREATE TABLE allowances (
    owner TEXT NOT NULL,
    tool TEXT NOT NULL,
    definition_hash TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (owner, tool)
);

CREATE TABLE settings (
    owner TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE secrets (
    owner TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (owner, kind, name)
);

CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

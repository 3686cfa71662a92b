-- What an agent keeps of a thread for itself, such as its own session's id. Never sent to clients.
CREATE TABLE agent_memory (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    agent TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (thread_id, agent)
);

-- Which message holds each block of rich parts. The key is a hash of its poster and its id.
CREATE TABLE blocks (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    message_id TEXT NOT NULL,
    PRIMARY KEY (thread_id, key)
);

CREATE TABLE mcp_tokens (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    thread_id TEXT REFERENCES threads (id) ON DELETE SET NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX mcp_tokens_by_thread ON mcp_tokens (thread_id);

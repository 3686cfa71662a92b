-- Only for an MCP App: its checked metadata, what it saved for itself, and what it last told the model.
ALTER TABLE views ADD COLUMN manifest TEXT;
ALTER TABLE views ADD COLUMN state TEXT;
ALTER TABLE views ADD COLUMN context TEXT;
ALTER TABLE views ADD COLUMN context_at BIGINT;

-- What a person has switched on or off in one thread. The kind is a field of `Switches`.
CREATE TABLE switches (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    is_on BOOLEAN NOT NULL,
    PRIMARY KEY (thread_id, kind, name)
);

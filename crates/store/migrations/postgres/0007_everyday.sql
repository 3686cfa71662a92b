ALTER TABLE threads ADD COLUMN pinned BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE threads ADD COLUMN archived BOOLEAN NOT NULL DEFAULT FALSE;

-- The event at which an edit or a retry took it out of its thread.
ALTER TABLE messages ADD COLUMN replaced_at BIGINT;
-- For searching. `search_text` becomes the message's words, which the server fills in for rows that have no `at`.
ALTER TABLE messages ADD COLUMN owner TEXT;
ALTER TABLE messages ADD COLUMN at BIGINT;
UPDATE messages SET search_text = '', owner = (SELECT owner FROM threads WHERE threads.id = thread_id);
CREATE INDEX messages_without_words ON messages (id) WHERE at IS NULL;

CREATE INDEX asks_open ON asks (thread_id) WHERE outcome IS NULL;

-- Files that have not been sent yet. `body` describes one, and `text` is what a model reads of it.
CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    text BYTEA,
    content BYTEA NOT NULL
);
CREATE INDEX uploads_by_owner ON uploads (owner);

-- Browsers that show notifications. `id` is a hash of the endpoint, and `target` the subscription as JSON.
CREATE TABLE push_subscriptions (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    target TEXT NOT NULL
);
CREATE INDEX push_subscriptions_by_owner ON push_subscriptions (owner);

CREATE INDEX messages_by_time ON messages (owner, at DESC, id DESC) WHERE replaced_at IS NULL;
CREATE INDEX messages_by_words ON messages
    USING GIN (array_to_tsvector(string_to_array(search_text, ' ') || ('@' || owner)))
    WITH (gin_pending_list_limit = 256) WHERE replaced_at IS NULL;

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
    text BLOB,
    content BLOB NOT NULL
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

-- The index needs a number for each message. It begins with the message's time, so that hits come out in order.
CREATE TABLE message_keys (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE
);
CREATE VIRTUAL TABLE message_words USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TRIGGER index_message AFTER INSERT ON messages WHEN new.at IS NOT NULL AND new.replaced_at IS NULL BEGIN
    INSERT INTO message_keys (key, id) VALUES (COALESCE(
        (SELECT max(key) FROM message_keys WHERE key >= new.at << 20 AND key < (new.at + 1) << 20) + 1, new.at << 20), new.id);
    INSERT INTO message_words (rowid, words)
    SELECT key, '§' || replace(new.owner, '_', '') || ' ' || new.search_text FROM message_keys WHERE id = new.id;
END;

CREATE TRIGGER index_message_again AFTER UPDATE OF search_text, at, replaced_at ON messages
WHEN (new.search_text, new.at, new.replaced_at) IS NOT (old.search_text, old.at, old.replaced_at) BEGIN
    DELETE FROM message_keys WHERE id = old.id;
    INSERT INTO message_keys (key, id) SELECT COALESCE(
        (SELECT max(key) FROM message_keys WHERE key >= new.at << 20 AND key < (new.at + 1) << 20) + 1, new.at << 20), new.id
    WHERE new.at IS NOT NULL AND new.replaced_at IS NULL;
    INSERT INTO message_words (rowid, words)
    SELECT key, '§' || replace(new.owner, '_', '') || ' ' || new.search_text FROM message_keys WHERE id = new.id;
END;

CREATE TRIGGER forget_message AFTER DELETE ON messages BEGIN
    DELETE FROM message_keys WHERE id = old.id;
END;

CREATE TRIGGER forget_words AFTER DELETE ON message_keys BEGIN
    DELETE FROM message_words WHERE rowid = old.key;
END;

CREATE TABLE pairings (
    hash TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Paired browsers. `hash` is of the credential, and `push` is a subscription as JSON.
CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    install_id TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    paused BOOLEAN NOT NULL,
    push TEXT,
    paired_at BIGINT NOT NULL,
    last_seen_at BIGINT NOT NULL,
    UNIQUE (owner, install_id)
);

CREATE TABLE thread_devices (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id) ON DELETE CASCADE,
    device_id TEXT NOT NULL REFERENCES devices (id) ON DELETE CASCADE
);
CREATE INDEX thread_devices_by_device ON thread_devices (device_id);

-- Steps on their way to a browser, or running in one. The deadline is for waking until `delivered`, and then for running.
CREATE TABLE browser_tasks (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    call_id TEXT NOT NULL,
    device_id TEXT NOT NULL,
    step TEXT NOT NULL,
    delivered BOOLEAN NOT NULL,
    deadline BIGINT NOT NULL
);

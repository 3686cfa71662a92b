-- The owner has a row too. `subject` is "issuer subject" for someone from the identity provider. `group_names` is JSON.
CREATE TABLE people (
    id TEXT PRIMARY KEY,
    subject TEXT UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    is_admin BOOLEAN NOT NULL,
    group_names TEXT NOT NULL,
    disabled BOOLEAN NOT NULL,
    budget BIGINT,
    signed_in_at BIGINT
);
CREATE INDEX sessions_by_owner ON sessions (owner);

CREATE TABLE invitations (
    hash TEXT PRIMARY KEY,
    owner TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE api_tokens (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    used_at BIGINT
);
CREATE INDEX api_tokens_by_owner ON api_tokens (owner);

-- This table and the next two name threads without a foreign key: they outlast them.
CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    person TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    agent TEXT,
    surface TEXT NOT NULL,
    thread_id TEXT,
    outcome TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at, id);
CREATE INDEX audit_by_person ON audit (person, at, id);

CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    person TEXT NOT NULL,
    agent TEXT NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL
);
CREATE INDEX turns_by_time ON turns (at);

-- Rows are only ever added. Amounts are millionths of a credit. A charge has step 1, and its one correction step 2.
-- `accounts` is a JSON list of those in `spending` that it counts towards.
CREATE TABLE ledger (
    id TEXT NOT NULL,
    step BIGINT NOT NULL,
    at BIGINT NOT NULL,
    person TEXT NOT NULL,
    thread_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    amount BIGINT NOT NULL,
    period BIGINT NOT NULL,
    accounts TEXT NOT NULL,
    PRIMARY KEY (id, step)
);
CREATE INDEX ledger_by_thread ON ledger (thread_id);
CREATE INDEX ledger_by_time ON ledger (at);

-- The ledger's sums, changed in the same transaction. `period` is when it began.
CREATE TABLE spending (
    account TEXT NOT NULL,
    period BIGINT NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (account, period)
);

-- Charges for work that has not begun or has no price yet. A crash refunds them.
CREATE TABLE holds (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL
);

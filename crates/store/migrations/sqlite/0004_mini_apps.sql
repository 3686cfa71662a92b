-- No foreign key: apps are in the configuration file, and a thread outlasts its app.
ALTER TABLE threads ADD COLUMN app_id TEXT;

-- What a thread's mini app offered last, and from which document.
CREATE TABLE app_tools (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id) ON DELETE CASCADE,
    surface_id TEXT NOT NULL,
    tools TEXT NOT NULL
);

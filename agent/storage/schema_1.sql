-- Version 1 of the database. Once released, a schema file never changes: add the next one.

CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    updated REAL NOT NULL
);
CREATE INDEX conversations_by_time ON conversations (updated);

-- The primary key stops two programs from both writing a conversation's next event.
CREATE TABLE events (
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (conversation, seq)
);

CREATE TABLE preferences (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

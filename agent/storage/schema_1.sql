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

-- Memories and passages are searched alike: each has a table of words and a table of vectors.
-- AUTOINCREMENT never uses an id twice, so a late vector cannot land on another text.

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    wording TEXT NOT NULL UNIQUE,  -- the text without case, spacing or a closing full stop
    conversation TEXT NOT NULL,  -- where it came from; a memory outlives its conversation
    saved REAL NOT NULL
);
CREATE INDEX memories_by_time ON memories (saved);

CREATE VIRTUAL TABLE memories_words USING fts5 (words, tokenize = 'porter unicode61');
CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
    DELETE FROM memories_words WHERE rowid = old.id;
END;

CREATE TABLE memories_vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id INTEGER NOT NULL UNIQUE REFERENCES memories (id) ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL  -- little-endian float32, of length 1
);
CREATE INDEX memories_by_model ON memories_vectors (model, id);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT UNIQUE,  -- NULL hides it, while its passages are being written or removed
    digest TEXT NOT NULL,  -- SHA-256 of the file
    pages INTEGER NOT NULL,  -- 0 for a kind of file that has no pages
    passages INTEGER NOT NULL,
    added REAL NOT NULL
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents (id),
    page INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document);

CREATE VIRTUAL TABLE passages_words USING fts5 (words, tokenize = 'porter unicode61');
CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
    DELETE FROM passages_words WHERE rowid = old.id;
END;

CREATE TABLE passages_vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id INTEGER NOT NULL UNIQUE REFERENCES passages (id) ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX passages_by_model ON passages_vectors (model, id);

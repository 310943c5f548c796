"""One SQLite file holds the conversations, the memories and the documents."""

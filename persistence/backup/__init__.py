"""A backup is a SQLite store, whichever database it came from, with its SHA-256 at the end."""

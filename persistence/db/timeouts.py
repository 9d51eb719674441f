"""How long Sagwan waits for its database, and the database for Sagwan."""

CONNECT_TIMEOUT_S = 5
WRITE_TIMEOUT_S = 30
CALL_TIMEOUT_S = WRITE_TIMEOUT_S + 5
"""The client's own limit on a call to PostgreSQL, for a server that does not keep the one above."""
LONG_CALL_TIMEOUT_S = 6 * 3600
"""For a call that may pass over the whole log."""
LONG_PAUSE_S = 60
"""Between two statements of such work."""
LOCK_WAIT_S = 1
"""Long enough for a killed server's lock to be let go."""
FROZEN_S = 3
"""PostgreSQL drops a node that stands still this long in a transaction, and frees its locks."""

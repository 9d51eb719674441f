"""The log: appending to a stream, reading it back, and its caches."""

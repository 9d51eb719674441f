"""Mends the log. `plan` only reads, and says what can be done; `apply` does it."""

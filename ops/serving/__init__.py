"""Runs a server: its start, its health, its logs and its stop."""

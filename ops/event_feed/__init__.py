"""Serves the whole log to other systems."""

"""Sends chosen events to other systems."""

"""Corrections of many players at once."""

"""Corrections of many players at once: what each is to do, and how far it has come."""

"""Reads tables and TOML as people, Windows and spreadsheets really save them."""

"""The analysts' tables. Each file here is found by itself, and fills itself from history.

They hold no personal text. `docs/analytics.md` describes every column.
"""

"""The analysts' tables. Each file here is found by itself, and fills itself from history.

They hold no personal text. `docs/analytics.md` describes every column.

An `edition` of eight hex digits is the digest under which stores already hold that projection.
Replace it with a number when the projection changes.
"""

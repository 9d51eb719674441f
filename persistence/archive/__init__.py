"""Keeps the commits of what has ended outside `commits`, in a fraction of the space.

An archive is a range of one stream's commits, packed as one blob. A stream's archives are its first
versions, and its rows in `commits` are the rest. The two overlap while the rows are being deleted.
"""

"""Keeps the tables of `persistence.projections` equal to a fold of the log.

Every row comes from one stream, and each stream has a cursor that commits with its rows. So one
operation, folding a stream afresh and replacing its rows, serves a rebuild, a new projection and a
repair alike, and no table is ever emptied under its readers.
"""

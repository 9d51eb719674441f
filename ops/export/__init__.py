"""Writes the log and the projections as Parquet, for a warehouse."""

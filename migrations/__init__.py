"""Alembic revisions of the store. `persistence.migrate` runs them."""

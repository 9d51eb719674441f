"""Alembic revisions of the store. `persistence.db.migrate` runs them."""

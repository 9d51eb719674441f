"""Runs the revisions in the transaction that `persistence.db.migrate` opens."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()

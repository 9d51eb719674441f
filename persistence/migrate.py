"""Brings a store's schema up to this release."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

import migrations
from persistence.errors import NoStore, StoreError

_MIGRATION_LOCK = 0x5A67_0002


@cache
def revisions() -> list[str]:
    """Oldest first."""
    scripts = ScriptDirectory.from_config(_config()).walk_revisions()
    return [script.revision for script in scripts][::-1]


def upgrade(connection: Connection, target: str = "head") -> None:
    """All of it runs in the caller's transaction, so a migration that is killed leaves no trace."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SET LOCAL statement_timeout = 0"))
        # Nodes that start together take turns.
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    if known_revision(connection) != revisions()[-1]:
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, target)


def require_current(connection: Connection) -> None:
    revision = known_revision(connection)
    if revision is None:
        raise NoStore("this is not a Sagwan store; `sagwan serve` creates one")
    if revision != revisions()[-1]:
        raise StoreError("this store is from an older release; `sagwan serve` upgrades it")


def known_revision(connection: Connection) -> str | None:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in revisions():
        raise StoreError(
            f"this store has schema {revision}, newer than this release's {revisions()[-1]}; "
            "upgrade Sagwan"
        )
    return revision


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(migrations.__path__[0])).replace("%", "%%"))
    return config

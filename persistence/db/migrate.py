"""Brings a store's schema up to this release."""

from functools import cache
from pathlib import Path
from pkgutil import iter_modules

from sqlalchemy import Connection, inspect, text

from migrations import versions
from persistence.db import engines
from persistence.errors import NoStore, StoreError

OLDEST_READABLE = "0004"
"""The oldest revision that read-only tools accept.

They cannot migrate, so they must work without whatever a later revision adds.
"""
TABLE_WAIT_S = 3

_MIGRATION_LOCK = 0x5A67_0002


@cache
def revisions() -> list[str]:
    """Oldest first. Each is the number in its file's name, `r0001_log.py`."""
    return sorted(module.name[1:5] for module in iter_modules(versions.__path__))


def upgrade(connection: Connection, target: str = "head") -> bool:
    """Returns whether the store is new.

    All of it runs in the caller's transaction, so a migration that is killed leaves no trace.
    """
    engines.allow_long_work(connection)
    if connection.dialect.name == "postgresql":
        # Nodes that start together take turns.
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        # While a migration waits for a table, as behind pg_dump, running nodes queue behind it.
        connection.execute(text(f"SET LOCAL lock_timeout = '{TABLE_WAIT_S}s'"))
    if (found := known_revision(connection)) != revisions()[-1]:
        # Importing Alembic takes a fifth of a second, which most starts can do without.
        from alembic import command
        from alembic.config import Config

        config, folder = Config(), str(Path(versions.__path__[0]).parent)
        config.set_main_option("script_location", folder.replace("%", "%%"))
        config.attributes["connection"] = connection
        command.upgrade(config, target)
    return found is None


def require_current(connection: Connection) -> None:
    revision = known_revision(connection)
    if revision is None:
        raise NoStore("this is not a Sagwan store; `sagwan serve` creates one")
    if revision < OLDEST_READABLE:
        raise StoreError("this store is from an older release; `sagwan serve` upgrades it")


def known_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in revisions():
        raise StoreError(
            f"this store has schema {revision}, newer than this release's {revisions()[-1]}; "
            "upgrade Sagwan"
        )
    return revision

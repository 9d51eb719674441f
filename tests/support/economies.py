"""Spares the tests what a server does only once, but a test run would do for each of its stores."""

import re
from functools import partial, wraps
from uuid import uuid4

import pytest
import structlog
from alembic import command
from sqlalchemy import Connection, Engine, event
from sqlalchemy.util import LRUCache

from persistence.db import driver, engines, migrate

_STORE_ID = r"(?<='store_id', ')\w+"


class _CompiledStatements(LRUCache):
    """SQLAlchemy's keys begin with the engine's dialect, for which its kind stands in here."""

    def get(self, key, default=None):
        return super().get((type(key[0]), *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


@pytest.fixture(scope="session", autouse=True)
def _one_compilation_for_all_stores():
    compiled, create_engine = _CompiledStatements(3000), engines.create_engine

    def sharing(*arguments, **options) -> Engine:
        return create_engine(*arguments, **options, execution_options={"compiled_cache": compiled})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engines, "create_engine", sharing)
        yield


@pytest.fixture(scope="session", autouse=True)
def _plain_tracebacks():
    """By default structlog draws each one with its local variables, for a third of a second."""
    structlog.get_config()["processors"][-1].exception_formatter = structlog.dev.plain_traceback


@pytest.fixture(scope="session", autouse=True)
def _one_migration_for_all_new_stores():
    """Alembic writes a new store's SQL once for each database. Later stores get the same SQL."""
    upgrade, recorded = command.upgrade, {}

    @wraps(upgrade)
    def repeating(config, target):
        connection = config.attributes["connection"]
        if target != "head" or migrate.known_revision(connection) is not None:
            return upgrade(config, target)
        if (dialect := connection.dialect.name) not in recorded:
            recorded[dialect] = _writes_of(connection, partial(upgrade, config, target))
            return None
        for run, sql, values in recorded[dialect]:
            run(connection, re.sub(_STORE_ID, uuid4().hex, sql), values)
        return None

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command, "upgrade", repeating)
        yield


def _writes_of(connection, work):
    """Each statement, with the function that runs it: SQLAlchemy's or our own."""
    statements, execute = [], driver.execute

    def through_sqlalchemy(_connection, _cursor, sql, values, *_):
        statements.append((Connection.exec_driver_sql, sql, values))

    def on_the_driver(connection, sql, values):
        statements.append((execute, sql, values))
        return execute(connection, sql, values)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "execute", on_the_driver)
        event.listen(connection, "before_cursor_execute", through_sqlalchemy)
        try:
            work()
        finally:
            event.remove(connection, "before_cursor_execute", through_sqlalchemy)
    return [each for each in statements if not each[1].lstrip().startswith(("SELECT", "PRAGMA"))]

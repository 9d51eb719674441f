import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from inspect import unwrap

import pytest
from alembic import command
from sqlalchemy import inspect, text
from sqlalchemy.exc import DBAPIError

from persistence.db import engines, migrate
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.db.locations import parse_location
from persistence.db.schema import metadata
from persistence.errors import StoreError
from persistence.streams import log
from persistence.streams.rows import Head
from tests.persistence.test_log import rows_of
from tests.support.stores import whole_store


@contextmanager
def unmigrated(location):
    with ExitStack() as stack:
        engine = engines.writing_engine(parse_location(location), Access.WRITE, stack)
        yield stack.enter_context(engine.begin())


def test_the_migrations_make_the_tables_that_the_code_expects(database):
    with database.reading() as connection:
        stored = inspect(connection)
        for table in metadata.sorted_tables:
            columns = {column["name"] for column in stored.get_columns(table.name)}
            indexes = {index["name"] for index in stored.get_indexes(table.name)}
            assert columns == set(table.c.keys())
            assert indexes >= {index.name for index in table.indexes}


@pytest.mark.parametrize("revision", migrate.revisions())
def test_a_filled_store_upgrades_from_every_revision(either_db, revision):
    rows = rows_of("hero-a", 3)
    with unmigrated(either_db) as connection:
        migrate.upgrade(connection, revision)
        for row in rows:
            apply(connection, log.append(row))

    with Database(either_db, Access.WRITE) as database:
        with database.reading() as connection:
            assert [entry.row for entry in log.walk(connection, "hero-a", Head())] == rows
        for statement in ("UPDATE commits SET at = 0", "DELETE FROM commits"):
            with pytest.raises(DBAPIError, match="append-only"), database.writing() as connection:
                connection.execute(text(statement))


DIE_HALF_WAY = """
import os, sys
from alembic import op
from persistence.db.database import Access, Database
op.create_index = lambda *_, **__: os._exit(9)
Database(sys.argv[1], Access.WRITE)
"""


def test_a_migration_that_is_killed_half_way_runs_again(either_db):
    assert subprocess.run([sys.executable, "-c", DIE_HALF_WAY, either_db]).returncode == 9
    with Database(either_db, Access.WRITE) as database, database.reading() as connection:
        assert log.read(connection, "hero-a", 0) == []


@pytest.mark.parametrize("access", [Access.READ, Access.WRITE])
def test_a_store_newer_than_the_program_is_refused_untouched(either_db, access):
    with Database(either_db, Access.WRITE) as database, database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer than this release"):
        Database(either_db, access)
    with unmigrated(either_db) as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "9999"


def test_the_tests_new_stores_hold_what_the_migrations_write(either_db, postgres, monkeypatch):
    def made(db):
        Database(db, Access.WRITE).close()
        return re.sub(r"\b[0-9a-f]{32}\b", "its id", whole_store(db))

    def another(name):
        return postgres.new_database() if "://" in either_db else f"{either_db}.{name}"

    _, repeated = made(either_db), made(another("repeated"))  # See `tests/support/economies.py`.
    monkeypatch.setattr(command, "upgrade", unwrap(command.upgrade))
    assert repeated == made(another("migrated"))

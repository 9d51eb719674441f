"""Looks into a store, and damages it, from outside the program."""

from contextlib import contextmanager

from sqlalchemy import create_engine, inspect, text
from sqlalchemy.pool import NullPool

from persistence.db.database import Access, Database
from persistence.db.locations import parse_location
from persistence.integrity.verify import verify
from tests.support.damage import tamper


@contextmanager
def connected(db):
    with create_engine(parse_location(str(db)), poolclass=NullPool).begin() as connection:
        yield connection


def rows(db, query, **values):
    with connected(db) as connection:
        return [tuple(row) for row in connection.execute(text(query), values)]


def whole_log(db):
    """But for accounts, whose sessions are noted in the background."""
    return rows(db, "SELECT * FROM commits WHERE stream NOT LIKE 'account-%' ORDER BY id")


def damage(db, *statements, **values):
    """It works beside a server too."""
    with connected(db) as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        for statement in statements:
            tamper(connection, statement, **values)


def spoil(db, stream, version):
    where = "WHERE stream = :stream AND version = :version"
    damage(db, f"UPDATE commits SET at = at + 1 {where}", stream=stream, version=version)


def findings(db):
    with Database(str(db), Access.READ) as database:
        return [(found.stream, found.version, found.part) for found in verify(database)]


def whole_store(db):
    with connected(db) as connection:
        tables = inspect(connection).get_table_names()
    return repr([rows(db, f'SELECT * FROM "{table}"') for table in sorted(tables)])

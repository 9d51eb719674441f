"""Row changes as values, so that those of many actors can share one statement.

`executemany` hands over the GIL for every row, and beside a busy event loop that makes it a hundred
times slower than one statement with all the rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
from sqlalchemy import BigInteger, Connection, Integer, LargeBinary, Table
from sqlalchemy.types import TypeEngine

from persistence.db import driver

ROWS_PER_STATEMENT = 256


class Verb(IntEnum):
    """The kinds of change, in running order, so that one batch can free a seat and fill it."""

    DELETE = 0
    INSERT = 1
    UPSERT = 2


@dataclass(frozen=True, eq=False)
class Statement:
    """Call it with a row's values to get a `Change`. A delete's columns say which row goes."""

    verb: Verb
    table: Table
    columns: tuple[str, ...]
    sql: str | None = None
    """Takes the place of the verb's usual SQL. `{rows}` stands for a query of the values."""
    sql_for_one: str | None = None
    """The same for a lone row on SQLite, with `?1` for its first value."""

    def __call__(self, *values: object) -> "Change":
        return self, values


Change = tuple[Statement, Sequence[object]]


def inserts(table: Table, *columns: str) -> Statement:
    return Statement(Verb.INSERT, table, columns or tuple(table.c.keys()))


def inserts_if_absent(table: Table) -> Statement:
    columns = tuple(table.c.keys())
    sql = f"INSERT INTO {table.name} ({_quoted(columns)}) {{rows}} ON CONFLICT DO NOTHING"
    return Statement(Verb.INSERT, table, columns, sql)


def upserts(table: Table) -> Statement:
    return Statement(Verb.UPSERT, table, tuple(table.c.keys()))


def deletes(table: Table, *columns: str) -> Statement:
    return Statement(Verb.DELETE, table, columns or tuple(table.primary_key.columns.keys()))


def apply(connection: Connection, changes: Iterable[Change]) -> None:
    if connection.dialect.name == "postgresql":
        for sql, values in _postgres_queries(changes):
            connection.exec_driver_sql(sql, values)
        return
    for statement, rows in _by_statement(changes):
        for start in range(0, len(rows), ROWS_PER_STATEMENT):
            some = rows[start : start + ROWS_PER_STATEMENT]
            driver.execute(connection, _sqlite_sql(statement, len(some)), tuple(chain(*some)))


def apply_and_commit(connection: Connection, changes: Iterable[Change]) -> None:
    """On PostgreSQL, in one round trip."""
    driver.commit_after(connection, list(_postgres_queries(changes)))


def _by_statement(changes: Iterable[Change]) -> list[tuple[Statement, list[Sequence[object]]]]:
    rows_of: defaultdict[Statement, list[Sequence[object]]] = defaultdict(list)
    for statement, values in changes:
        rows_of[statement].append(values)
    return [(each, rows_of[each]) for each in sorted(rows_of, key=attrgetter("verb"))]


def _postgres_queries(changes: Iterable[Change]) -> Iterator[tuple[str, tuple[object, ...]]]:
    for statement, rows in _by_statement(changes):
        is_one = len(rows) == 1
        # Many rows go as one JSON text, since the driver writes an array cell by cell.
        given = rows[0] if is_one else [msgspec.json.encode(rows).decode()]
        yield _postgres_sql(statement, is_one), tuple(given)


@lru_cache(maxsize=512)
def _sqlite_sql(statement: Statement, row_count: int) -> str:
    if row_count == 1 and statement.sql_for_one:
        return statement.sql_for_one
    row = f"({', '.join('?' * len(statement.columns))})"
    values = f"VALUES {', '.join([row] * row_count)}"
    if statement.verb is Verb.DELETE:
        # SQLite uses an index for `IN (SELECT ...)`, but scans the table for `IN (VALUES ...)`.
        return _sql(statement, f"SELECT * FROM ({values})")
    # An error undoes the whole transaction, so SQLite need not copy pages to undo the statement.
    return _sql(statement, values).replace("INSERT", "INSERT OR FAIL", 1)


@lru_cache(maxsize=512)
def _postgres_sql(statement: Statement, is_one: bool) -> str:
    kinds = [_postgres_type(statement.table.c[name].type) for name in statement.columns]
    if is_one:
        return _sql(statement, f"VALUES ({', '.join(f'%b::{kind}' for kind in kinds)})")
    cells = (
        f"decode(cells->>{at}, 'base64')" if kind == "bytea" else f"(cells->>{at})::{kind}"
        for at, kind in enumerate(kinds)
    )
    return _sql(statement, f"SELECT {', '.join(cells)} FROM jsonb_array_elements(%s::jsonb) cells")


def _postgres_type(kind: TypeEngine[Any]) -> str:
    if isinstance(kind, LargeBinary):
        return "bytea"
    return "bigint" if isinstance(kind, Integer | BigInteger) else "text"


def _sql(statement: Statement, rows: str) -> str:
    if statement.sql is not None:
        return statement.sql.format(rows=rows)
    table, columns = statement.table.name, _quoted(statement.columns)
    if statement.verb is Verb.DELETE:
        return f"DELETE FROM {table} WHERE ({columns}) IN ({rows})"
    insert = f"INSERT INTO {table} ({columns}) {rows}"
    if statement.verb is Verb.INSERT:
        return insert
    key = statement.table.primary_key.columns.keys()
    updates = (f'"{name}" = excluded."{name}"' for name in statement.columns if name not in key)
    return f"{insert} ON CONFLICT ({_quoted(key)}) DO UPDATE SET {', '.join(updates)}"


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)

"""SQL text straight on the driver, for the few statements that run most.

SQLAlchemy adds some 25 µs to a statement, and a quarter of a microsecond to each row.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

ROWS_PER_QUERY = 2000


def execute(connection: Connection, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
    """A `?` stands for each value. It needs an open transaction, and raises SQLAlchemy's errors."""
    driver: Any = connection.connection.dbapi_connection
    try:
        if connection.dialect.name == "postgresql":
            cursor = driver.execute(sql.replace("?", "%s"), values, binary=True)
        else:
            cursor = driver.execute(sql, values)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    except connection.dialect.loaded_dbapi.Error as error:
        raise _wrapped(connection, sql, error) from error
    return rows


def execute_for(
    connection: Connection, sql: str, rows: Iterable[Sequence[object]]
) -> Iterator[tuple[Any, ...]]:
    """For any number of rows, in several queries if need be. `{values}` stands for some of them."""
    rest = iter(rows)
    while some := list(islice(rest, ROWS_PER_QUERY)):
        values = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
        yield from execute(connection, sql.format(values=f"VALUES {values}"), tuple(chain(*some)))


def execute_ahead(
    connection: Connection, first: list[Any], sql: str, each: Iterable[Sequence[object]]
) -> Generator[list[tuple[Any, ...]], None, None]:
    """`first`, and then the rows for each set of values. PostgreSQL runs the next query while the
    caller works on these rows. Close it before you use the connection again.
    """
    driver: Any = connection.connection.dbapi_connection
    try:
        yield from driver.execute_ahead(first, sql.replace("?", "%s"), each)
    except connection.dialect.loaded_dbapi.Error as error:
        raise _wrapped(connection, sql, error) from error


def commit_after(connection: Connection, queries: Iterable[tuple[str, Sequence[object]]]) -> None:
    """Ends a transaction on PostgreSQL with these queries, in one round trip."""
    driver: Any = connection.connection.dbapi_connection
    try:
        driver.commit_after(queries)
    except connection.dialect.loaded_dbapi.Error as error:
        if is_lost := driver.closed or is_read_only(error):
            connection.invalidate(error)
        raise _wrapped(connection, None, error, is_lost=is_lost) from error


def is_read_only(error: BaseException) -> bool:
    """A failover or a host's full disk leaves a read-only connection. That is an outage."""
    return getattr(error, "sqlstate", None) == "25006"


def _wrapped(
    connection: Connection, sql: str | None, error: Exception, *, is_lost: bool = False
) -> Exception:
    dialect = connection.dialect
    base = dialect.loaded_dbapi.Error
    return DBAPIError.instance(
        sql, None, error, base, connection_invalidated=is_lost, dialect=dialect
    )

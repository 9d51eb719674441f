"""SQL text straight on the driver, for the few statements that run most.

SQLAlchemy adds some 25 µs to a statement, and a quarter of a microsecond to each row.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError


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
        base = connection.dialect.loaded_dbapi.Error
        raise DBAPIError.instance(sql, None, error, base, dialect=connection.dialect) from error
    return rows

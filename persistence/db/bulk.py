"""Reads many rows beside a busy event loop.

SQLite's driver lets go of the GIL for every row, and may wait a millisecond to get it back. So
SQLite is asked for one row, which holds each column as a JSON array.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, LargeBinary, Select, cast, func, select


def all_columns(connection: Connection, query: Select[Any]) -> list[Sequence[Any]]:
    if connection.dialect.name == "postgresql":
        return list(zip(*connection.execute(query).all(), strict=True))
    columns = query.subquery().c
    arrays = connection.execute(select(*map(_as_array, columns))).one()
    return [
        [bytes.fromhex(cell) if cell else None for cell in cells]
        if isinstance(column.type, LargeBinary)
        else cells
        for column, cells in zip(columns, map(msgspec.json.decode, arrays), strict=True)
    ]


def all_rows(connection: Connection, query: Select[Any]) -> Iterator[tuple[Any, ...]]:
    return zip(*all_columns(connection, query), strict=True)


def _as_array(column: ColumnElement[Any]) -> ColumnElement[str]:
    """SQLite lets any type into a column, and one damaged cell must not fail all the rows."""
    binary = isinstance(column.type, LargeBinary)
    return func.json_group_array(func.hex(column) if binary else cast(column, column.type))

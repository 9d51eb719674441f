"""Reads many rows beside a busy event loop.

SQLite's driver lets go of the GIL for every row, and may wait a millisecond to get it back. So
SQLite is asked for one row, which holds each column as a JSON array.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, LargeBinary, Select, cast, func, select

ROWS_PER_READ = 2000


def streamed(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Any]]:
    """For a result that may not fit in memory."""
    with connection.execute(query, execution_options={"yield_per": ROWS_PER_READ}) as rows:
        yield from rows


def all_columns(
    connection: Connection, query: Select[*tuple[Any, ...]], **values: Any
) -> list[Sequence[Any]]:
    """A query that runs often should be one object, with `values` for its parameters."""
    if connection.dialect.name == "postgresql":
        return list(zip(*connection.execute(query, values).all(), strict=True))
    arrays = connection.execute(_as_arrays(query), values).one()
    return [
        [bytes.fromhex(cell) if cell else None for cell in cells]
        if isinstance(column.type, LargeBinary)
        else cells
        for column, cells in zip(
            query.selected_columns, map(msgspec.json.decode, arrays), strict=True
        )
    ]


def all_rows(
    connection: Connection, query: Select[*tuple[Any, ...]], **values: Any
) -> Iterator[tuple[Any, ...]]:
    return zip(*all_columns(connection, query, **values), strict=True)


@lru_cache(maxsize=16)  # Building it costs several times as much as running it.
def _as_arrays(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return select(*map(_as_array, query.subquery().c))


def _as_array(column: ColumnElement[Any]) -> ColumnElement[str]:
    """SQLite lets any type into a column, and one damaged cell must not fail all the rows."""
    binary = isinstance(column.type, LargeBinary)
    return func.json_group_array(func.hex(column) if binary else cast(column, column.type))

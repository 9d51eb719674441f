"""Reads many rows beside a busy event loop.

SQLite's driver lets go of the GIL for every row, and may wait a millisecond to get it back. So
SQLite is asked for all the rows as one JSON text.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, LargeBinary, Select, cast, func, select


def all_rows(connection: Connection, query: Select[Any]) -> Sequence[Sequence[Any]]:
    if connection.dialect.name == "postgresql":
        return connection.execute(query).all()
    columns = query.subquery().c
    binary = [index for index, cell in enumerate(columns) if isinstance(cell.type, LargeBinary)]
    # SQLite lets any type into a column, and one damaged cell must not fail all the rows.
    cells = (
        func.hex(cell) if index in binary else cast(cell, cell.type)
        for index, cell in enumerate(columns)
    )
    document = connection.scalar(select(func.json_group_array(func.json_array(*cells))))
    rows: list[list[Any]] = msgspec.json.decode(document)
    for row in rows:
        for index in binary:
            row[index] = bytes.fromhex(row[index]) if row[index] else None
    return rows

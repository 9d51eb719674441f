"""The whole log in one order that never changes, for those who follow it.

SQLite has one writer, so ids commit in order. On PostgreSQL a low id can commit after a high one.
There each row carries its transaction's id, and a follower reads only below the oldest transaction
that is still open: nothing can appear before that point any more.
"""

from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, LargeBinary, Select, Text, cast, func, select, text, tuple_

from persistence.rows import COLUMNS, Row
from persistence.schema import commits


class Position(NamedTuple):
    txid: int
    id: int


START = Position(0, 0)
ROWS = select(commits.c.txid, commits.c.id, *COLUMNS)

_BINARY = [n for n, cell in enumerate(ROWS.selected_columns) if isinstance(cell.type, LargeBinary)]
_SETTLED = text("txid < pg_snapshot_xmin(pg_current_snapshot())::text::bigint + txid_offset()")


def after(connection: Connection, position: Position) -> Select[Any]:
    """Every commit after a position, in order, also those that cannot be followed yet."""
    if connection.dialect.name != "postgresql":
        return ROWS.where(commits.c.id > position.id).order_by(commits.c.id)
    order = (commits.c.txid, commits.c.id)
    return ROWS.where(tuple_(*order) > tuple_(*position)).order_by(*order)


def read_after(
    connection: Connection, position: Position, limit: int
) -> list[tuple[Position, Row]]:
    """The rows are as stored: their hashes have not been checked."""
    query = after(connection, position).limit(limit)
    postgres = connection.dialect.name == "postgresql"
    return fetch(connection, query.where(_SETTLED) if postgres else query)


def newest(connection: Connection, *, settled: bool = False) -> Position:
    """The last commit's position, or the last before which no other can appear any more."""
    query = select(commits.c.txid, commits.c.id)
    if connection.dialect.name == "postgresql":
        query = (query.where(_SETTLED) if settled else query).order_by(commits.c.txid.desc())
    found = connection.execute(query.order_by(commits.c.id.desc()).limit(1)).first()
    return Position._make(found or START)


def fetch(connection: Connection, query: Select[Any]) -> list[tuple[Position, Row]]:
    """Run a query that was built on `ROWS`."""
    postgres = connection.dialect.name == "postgresql"
    found = connection.execute(query).all() if postgres else _in_one_piece(connection, query)
    return [(Position._make(row[:2]), Row._make(row[2:])) for row in found]


def _in_one_piece(connection: Connection, query: Select[Any]) -> Any:
    """SQLite's driver lets go of the GIL for every row, and beside a busy loop it waits a
    millisecond to get it back. So SQLite hands over all the rows as one JSON text.
    """
    page = query.subquery()
    cells = (_as_json(column) for column in page.c)
    document = connection.scalar(select(func.json_group_array(func.json_array(*cells))))
    rows = msgspec.json.decode(document)
    for row in rows:
        for index in _BINARY:
            row[index] = bytes.fromhex(row[index]) if row[index] else None
    return rows


def _as_json(column: Any) -> Any:
    """SQLite lets any type into a column, and one damaged cell must not fail the whole page."""
    if isinstance(column.type, LargeBinary):
        return func.hex(column)
    return cast(column, Text if isinstance(column.type, Text) else column.type)


def align(connection: Connection) -> None:
    """Keep new rows after old ones when a dump is restored on a server with lower txids."""
    if connection.dialect.name != "postgresql":
        return
    highest, offset, upcoming = connection.execute(
        text(
            "SELECT coalesce(max(txid), 0), txid_offset(), "
            "pg_snapshot_xmax(pg_current_snapshot())::text::bigint FROM commits"
        )
    ).one()
    if highest >= upcoming + offset:
        connection.execute(
            text(
                "CREATE OR REPLACE FUNCTION txid_offset() RETURNS bigint STABLE LANGUAGE sql "
                f"AS 'SELECT {int(highest)}'"
            )
        )

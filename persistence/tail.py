"""The whole log in one order that never changes, for those who follow it.

SQLite has one writer, so ids commit in order. On PostgreSQL a low id can commit after a high one.
There each row carries its transaction's id, and a follower reads only below the oldest transaction
that is still open: nothing can appear before that point any more.
"""

from typing import NamedTuple

from sqlalchemy import Connection, select, text, tuple_

from persistence.rows import COLUMNS, Row
from persistence.schema import commits


class Position(NamedTuple):
    txid: int
    id: int


START = Position(0, 0)

_SETTLED = text("txid < pg_snapshot_xmin(pg_current_snapshot())::text::bigint + txid_offset()")


def read_after(connection: Connection, after: Position, limit: int) -> list[tuple[Position, Row]]:
    """The rows are as stored: their hashes have not been checked."""
    query = select(commits.c.txid, commits.c.id, *COLUMNS).limit(limit)
    if connection.dialect.name == "postgresql":
        later = tuple_(commits.c.txid, commits.c.id) > tuple_(*after)
        query = query.where(later, _SETTLED).order_by(commits.c.txid, commits.c.id)
    else:
        query = query.where(commits.c.id > after.id).order_by(commits.c.id)
    return [
        (Position._make(found[:2]), Row._make(found[2:])) for found in connection.execute(query)
    ]


def align(connection: Connection) -> None:
    """Keep new rows after old ones when a dump is restored on a server with lower txids."""
    if connection.dialect.name != "postgresql":
        return
    newest, offset, upcoming = connection.execute(
        text(
            "SELECT coalesce(max(txid), 0), txid_offset(), "
            "pg_snapshot_xmax(pg_current_snapshot())::text::bigint FROM commits"
        )
    ).one()
    if newest >= upcoming + offset:
        connection.execute(
            text(
                "CREATE OR REPLACE FUNCTION txid_offset() RETURNS bigint STABLE LANGUAGE sql "
                f"AS 'SELECT {int(newest)}'"
            )
        )

"""Finds the commits of a node's partitions that are not in its memory, and reads no others."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, func, select

from persistence.db.bulk import all_rows
from persistence.db.schema import commits
from persistence.streams import tail
from persistence.streams.rows import Row
from persistence.streams.tail import Position

_REST = (
    tail.ROWS.where(commits.c.stream == bindparam("stream"), commits.c.version > bindparam("after"))
    .order_by(commits.c.version)
    .limit(bindparam("most"))
)


def streams_between(
    connection: Connection, start: Position, end: Position, limit: int
) -> tuple[dict[str, int], Position]:
    """Each stream's last version among the next `limit` commits, and where those end."""
    span = tail.after(connection, start).where(tail.through(connection, end))
    places = span.with_only_columns(commits.c.txid, commits.c.id)
    if last := connection.execute(places.offset(limit - 1).limit(1)).first():
        end = Position(*last)
    page = span.with_only_columns(commits.c.stream, commits.c.version).limit(limit).subquery()
    heads = select(page.c.stream, func.max(page.c.version)).group_by(page.c.stream)
    return dict(all_rows(connection, heads)), end


def read(
    connection: Connection, after: Mapping[str, int], limit: int
) -> tuple[list[Row], list[str]]:
    """Up to `limit` commits after these streams' versions, and the streams that have no more."""
    rows: list[Row] = []
    ended = []
    for stream, version in after.items():
        found = tail.fetch(connection, _REST, stream=stream, after=version, most=limit - len(rows))
        rows += (row for _, row in found)
        if len(rows) == limit:
            break
        ended.append(stream)
    return rows, ended

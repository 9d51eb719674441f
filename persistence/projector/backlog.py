"""Finds the commits that are not in a projector's memory, and reads no others."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, select

from persistence.db.bulk import all_rows
from persistence.db.schema import commits
from persistence.streams import tail
from persistence.streams.rows import Row
from persistence.streams.tail import Position, bounds

_REST = (
    tail.ROWS.where(commits.c.stream == bindparam("stream"), commits.c.version > bindparam("after"))
    .order_by(commits.c.version)
    .limit(bindparam("most"))
)


def streams_between(
    connection: Connection, start: Position, end: Position, limit: int
) -> tuple[dict[str, int], Position]:
    """Each stream's last version among the next `limit` commits, and where those end."""
    found = list(all_rows(connection, _heads(connection.dialect.name), **bounds(start, end, limit)))
    if sum(count for _, _, count in found) == limit:
        places = tail.after(connection, start).with_only_columns(commits.c.txid, commits.c.id)
        end = Position(*connection.execute(places.offset(limit - 1).limit(1)).one())
    return {stream: version for stream, version, _ in found}, end


@cache
def _heads(dialect: str) -> Select[*tuple[Any, ...]]:
    page = tail.span(dialect).with_only_columns(commits.c.stream, commits.c.version).subquery()
    return select(page.c.stream, func.max(page.c.version), func.count()).group_by(page.c.stream)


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

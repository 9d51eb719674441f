"""The whole log in one order that never changes, for those who follow it.

SQLite has one writer, so ids commit in order. On PostgreSQL a low id can commit after a high one.
There each row carries its transaction's id, and a follower reads only below the oldest transaction
that is still open: nothing can appear before that point any more.

An archived commit keeps its place. A query that is run without `fetch` covers only `commits`.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice, takewhile
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Table,
    bindparam,
    func,
    or_,
    select,
    text,
    tuple_,
)

from persistence.archive import filtering, order
from persistence.archive.blobs import Placed
from persistence.db.bulk import all_columns
from persistence.db.schema import archives, commits
from persistence.streams.rows import COLUMNS, Row, as_row


class Position(NamedTuple):
    txid: int
    id: int


START, END = Position(0, 0), Position(2**63 - 1, 2**63 - 1)
PAGE = 1000
PLACE = commits.c.txid, commits.c.id
ROWS = select(*PLACE, *COLUMNS)

_BEGINS_AFTER = "begins_after"
_ALIGNMENT_LOCK = 0x5A67_0010
# Three times as fast as `_make`, which every commit would pass through twice.
_as_position = partial(tuple.__new__, Position)
_SETTLED = text("txid < pg_snapshot_xmin(pg_current_snapshot())::text::bigint + txid_offset()")


def after(connection: Connection, position: Position) -> Select[Any]:
    """Every commit after a position, in order, even those above an open transaction."""
    return _after(connection.dialect.name, position).execution_options(**{_BEGINS_AFTER: position})


def through(connection: Connection, position: Position) -> ColumnElement[bool]:
    return _through(connection.dialect.name, position)


def _after(dialect: str, position: Sequence[Any]) -> Select[Any]:
    key = order.ordering(dialect, PLACE)
    return ROWS.where(tuple_(*key) > tuple_(*order.ordering(dialect, position))).order_by(*key)


def _through(dialect: str, position: Sequence[Any]) -> ColumnElement[bool]:
    return tuple_(*order.ordering(dialect, PLACE)) <= tuple_(*order.ordering(dialect, position))


def read_unarchived(
    connection: Connection,
    position: Position,
    limit: int,
    *only: ColumnElement[bool],
    last: Position = END,
) -> list[tuple[Position, Row]]:
    """Only the rows of `commits`, for a follower that archiving waits for."""
    return fetch(connection, _page(connection.dialect.name, *only), **bounds(position, last, limit))


@lru_cache(maxsize=16)  # Building it costs more than running it.
def _page(dialect: str, *only: ColumnElement[bool]) -> Select[Any]:
    query = span(dialect).where(*only)
    return query.where(_SETTLED) if dialect == "postgresql" else query


def span(dialect: str) -> Select[Any]:
    """The rows within `bounds`, in order, even those above an open transaction."""
    start, end = (
        [bindparam(prefix + name, type_=BigInteger) for name in Position._fields]
        for prefix in ("", "last_")
    )
    return _after(dialect, start).where(_through(dialect, end)).limit(bindparam("most"))


def bounds(after: Position, last: Position, limit: int) -> dict[str, int]:
    return after._asdict() | {"last_txid": last.txid, "last_id": last.id, "most": limit}


def read_after(
    connection: Connection, position: Position, limit: int, *only: ColumnElement[bool]
) -> list[tuple[Position, Row]]:
    """A page of `walk`, or of those of its commits that meet conditions on `commits`."""
    if only:
        rows = read_unarchived(connection, position, limit, *only)
        return _with_archived(connection, rows, position, limit, only)
    return list(islice(walk(connection, position, page=limit), limit))


def walk(
    connection: Connection,
    position: Position = START,
    on_damage: order.OnDamage | None = None,
    page: int = PAGE,
    kinds: tuple[str, ...] = (),
    last: Position = END,
) -> Iterator[tuple[Position, Row]]:
    """Every commit after a position, as it was stored: the hashes have not been checked.

    A damaged archive raises, unless `on_damage` takes the error. Its commits are then left out.
    With `kinds`, the database passes over other streams, and their archives stay closed.
    """

    def unarchived(position: Position) -> Iterator[tuple[Position, Row]]:
        while rows := read_unarchived(connection, position, page, *_of(commits, kinds), last=last):
            yield from rows
            position = rows[-1][0]

    archived = order.walk(connection, position, on_damage, *_of(archives, kinds))
    return _merged(connection, unarchived(position), _up_to(connection, archived, last))


@lru_cache(maxsize=64)
def _of(table: Table, kinds: tuple[str, ...]) -> list[ColumnElement[bool]]:
    # With LIKE, PostgreSQL might read all of a kind by its streams' index, and then sort it.
    each = [func.substr(table.c.stream, 1, len(kind) + 1) == f"{kind}-" for kind in kinds]
    return [or_(*each)] if kinds else []


def _up_to(connection: Connection, archived: Iterable[Placed], last: Position) -> Iterator[Placed]:
    end = order.key_of(connection, *last)
    return takewhile(lambda placed: order.key_of(connection, *placed[:2]) <= end, archived)


def _with_archived(
    connection: Connection,
    rows: list[tuple[Position, Row]],
    position: Position,
    limit: int | None,
    only: Sequence[ColumnElement[bool]],
) -> list[tuple[Position, Row]]:
    """`rows` are what `commits` has for the same position, limit and conditions."""
    last = rows[-1][0] if rows and len(rows) == limit else END
    archived = _up_to(connection, order.walk(connection, position, None), last)
    merged = _merged(connection, rows, filtering.matching(connection, archived, only))
    return list(islice(merged, limit))


def _merged(
    connection: Connection, rows: Iterable[tuple[Position, Row]], archived: Iterable[Placed]
) -> Iterator[tuple[Position, Row]]:
    def key(entry: tuple[Position, Row]) -> order.Key:
        return order.key_of(connection, *entry[0])

    placed = ((Position(txid, id), row) for txid, id, row in archived)
    # A commit is in both until its row has been deleted.
    for _, same in groupby(heapq.merge(rows, placed, key=key), key):
        yield next(same)


def newest(connection: Connection, *, settled: bool = False) -> Position:
    """The last commit's position, or the last before which no other can appear any more."""
    found = connection.execute(_newest(connection.dialect.name, settled)).first()
    ends = (Position._make(end or START) for end in (found, order.newest(connection)))
    return max(ends, key=lambda end: order.key_of(connection, *end))


@lru_cache
def _newest(dialect: str, settled: bool) -> Select[*tuple[Any, ...]]:
    query = order.newest_first(dialect, *PLACE)
    return query.where(_SETTLED) if settled and dialect == "postgresql" else query


def ahead(connection: Connection, position: Position, count: int) -> Position | None:
    """The settled place that many unarchived commits further on, if the log reaches that far."""
    query = _after(connection.dialect.name, position).with_only_columns(*PLACE)
    if connection.dialect.name == "postgresql":
        query = query.where(_SETTLED)
    found = connection.execute(query.offset(count - 1).limit(1)).first()
    return Position._make(found) if found else None


def fetch(connection: Connection, query: Select[Any], **values: Any) -> list[tuple[Position, Row]]:
    """Run a query that was built on `ROWS`.

    One from `after`, with any conditions and limit but no `values`, also finds archived commits.
    """
    columns = all_columns(connection, query, **values)
    positions, rows = zip(*columns[:2], strict=True), zip(*columns[2:], strict=True)
    found = list(zip(map(_as_position, positions), map(as_row, rows), strict=True))
    if values or (position := query.get_execution_options().get(_BEGINS_AFTER)) is None:
        return found
    only = [] if query.whereclause is None else [query.whereclause]
    return _with_archived(connection, found, position, query._limit, only)


def align(connection: Connection) -> None:
    """Keeps new rows sorted after old ones, even after a failover to a server with lower txids.

    Call it on each new connection.
    """
    if connection.dialect.name != "postgresql":
        return
    connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ALIGNMENT_LOCK})
    highest, offset, upcoming = connection.execute(
        text(
            "SELECT coalesce(max(txid), 0), txid_offset(), "
            "pg_snapshot_xmax(pg_current_snapshot())::text::bigint FROM commits"
        )
    ).one()
    highest = max(highest, (order.newest(connection) or START)[0])
    if highest >= upcoming + offset:
        connection.execute(
            text(
                "CREATE OR REPLACE FUNCTION txid_offset() RETURNS bigint STABLE LANGUAGE sql "
                f"AS 'SELECT {int(highest)}'"
            )
        )

"""The archived commits in the order of the whole log: see `persistence.streams.tail`."""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Select,
    func,
    literal,
    select,
    text,
    tuple_,
)

from persistence.archive import index, opening
from persistence.archive.blobs import Placed
from persistence.archive.index import Archive
from persistence.db.schema import archives, is_present
from persistence.errors import Damaged

ARCHIVES_PER_READ = 200

Key = tuple[int, ...]
OnDamage = Callable[[Damaged], None]

_FIRST, _LAST = archives.c["first_txid", "first_id"], archives.c["last_txid", "last_id"]


def ordering(dialect: str, position: Iterable[Any]) -> tuple[Any, ...]:
    """The part of a position, or of its columns, that orders the log. On SQLite it is the id."""
    txid, id = position
    return (txid, id) if dialect == "postgresql" else (id,)


@cache
def newest_first(dialect: str, *position: Column[int]) -> Select[*tuple[Any, ...]]:
    return select(*position).order_by(*(one.desc() for one in ordering(dialect, position))).limit(1)


def key_of(connection: Connection, txid: int, id: int) -> Key:
    return ordering(connection.dialect.name, (txid, id))


def newest(connection: Connection) -> tuple[int, int] | None:
    """The txid and id of the last archived commit."""
    if not is_present(connection, archives):
        return None
    found = connection.execute(newest_first(connection.dialect.name, *_LAST)).first()
    return (found[0], found[1]) if found else None


def keep_ids_used(connection: Connection) -> int:
    """For a copy of a store, whose counter knows only `commits`. Returns the highest id."""
    ids = [connection.scalar(text("SELECT max(id) FROM commits")) or 0]
    if is_present(connection, archives):
        ids.append(connection.scalar(select(func.max(archives.c.last_id))) or 0)
    if (last := int(max(ids))) == ids[0]:
        return last
    if connection.dialect.name == "postgresql":
        connection.execute(text(f"SELECT setval(pg_get_serial_sequence('commits', 'id'), {last})"))
    else:
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = 'commits'"))
        connection.execute(text(f"INSERT INTO sqlite_sequence VALUES ('commits', {last})"))
    return last


def walk(
    connection: Connection,
    after: tuple[int, int],
    on_damage: OnDamage | None,
    *only: ColumnElement[bool],
) -> Iterator[Placed]:
    """It opens each archive once, at its first commit, and lets go of it after its last."""
    start = key_of(connection, *after)
    if (last := newest(connection)) is None or key_of(connection, *last) <= start:
        return
    # Each open archive waits under the place of its next commit.
    opened: list[tuple[Key, Placed, Iterator[Placed]]] = []

    def push(rows: Iterator[Placed]) -> None:
        if placed := next(rows, None):
            heapq.heappush(opened, (key_of(connection, *placed[:2]), placed, rows))

    def take(before: Key | None) -> Iterator[Placed]:
        while opened and (before is None or opened[0][0] < before):
            _, placed, rows = heapq.heappop(opened)
            yield placed
            push(rows)

    for archive in _reaching_past(connection, start, *only):
        yield from take(before=key_of(connection, archive.first_txid, archive.first_id))
        push(_rows_after(connection, archive, start, on_damage))
    yield from take(before=None)


def _reaching_past(
    connection: Connection, start: Key, *only: ColumnElement[bool]
) -> Iterator[Archive]:
    """By their first commits."""
    first, last = (ordering(connection.dialect.name, end) for end in (_FIRST, _LAST))
    query = index.ALL.where(tuple_(*last) > _values(start), *only).order_by(*first)
    page = query = query.limit(ARCHIVES_PER_READ)
    while found := index.found(connection, page):
        yield from found
        done = key_of(connection, found[-1].first_txid, found[-1].first_id)
        page = query.where(tuple_(*first) > _values(done))


def _rows_after(
    connection: Connection, archive: Archive, start: Key, on_damage: OnDamage | None
) -> Iterator[Placed]:
    try:
        found = opening.unpacked(connection, archive)
        numbers = range(len(found.ids))
        passed = bisect_right(
            numbers, start, key=lambda n: key_of(connection, found.txids[n], found.ids[n])
        )
        with opening.blaming(archive):
            yield from map(found.as_stored, numbers[passed:])
    except Damaged as damage:
        if on_damage is None:
            raise
        on_damage(damage)


def _values(key: Key) -> Any:
    return tuple_(*(literal(value, BigInteger) for value in key))

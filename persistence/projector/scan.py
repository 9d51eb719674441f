"""Reads the log stream by stream, for a rebuild."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, literal, select, tuple_

from persistence.archive import index, reading
from persistence.db.bulk import all_rows
from persistence.db.schema import commits, heads, quarantine
from persistence.errors import Damaged
from persistence.projector import ledger
from persistence.projector.catalog import Catalog
from persistence.streams import tail
from persistence.streams.rows import Head, Row

STREAMS_PER_PAGE = 256

_ORDER = (commits.c.stream, commits.c.version)


class Page(NamedTuple):
    rows: list[Row]
    ended: dict[str, Head | None]
    """The streams that were read to their end, in order, each with its head unless in doubt."""


def read(
    connection: Connection,
    done: str,
    within: tuple[str, int] | None,
    limit: int,
    only: Callable[[str], bool] | None = None,
) -> Page:
    """The next page: after the stream `done`, or after a version `within` the next stream.

    With `only`, other streams are listed as ended, but their commits are not read.
    """
    listing = (
        select(heads.c.stream, heads.c.version, heads.c.hash, quarantine.c.stream.label("held"))
        .outerjoin(quarantine, quarantine.c.stream == heads.c.stream)
        .where(heads.c.stream >= within[0] if within else heads.c.stream > done)
        .order_by(heads.c.stream)
    )
    ahead = {
        stream: None if held else Head(version, link)
        for stream, version, link, held in all_rows(connection, listing.limit(STREAMS_PER_PAGE))
    }
    query, wanted = tail.ROWS.order_by(*_ORDER), list(filter(only, ahead))
    if only is not None:
        query = query.where(commits.c.stream.in_(wanted))
    elif len(ahead) == STREAMS_PER_PAGE:
        query = query.where(commits.c.stream <= next(reversed(ahead)))
    rows = _rows(connection, query, wanted, done, within, limit)
    if len(rows) == limit:
        # The database does the comparing, since it may sort text differently from Python.
        before = select(heads.c.stream).where(
            heads.c.stream.in_(ahead), heads.c.stream < rows[-1].stream
        )
        passed = {stream for (stream,) in all_rows(connection, before)}
        ahead = {stream: head for stream, head in ahead.items() if stream in passed}
    return Page(rows, ahead)


def _rows(
    connection: Connection,
    query: Select[Any],
    streams: list[str],
    done: str,
    within: tuple[str, int] | None,
    limit: int,
) -> list[Row]:
    """Those of the query, and before each of these streams' own rows, its archived ones."""
    rows: list[Row] = []

    def add(part: Select[Any]) -> None:
        rows.extend(row for _, row in tail.fetch(connection, part.limit(limit - len(rows))))

    def after(place: tuple[str, int]) -> Select[Any]:
        return query.where(tuple_(*_ORDER) > tuple_(*map(literal, place)))

    rest = after(within) if within else query.where(commits.c.stream > done)
    for stream in filter(index.archived_among(connection, streams).__contains__, streams):
        add(rest.where(commits.c.stream < stream))
        version = within[1] if within and within[0] == stream else 0
        while len(rows) < limit and (archive := index.next_after(connection, stream, version)):
            with suppress(Damaged):  # The stream then fails its check, and a refold names this.
                found = reading.rows_after(connection, archive, version)
                rows.extend(row for _, row in islice(found, limit - len(rows)))
            version = archive.last_version
        if len(rows) == limit:
            return rows
        rest = after((stream, version))
    add(rest)
    return rows


def count_commits(connection: Connection) -> int:
    return int(connection.scalar(select(func.sum(heads.c.version))) or 0)


def strays(connection: Connection, catalog: Catalog) -> Iterator[str]:
    """Streams that have rows or a cursor, but no head in the log."""
    named = [literal(f"{layout.follows}-") + layout.owner for layout in catalog.layouts]
    for stream in (*named, ledger.cursors.c.stream):
        known = select(heads.c.stream).where(heads.c.stream == stream).exists()
        yield from connection.scalars(select(stream).where(~known).distinct())

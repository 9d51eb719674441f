"""Reads a whole table or view of the projections in bounded memory, for an export."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, column, func, literal, null, select, table

from persistence.apps import app_of
from persistence.db.bulk import streamed
from persistence.db.schema import archives, commits
from persistence.projector import ledger
from persistence.projector.catalog import catalog_of
from persistence.projector.definition import Layout

Rows = Iterator[Sequence[Any]]


def are_whole(connection: Connection) -> bool:
    """Whether the store has this app's projections. A rebuild may leave a table part filled."""
    if not ledger.is_begun(connection):
        return False
    now = ledger.read_progress(connection)
    return now.edition == catalog_of(app_of(connection)).edition and now.rebuilt_to is None


def distinct(connection: Connection, name: str, columns: Sequence[str]) -> Rows:
    return streamed(connection, select(table(name, *map(column, columns))).distinct())


def by_column(connection: Connection, name: str, columns: Sequence[str], day: str | None) -> Rows:
    """Each row follows its value of the column `day`, and they are always in the same order."""
    values: list[ColumnElement[Any]] = [*map(column, columns)]
    query = select(column(day) if day else null(), *values).select_from(table(name))
    return streamed(connection, query.order_by(*([column(day)] if day else []), *values))


def by_time(connection: Connection, layout: Layout) -> Rows:
    """The same, by the day of a row's first time that cannot be null, or else of its stream."""
    columns = layout.table.c
    times = [columns[name] for name in layout.times if not columns[name].nullable]
    day = (func.substr(times[0], 1, 10) if times else _first_day(connection, layout)).label(None)
    return streamed(connection, select(day, *columns).order_by(day, *layout.table.primary_key))


def _first_day(connection: Connection, layout: Layout) -> ColumnElement[Any]:
    stream = literal(f"{layout.follows}-") + layout.owner
    archived = select(archives.c.earliest).filter_by(stream=stream, first_version=1)
    first = select(commits.c.at).filter_by(stream=stream).order_by(commits.c.version).limit(1)
    seconds = func.coalesce(archived.scalar_subquery(), first.scalar_subquery()) // 1000
    if connection.dialect.name == "postgresql":
        return func.to_char(func.timezone("UTC", func.to_timestamp(seconds)), "YYYY-MM-DD")
    return func.date(seconds, "unixepoch")

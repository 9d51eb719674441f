"""Copies tables between stores. It goes by the schema that it finds, so a new table needs no code.

Projections are no part of the migrations. They are never copied, and fill themselves from the log.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, MetaData, Table, column, func, inspect, literal, select, table
from sqlalchemy.sql import ColumnElement

from persistence.errors import StoreError, first_line

ROWS_PER_READ = 2000
ARCHIVES_PER_READ = 20

Rows = Sequence[Sequence[Any]]


def tables_of(connection: Connection) -> list[Table]:
    """The store's tables, each after those that its foreign keys refer to.

    `commits` is first, since a trigger refuses a row there whose command an archive has too.
    """
    metadata = MetaData()
    names = set(inspect(connection).get_table_names()) - {"alembic_version"}
    metadata.reflect(connection, only=sorted(names))
    return sorted(metadata.sorted_tables, key=lambda each: each.name != "commits")


def has_rows(connection: Connection, name: str) -> bool:
    return connection.scalar(select(literal(1)).select_from(table(name)).limit(1)) is not None


def copy(
    source: Connection,
    target: Connection,
    tables: Sequence[Table],
    progress: Callable[[int, int], None],
    *,
    zeroed: tuple[str, str] | None = None,
    also_zeroed: Collection[tuple[str, str]] = (),
) -> None:
    """Replace the rows of the target's `tables`. `zeroed` is a table and column that become 0."""
    zeros = {zeroed, *also_zeroed}
    total = sum(source.scalar(select(func.count()).select_from(table(t.name))) or 0 for t in tables)
    done = 0
    for each in reversed(tables):
        if has_rows(target, each.name):
            target.execute(each.delete())
    for each in tables:
        # Untyped, so that a damaged value is copied as it is.
        columns: list[ColumnElement[Any]] = [
            literal(0) if (each.name, c.name) in zeros else column(c.name) for c in each.c
        ]
        for rows in _read(source, each.name, columns):
            _write(target, each, rows)
            done += len(rows)
            progress(done, total)
        _advance_sequences(target, each)


def _read(source: Connection, name: str, columns: list[ColumnElement[Any]]) -> Iterator[Rows]:
    query = select(*columns).select_from(table(name))
    count = ARCHIVES_PER_READ if name == "archives" else ROWS_PER_READ
    with source.execute(query, execution_options={"yield_per": count}) as result:
        yield from result.partitions()


def _write(target: Connection, into: Table, rows: Rows) -> None:
    quote = target.dialect.identifier_preparer.quote
    where = f"{quote(into.name)} ({', '.join(map(quote, into.c.keys()))})"
    if target.dialect.name == "sqlite":
        marks = ", ".join("?" * len(into.c))
        target.exec_driver_sql(f"INSERT INTO {where} VALUES ({marks})", list(map(tuple, rows)))
        return
    import psycopg  # An optional dependency.

    driver: Any = target.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {where} FROM STDIN") as stream:
            for row in rows:
                stream.write_row(row)
    except psycopg.Error as error:
        raise StoreError(
            f"PostgreSQL did not take the table {into.name}: {first_line(error)}"
        ) from error


def _advance_sequences(target: Connection, filled: Table) -> None:
    """SQLite moves its counters past the ids that it is given. PostgreSQL has to be told."""
    numbered = (c for c in filled.c if c.identity is not None or c.autoincrement is True)
    for each in numbered if target.dialect.name == "postgresql" else ():
        sequence = func.pg_get_serial_sequence(filled.name, each.name)
        target.execute(select(func.setval(sequence, func.max(each))))

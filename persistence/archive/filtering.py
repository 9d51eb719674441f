"""Applies conditions that were written for the table `commits` to archived commits."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sqlalchemy import ColumnElement, Connection, cast, column, literal, select, values

from persistence.archive.blobs import Placed
from persistence.db.schema import commits
from persistence.streams.rows import COLUMNS

ROWS_PER_QUERY = 200

_COLUMNS = (commits.c.txid, commits.c.id, *COLUMNS)


def matching(
    connection: Connection, rows: Iterator[Placed], conditions: Sequence[ColumnElement[bool]]
) -> Iterator[Placed]:
    """The database judges them, in a query in which they take the table's name."""
    columns = [column(each.name, each.type) for each in _COLUMNS]
    while some := list(islice(rows, ROWS_PER_QUERY)):
        first, *rest = ((txid, id, *row) for txid, id, row in some)
        # PostgreSQL would take a column that has only nulls for text.
        typed = [cast(literal(v, c.type), c.type) for v, c in zip(first, columns, strict=True)]
        stand_in = values(*columns).data([tuple(typed), *rest]).cte(commits.name)
        ids = set(connection.scalars(select(commits.c.id).where(*conditions).add_cte(stand_in)))
        yield from (placed for placed in some if placed[1] in ids)

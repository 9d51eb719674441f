"""Makes the exported tables equal to the projections, and replaces only the days that differ.

A row can change or go at any time, so appending would leave stale copies of it.
"""

import filecmp
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ops.analytics import parquet
from ops.export.folder import NO_DAY, TABLES, Folder
from persistence.apps import app_of
from persistence.db.database import Connection
from persistence.projector import extracts
from persistence.projector.catalog import catalog_of
from persistence.projector.listing import Readable, readable

ROWS_PER_GROUP = 50_000
EMPTY_DAY = "1970-01-01"
"""An empty table gets one file with no rows, so that a query of it does not fail."""


class Source(NamedTuple):
    schema: parquet.Schema
    partition: str | None
    """What its folders call the day."""
    rows: extracts.Rows


def export(connection: Connection, folder: Folder) -> int:
    """Returns how many files were written or deleted."""
    stale = {*(folder.root / TABLES).glob("*/**/data.parquet")}
    changed = 0
    for table in readable(connection):
        for place, draft in _drafts(folder, table.name, _source(connection, table)):
            if (file := folder.root / place) in stale and filecmp.cmp(draft, file, shallow=False):
                draft.unlink()
            else:
                folder.put(draft, place)
                changed += 1
            stale.discard(file)
    for file in stale:
        folder.delete(file.relative_to(folder.root).as_posix())
    folder.commit()
    return changed + len(stale)


def _source(connection: Connection, table: Readable) -> Source:
    catalog, name, columns = catalog_of(app_of(connection)), table.name, table.columns
    layout = next((one for one in catalog.layouts if one.name == name), None)

    def inferred(columns: Sequence[str]) -> parquet.Schema:
        rows = extracts.distinct(connection, name, columns)
        return parquet.schema_for(columns, rows, parquet.known_types(catalog), timestamps=True)

    schema = parquet.schema_of(layout) if layout else inferred(columns)
    if "day" in columns and inferred(["day"]).types == [parquet.DATE]:
        schema = schema.remove(columns.index("day"))  # Readers take it from the folder's name.
        return Source(schema, "day", extracts.by_column(connection, name, schema.names, "day"))
    if layout is None:
        return Source(schema, None, extracts.by_column(connection, name, columns, None))
    return Source(
        schema, "export_day" if "day" in columns else "day", extracts.by_time(connection, layout)
    )


def _drafts(folder: Folder, name: str, source: Source) -> Iterator[tuple[str, Path]]:
    def written(day: str | None, rows: Iterable[Sequence[Any]]) -> tuple[str, Path]:
        values = (row[1:] for row in rows)
        groups = iter(lambda: list(islice(values, ROWS_PER_GROUP)), [])
        tables = (parquet.table_of(source.schema, group) for group in groups)
        parquet.write(draft := folder.draft(), source.schema, tables)
        inner = f"{source.partition}={day or NO_DAY}/" if source.partition else ""
        return f"{TABLES}/{quote(name, safe='')}/{inner}data.parquet", draft

    is_empty = True
    for day, rows in groupby(source.rows, itemgetter(0)):
        is_empty = False
        yield written(day, rows)
    if is_empty:
        yield written(EMPTY_DAY, ())

"""An answer as a table, CSV, JSON lines or Parquet."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
from rich.cells import cell_len

from persistence.projector.catalog import Catalog, catalog_of
from persistence.query.answer import Answer, Cell
from rules.features.app import App

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_table(answer: Answer) -> bytes:
    """Nothing is wrapped or cut short, so that it can be searched and copied."""
    lines = [[_printable(cell) for cell in row] for row in _with_header(answer)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    numeric = numeric_columns(answer)

    def aligned(index: int, text: str) -> str:
        padding = " " * (widths[index] - cell_len(text))
        return padding + text if numeric[index] else text + padding

    joined = ("  ".join(aligned(*cell) for cell in enumerate(line)).rstrip() for line in lines)
    return "".join(f"{line}\n" for line in joined).encode()


def as_csv(answer: Answer) -> bytes:
    """Without the byte order mark, Excel would read Hangul in the machine's old code page."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_defused, row) for row in _with_header(answer))
    return text.getvalue().encode("utf-8-sig")


def as_json(answer: Answer) -> bytes:
    objects = [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]
    return msgspec.json.Encoder().encode_lines(objects)


def as_parquet(answer: Answer, timestamps_of: Catalog | None = None) -> bytes:
    """With a catalog, times and days are no text, even in a column of it that is all null."""
    from ops.analytics import parquet

    known = parquet.known_types(timestamps_of) if timestamps_of else {}
    schema = parquet.schema_for(answer.columns, answer.rows, known, timestamps=bool(known))
    parquet.write(file := io.BytesIO(), schema, [parquet.table_of(schema, answer.rows)])
    return file.getvalue()


class Format(NamedTuple):
    encode: Callable[[Answer], bytes]
    media_type: str
    suffix: str


FORMATS = {
    "table": Format(as_table, "text/plain; charset=utf-8", ".txt"),
    "csv": Format(as_csv, "text/csv; charset=utf-8", ".csv"),
    "json": Format(as_json, "application/jsonl; charset=utf-8", ".jsonl"),
    "parquet": Format(as_parquet, "application/vnd.apache.parquet", ".parquet"),
}


def encoded(answer: Answer, format_name: str, app: App, *, timestamps: bool) -> bytes:
    if timestamps and format_name == "parquet":
        return as_parquet(answer, catalog_of(app))
    return FORMATS[format_name].encode(answer)


def numeric_columns(answer: Answer) -> list[bool]:
    return [
        not any(isinstance(row[index], str) for row in answer.rows)
        for index in range(len(answer.columns))
    ]


def _with_header(answer: Answer) -> list[Sequence[Cell]]:
    return [answer.columns, *answer.rows]


def _printable(cell: Cell) -> str:
    """A control character could redraw the terminal."""
    text = "NULL" if cell is None else str(cell)
    return text if text.isprintable() else repr(text)[1:-1]


def _defused(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

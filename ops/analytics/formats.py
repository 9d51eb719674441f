"""An answer as a table, CSV, JSON lines or Parquet."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
from rich.cells import cell_len

from ops.command_line.terminal import Failure
from persistence.query.answer import Answer, Cell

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


def as_parquet(answer: Answer) -> bytes:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise Failure("Parquet needs the `parquet` extra of Sagwan") from None

    def column(index: int) -> object:
        cells = [row[index] for row in answer.rows]
        try:
            if any(cell is not None for cell in cells):
                return pyarrow.array(cells)
        except (pyarrow.ArrowException, OverflowError):
            pass  # SQLite can mix text and numbers in one column.
        return pyarrow.array([None if c is None else str(c) for c in cells], pyarrow.string())

    file = io.BytesIO()
    columns = {name: column(index) for index, name in enumerate(answer.columns)}
    pyarrow.parquet.write_table(pyarrow.table(columns), file)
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

"""The project's one table reader: CSV in any usual dialect, or xlsx.

The caller says which columns it expects. The separator, the sheet and the header row are then
those that show the most of them, so nothing rests on a guess about the data.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ops.files.cells import DecimalMark, normalise
from ops.files.text import Unreadable, decode
from ops.files.xlsx import NOT_CALCULATED, read_sheets

SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 50
WORKBOOK, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
"""How such files begin."""

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_ERROR_VALUE = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)")
_INVISIBLE = str.maketrans({"\xa0": " ", "\u200b": None, "\u200e": None, "\u2060": None})


class Column(NamedTuple):
    name: str
    required: bool = True
    aliases: tuple[str, ...] = ()


class Row(NamedTuple):
    number: int
    """From 1, with titles, the header and empty rows counted, as a spreadsheet does."""
    cells: dict[str, str]
    """Trimmed text under every expected column's name. An absent column gives empty cells."""
    fault: str | None
    """Why the cells cannot be trusted. The other rows are still good."""


class Table(NamedTuple):
    header_row: int
    headers: dict[str, str]
    """The columns that were found: each one's name, and how the file spells it."""
    other_headers: tuple[str, ...]
    rows: tuple[Row, ...]
    decimal_mark: DecimalMark
    """For `ops.files.cells`. Spreadsheets write semicolons where the comma is the decimal mark."""


def parse_table(data: bytes, columns: Sequence[Column]) -> Table:
    """Raises `Unreadable` if there is no table, or if it lacks a required column."""
    names = spellings(columns)
    if data.startswith(OLD_WORKBOOK):
        raise Unreadable("is an old or password-protected Excel file; save it as xlsx or CSV")
    if data.startswith(WORKBOOK):
        return _table(_best_sheet(read_sheets(data), names), columns, names, ".")
    text = decode(data)
    declared = _SEP_LINE.match(text)
    separator = max(
        declared[1] if declared else SEPARATORS,
        key=lambda each: _find_header(_split(text, each, strict=False), names)[0],
    )
    records = list(_split(text, separator, strict=True))
    return _table(records, columns, names, "," if separator == ";" else ".")


def spellings(columns: Sequence[Column]) -> dict[str, str]:
    """Each column's name, under every normalised header that means it."""
    return {normalise(name): each.name for each in columns for name in (each.name, *each.aliases)}


def _split(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    if separator == '"':
        raise Unreadable("a quotation mark cannot be the separator", row=1)
    # The added line lets a quote that opens on the last row run on, like any other open quote.
    lines = [*io.StringIO(text), "\n"]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = start = 0
    try:
        for record in reader:
            # An open quote swallows the rows below it. Strict mode sees that, but also refuses a
            # harmless space after a closing quote, so it only judges rows of several lines.
            if strict and reader.line_num > start + 1:
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            yield record
            done, start = done + 1, reader.line_num
    except csv.Error as error:
        if strict:
            message = f"a quotation mark is left open, or a cell is too long ({error})"
            raise Unreadable(message, done + 1) from error


def _best_sheet(sheets: list[list[list[str]]], names: dict[str, str]) -> list[list[str]]:
    scores = [_find_header(sheet, names)[0] for sheet in sheets]
    best = max(scores, default=0)
    if best and scores.count(best) > 1:
        raise Unreadable("has this table on more than one sheet; hide or remove all but one")
    return sheets[scores.index(best)] if sheets else []


def _find_header(records: Iterable[list[str]], names: dict[str, str]) -> tuple[int, int]:
    """How many expected columns the best row names, and its index."""
    scores = [
        len({names[key] for key in map(normalise, record) if key in names})
        for record in islice(records, MAX_TITLE_ROWS + 1)
    ]
    return (max(scores), scores.index(max(scores))) if scores else (0, 0)


def _table(
    records: list[list[str]], columns: Sequence[Column], names: dict[str, str], mark: DecimalMark
) -> Table:
    score, start = _find_header(records, names)
    if not score:
        if not any(cell.strip() for record in records for cell in record):
            raise Unreadable("is empty")
        wanted = ", ".join(column.name for column in columns if column.required)
        raise Unreadable(f"has no header row; it needs the columns {wanted}")
    header = [_tidy(cell) for cell in records[start]]
    places = _places(header, names, start + 1)
    others = tuple(cell for cell in header if cell and normalise(cell) not in names)
    if missing := [each.name for each in columns if each.required and each.name not in places]:
        found = f" (not recognised: {', '.join(others)})" if others else ""
        raise Unreadable(f"the header has no column {', '.join(missing)}{found}", start + 1)

    width = max(place for place, cell in enumerate(header, 1) if cell)
    rows = []
    for number, record in enumerate(records[start + 1 :], start + 2):
        texts = [_tidy(cell) for cell in record] + [""] * (len(header) - len(record))
        cells = {each.name: "" for each in columns} | {n: texts[at] for n, at in places.items()}
        fault = _fault(cells, beyond=texts[width:])
        # A row with only a note in it is empty, and joining two exports repeats the header.
        if (fault or any(cells.values())) and texts != header:
            rows.append(Row(number, cells, fault))
    headers = {name: header[place] for name, place in places.items()}
    return Table(start + 1, headers, others, tuple(rows), mark)


def _places(header: list[str], names: dict[str, str], row: int) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, cell in enumerate(header):
        name = names.get(normalise(cell))
        if name in places:
            raise Unreadable(f"the header has the column {name} twice", row)
        if name:
            places[name] = place
    return places


def _fault(cells: dict[str, str], beyond: list[str]) -> str | None:
    if extra := next(filter(None, beyond), None):
        return f"{extra!r} lies beyond the last column; put quotes round a cell with a separator"
    for name, text in cells.items():
        if text == NOT_CALCULATED:
            return f"the formula under {name} has no saved result; open and save the workbook"
        if _ERROR_VALUE.fullmatch(text):
            return f"{name} holds the spreadsheet error {text}"
    return None


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()

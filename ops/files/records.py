"""Reads JSON and JSON lines into the same `Table` as a spreadsheet, so one check serves both."""

import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ops.files.cells import normalise
from ops.files.limits import MAX_CELLS, TooLarge, limited
from ops.files.table import OLD_WORKBOOK, WORKBOOK, Column, Row, Table, parse_table, spellings
from ops.files.text import Unreadable, decode, detect_encoding

_OPENING = re.compile(
    r"\s*(?:(?://|/\*|```).*\n\s*)?(\{\s*([\"'}]|\w+\s*:|$)|\[\s*([\[{\]\"]|null|$))"
)
"""JSON after a comment or a fence is taken for JSON too, so that the error names that line."""
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class _Object(list[tuple[str, Any]]):
    """Its pairs as written, so that a key which comes twice is seen."""

    __slots__ = ()


# Numbers stay text: a long id keeps every digit, and a cell's parser judges the rest.
_decoder = json.JSONDecoder(
    object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str
)


def parse_records(
    data: bytes, columns: Sequence[Column], nested: Collection[str], encoding: str | None = None
) -> Table:
    """JSON, JSON lines, CSV or xlsx, told from the content.

    The first column is the id. A `nested` one holds an object, which its cell gives as JSON text.
    """
    if data.startswith((WORKBOOK, OLD_WORKBOOK)):
        return parse_table(data, columns)
    encoding = encoding or detect_encoding(data)
    if not _OPENING.match(text := decode(data, encoding)):
        return parse_table(data, columns, encoding)
    if sum(map(text.count, ",[{")) > MAX_CELLS:
        raise TooLarge
    names = spellings(columns)
    others: dict[str, None] = {}
    try:
        rows = [_row(n, value, names, nested, others) for n, value in _records(text, columns)]
    except RecursionError:
        raise Unreadable("is not valid JSON: it is nested too deeply") from None
    return Table(0, {}, tuple(others), tuple(rows), ".", encoding)


def _records(text: str, columns: Sequence[Column]) -> list[tuple[int, object]]:
    """Each record with its number: its place in an array, or its line in JSON lines."""
    try:
        values = limited(_values(text))
    except json.JSONDecodeError as error:
        return _lines(text, error)
    if len(values) > 1 and all(isinstance(value, _Object) for _, value in values):
        return values
    return limited(enumerate((each for _, value in values for each in _unwrap(value, columns)), 1))


def _values(text: str) -> Iterator[tuple[int, object]]:
    line, end = 1, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", end, start)
        value, end = _decoder.raw_decode(text, start)
        yield line, value
        line += text.count("\n", start, end)


def _lines(text: str, error: json.JSONDecodeError) -> list[tuple[int, object]]:
    """In JSON lines, a broken line spoils only itself. In one document, nothing can be trusted."""
    records: list[tuple[int, object]] = []
    lines = limited(
        (n, line.rstrip("\n")) for n, line in enumerate(io.StringIO(text), 1) if line.strip()
    )
    if lines[0][1].strip() != "{" and lines[0][1].lstrip().startswith("{"):
        for number, line in lines:
            try:
                records.append((number, _decoder.decode(line.rstrip(", \t"))))
            except json.JSONDecodeError as fault:
                records.append((number, ValueError(f"it is not valid JSON: {_why(fault)}")))
    # The first line of a document leaves an array open.
    if not any(isinstance(value, _Object) for _, value in records) or "[" in lines[0][1][-2:]:
        raise Unreadable(f"is not valid JSON: line {error.lineno}: {_why(error)}")
    return records


def _why(error: json.JSONDecodeError) -> str:
    return f"{error.msg[:1].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno}"


def _unwrap(value: object, columns: Sequence[Column]) -> Sequence[object]:
    """An export may hold its records in an array, in a field of an object, or under their ids."""
    if not isinstance(value, _Object):
        return value if isinstance(value, list) else [value]
    if _is_record(value, columns):
        return [value]
    if any(_is_record(inner, columns) for _, inner in value):
        return [_keyed(key, inner, columns[0]) for key, inner in value]
    found = {key: _unwrap(inner, columns) for key, inner in value if isinstance(inner, list)}
    holders = [key for key in found if any(_is_record(each, columns) for each in found[key])]
    if len(holders) > 1:
        raise Unreadable(f"has records in more than one field ({holders!a}); keep one")
    if holders:
        return found[holders[0]]
    return [] if any(inner == [] for inner in found.values()) else [value]


def _is_record(value: object, columns: Sequence[Column]) -> bool:
    """Whether it has a required column other than the id, which the export itself may have."""
    telling = spellings([each for each in columns[1:] if each.required])
    return isinstance(value, _Object) and any(normalise(key) in telling for key, _ in value)


def _keyed(key: str, value: object, id: Column) -> object:
    ids = spellings([id])
    if isinstance(value, _Object) and not any(normalise(name) in ids for name, _ in value):
        return _Object([(id.name, key), *value])
    return value


def _row(
    number: int,
    value: object,
    names: dict[str, str],
    nested: Collection[str],
    others: dict[str, None],
) -> Row:
    cells = dict.fromkeys(names.values(), "")
    if isinstance(value, ValueError):
        return Row(number, cells, str(value))
    if not isinstance(value, _Object):
        return Row(number, cells, "it is not a JSON object")
    fault, seen = None, set()
    for key, inner in value:
        name = names.get(normalise(key))
        if name is None:
            others[key] = None
        elif name in seen:
            fault = f"{name} is given twice"
        elif isinstance(inner, _Object) and name in nested:
            cells[name] = json.dumps(dict(inner))
        elif isinstance(inner, list | bool):
            fault = f"{name} must be {'an object' if name in nested else 'text or a number'}"
        else:
            cells[name] = unicodedata.normalize("NFC", inner or "").strip()
        seen.add(name)
    return Row(number, cells, fault)

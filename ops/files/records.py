"""Reads JSON and JSON lines into the same `Table` as a spreadsheet, so one check serves both."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from ops.files.cells import normalise
from ops.files.table import Column, Row, Table, parse_table
from ops.files.text import Unreadable, decode

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OPENING = re.compile(r"\s*(\{\s*([\"'}]|\w+\s*:|$)|\[\s*([\[{\]\"]|null|$))")
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class _Object(list[tuple[str, Any]]):
    """Its pairs as written, so that a key which comes twice is seen."""


# Numbers stay text: a long id keeps every digit, and a cell's parser judges the rest.
_decoder = json.JSONDecoder(
    object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str
)


def parse_records(data: bytes, columns: Sequence[Column]) -> Table:
    """JSON, JSON lines, CSV or xlsx, told from the content.

    In JSON, a field of a nested object answers to both names together, as `spUpgrades.hp`.
    """
    if data.startswith(_WORKBOOKS) or not _OPENING.match(text := decode(data)):
        return parse_table(data, columns)
    names = {normalise(name): each.name for each in columns for name in (each.name, *each.aliases)}
    others: dict[str, None] = {}
    try:
        rows = [_row(number, value, names, others) for number, value in _records(text, names)]
    except RecursionError:
        raise Unreadable("is not valid JSON: it is nested too deeply") from None
    return Table(0, {}, tuple(others), tuple(rows), ".")


def _records(text: str, names: dict[str, str]) -> list[tuple[int, object]]:
    """By their place in an array, or in JSON lines by their line."""
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        return _lines(text, error)
    if len(values) > 1 and all(isinstance(value, _Object) for _, value in values):
        return values
    return list(enumerate((each for _, value in values for each in _unwrap(value, names)), 1))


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
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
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


def _unwrap(value: object, names: dict[str, str]) -> Sequence[object]:
    """An export may hold its records in an array, in one field of an object, or under their ids."""
    if not isinstance(value, _Object):
        return value if isinstance(value, list) else [value]
    if sum(normalise(key) in names for key, _ in value) > 1:
        return [value]
    arrays = {key: inner for key, inner in value if type(inner) is list}
    holders = [key for key, inner in arrays.items() if any(isinstance(i, _Object) for i in inner)]
    if len(holders) > 1:
        raise Unreadable(f"has records in more than one field ({', '.join(holders)}); keep one")
    if arrays:
        return arrays[holders[0]] if holders else []
    if value and all(isinstance(inner, _Object) for _, inner in value):
        return _unwrap(value[0][1], names) if len(value) == 1 else [inner for _, inner in value]
    return [value]


def _row(number: int, value: object, names: dict[str, str], others: dict[str, None]) -> Row:
    cells = dict.fromkeys(names.values(), "")
    if not isinstance(value, _Object):
        return Row(
            number, cells, str(value) if isinstance(value, ValueError) else "it is no object"
        )
    fault, sources = None, dict[str, str]()
    for key, inner in _fields(value):
        name = names.get(normalise(key))
        if name is None:
            if inner is not None:
                others[key] = None
        elif name in sources:
            fault = f"{name} is given twice, as {sources[name]} and {key}"
        elif isinstance(inner, list | bool):
            fault = f"{key} must be text or a number"
        else:
            cells[name], sources[name] = unicodedata.normalize("NFC", inner or "").strip(), key
    return Row(number, cells, fault)


def _fields(value: _Object) -> Iterator[tuple[str, Any]]:
    for key, inner in value:
        if isinstance(inner, _Object):
            yield from ((f"{key}.{name}", nested) for name, nested in inner)
        else:
            yield key, inner

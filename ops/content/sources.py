"""One file of content: its value, and the way from a problem back to its place in the file."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin

from msgspec import Struct

from ops.content.builder import Builder, Cell, KeyPath, alternatives, declared, fields_of, is_struct
from ops.content.problems import Finding
from ops.files.cells import did_you_mean, normalise
from ops.files.table import Column, Row, parse_table
from ops.files.text import Unreadable, parse_toml
from rules.text import worded

NOTE_HEADERS = ("note", "notes", "comment", "comments", "memo", "메모", "비고")
MAX_ROWS = 1000
UNITS = {"ms": "ms", "px": "px", "pct": "%", "index": "%"}


class TomlSource:
    def __init__(self, file: str, data: bytes, name: str, annotation: Any) -> None:
        self._file = file
        raw: Any = parse_toml(data)
        path: KeyPath = ()
        if get_origin(alternatives(annotation)[0]) is tuple:
            # A TOML document cannot be a list, so a list stands under the file's own name.
            if list(raw) != [name]:
                raise Unreadable(worded("must hold [[{name}]] entries and nothing else", name=name))
            raw, path = raw[name], (name,)
        builder = Builder()
        self.value = builder.build(annotation, raw, path)
        self.findings = [self._at(path, message) for path, message in builder.problems]

    def locate(self, key: object, field: str | None, message: str) -> Finding:
        return self._at(tuple(str(part) for part in (key, field) if part), message)

    def _at(self, path: KeyPath, message: str) -> Finding:
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
        return Finding(self._file, message, key=key.removeprefix(".") or None)


class TableSource:
    """A `dict[str, Row]` keyed by the `id` column, or a `tuple[Row, ...]`."""

    def __init__(self, file: str, data: bytes, annotation: Any) -> None:
        container = alternatives(annotation)[0]
        keyed = get_origin(container) is dict
        self._row_type: Any = None
        if keyed or get_origin(container) is tuple:
            self._row_type = alternatives(get_args(container)[1 if keyed else 0])[0]
        if not is_struct(self._row_type):
            raise Unreadable(worded("cannot be a table; this part of the content is a TOML file"))
        self._leaves = list(_leaves(self._row_type))
        if keyed and not any(leaf.path == ("id",) for leaf in self._leaves):
            raise Unreadable(
                worded(
                    "cannot be a table, since {row} has no field `id` to key its rows",
                    row=self._row_type.__name__,
                )
            )
        self._file = file
        self._table = parse_table(data, [leaf.column for leaf in self._leaves])
        if (rows := len(self._table.rows)) > MAX_ROWS:
            raise Unreadable(
                worded(
                    "has {rows:,} rows, and a table holds at most {most:,}",
                    rows=rows,
                    most=MAX_ROWS,
                )
            )
        self._row_numbers: dict[str, int] = {}
        self.findings = list(self._stray_columns())
        if not self._table.rows:
            self.findings.append(Finding(file, worded("has a header but no rows")))

        values = {}
        for position, row in enumerate(self._table.rows):
            key = row.cells["id"] if keyed else str(position)
            values[key] = self._build(row)
            first = self._row_numbers.setdefault(key, row.number)
            if key and first != row.number:
                self.findings.append(
                    self._at(
                        row.number,
                        "id",
                        worded("{key!r} is also in row {first}", key=key, first=first),
                    )
                )
        self.value = values if keyed else tuple(values.values())

    def locate(self, key: object, field: str | None, message: str) -> Finding:
        """`key` is a row's id or, in a table without ids, its index from 0."""
        return self._at(self._row_numbers.get(str(key)), field, message)

    def _build(self, row: Row) -> object:
        if row.fault:
            self.findings.append(self._at(row.number, None, row.fault))
            return None
        raw: dict[str, Any] = {}
        for path, column in self._leaves:
            if row.cells[column.name] or column.required:
                parent = raw
                for name in path[:-1]:
                    parent = parent.setdefault(name, {})
                parent[path[-1]] = Cell(_without_unit(row.cells[column.name], column.name))
        builder = Builder(self._table.decimal_mark)
        value = builder.build(self._row_type, raw)
        for where, message in builder.problems:
            name = "_".join(part for part in where if isinstance(part, str))
            self.findings.append(self._at(row.number, name, message))
        return value

    def _stray_columns(self) -> Iterator[Finding]:
        """An extra column is allowed, unless it looks like a misspelling of a missing one."""
        names = [leaf.column.name for leaf in self._leaves]
        absent = [name for name in names if name not in self._table.headers]
        for header in self._table.other_headers if absent else ():
            if not header.startswith("#") and normalise(header) not in NOTE_HEADERS:
                advice = did_you_mean(header, absent)
                message = worded(
                    "is unknown; {advice!s} (begin a header of your own with #)", advice=advice
                )
                yield self._at(self._table.header_row, header, message)

    def _at(self, row: int | None, column: str | None, message: str) -> Finding:
        header = self._table.headers.get(column, column) if column else None
        return Finding(self._file, message, row, header)


def _without_unit(text: str, column: str) -> str:
    """A cell may repeat the unit that ends its column's name: `750 ms`, `110%`."""
    unit = UNITS.get(column.rpartition("_")[2])
    return text.removesuffix(unit).rstrip() if unit and text[:1].isdigit() else text


class _Leaf(NamedTuple):
    path: tuple[str, ...]
    column: Column


def _leaves(
    struct: type[Struct],
    prefix: tuple[str, ...] = (),
    required: bool = True,
    headers: dict[str, Any] | None = None,
) -> Iterator[_Leaf]:
    """A column for each field, with nested structs laid flat: `name_en`, `name_ko`."""
    for field in fields_of(struct):
        path, needed = (*prefix, field.name), required and field.required
        header = (headers or {}).get(field.name) or declared(field.type, "header")
        kind = alternatives(field.type)[0]
        if is_struct(kind):
            yield from _leaves(kind, path, needed, header)
        else:
            yield _Leaf(path, Column("_".join(path), needed, (header,) if header else ()))

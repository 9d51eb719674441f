"""The classes and decorators that projections are written with."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import astuple, fields
from sqlalchemy import BigInteger, Column, Index, MetaData, PrimaryKeyConstraint, Table, Text

from events.base import Event
from events.times import to_iso
from persistence.db.changes import deletes, upserts
from persistence.projector.ranking import Ranking
from persistence.streams.rows import Row

Stamp = Row
"""The commit that holds an event: its `stream`, `version`, `at`, `t` and `content_version`."""

Time = Annotated[int, Meta(description="ms since 1970, which the table holds as ISO 8601 text")]

_BIGINT = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
_TEXT = Annotated[str, Meta(max_length=500, pattern=r"^[^\x00]*$")]


class TableRow(msgspec.Struct, array_like=True):
    """Its fields are the columns: `str`, `int` or `Time`, any of them `| None`. A flag is 0 or 1.

    Those types read the same on both databases, so one query serves both.
    """

    table: ClassVar[str]
    key: ClassVar[tuple[str, ...]]
    indexes: ClassVar[tuple[tuple[str, ...], ...]] = ()
    ranked: ClassVar[tuple[str, str] | None] = None
    """The columns of a group and of a value, for the engine's own `Ranking`."""


Rows = Iterator[TableRow]


class Projection(msgspec.Struct):
    """Turns one stream's events into rows. Each stream has an instance, whose fields are its state.

    Its `@on` methods yield the rows that they make or change. They must depend on nothing but the
    stream's events, so that a rebuild gives the same rows.
    """

    follows: ClassVar[str]
    """The kind of stream: `room`, or the name of a feature."""
    edition: ClassVar[int | str | None] = None
    """Change it when a stream would give other rows or memory, also through a base class.

    Only then is the projection rebuilt. Without one, any change to its file does that.
    A subclass does not inherit it.
    """

    def trimmed(self) -> Self:
        """The part of its state to store. A handler that needs the rest raises `Forgotten`."""
        return self


class Forgotten(Exception):
    """Raise it to have the stream folded again from its start, with nothing trimmed."""


Handler = Callable[[Any, Any, Stamp], Rows | None]
H = TypeVar("H", bound=Handler)


def on(*kinds: type[Event]) -> Callable[[H], H]:
    def mark(handler: H) -> H:
        vars(handler)["handles"] = kinds
        return handler

    return mark


class View(NamedTuple):
    """A SQL view, which can join the rows of different streams. It may not read other views."""

    name: str
    about: str
    sql: str


class Layout:
    """How a `TableRow` is stored."""

    def __init__(self, row_type: type[TableRow], follows: str, owner: str | None = None) -> None:
        """`owner` is the column that says which stream a row comes from."""
        self.name, self.about, self.follows = row_type.table, row_type.__doc__ or "", follows
        owner = owner or f"{follows}_id"
        types = {field.encode_name: _options(field.type) for field in fields(row_type)}
        if owner not in types:
            raise TypeError(f"the table {self.name} needs the column {owner}, for a row's stream")
        if missing := {*row_type.key} - types.keys():
            raise TypeError(f"the table {self.name} needs the column {missing.pop()}, for its key")
        indexes = {*row_type.indexes} | ({(owner,)} if row_type.key[0] != owner else set())
        self.table = Table(
            self.name,
            MetaData(),
            *(_column(self.name, name, options) for name, options in types.items()),
            PrimaryKeyConstraint(*row_type.key),
            *(Index(f"{self.name}_by_{'_'.join(columns)}", *columns) for columns in indexes),
            sqlite_with_rowid=False,
        )
        self.owner = self.table.c[owner]
        columns = [(one.name, type(one.type).__name__, one.nullable) for one in self.table.c]
        self.shape = f"{self.name} {columns} {row_type.key}"
        self.ranking = row_type.ranked and Ranking(self.name, *row_type.ranked)
        self.put, self.clear = upserts(self.table), deletes(self.table, owner)
        attributes = {field.encode_name: field.name for field in fields(row_type)}
        self.key_of = attrgetter(*(attributes[name] for name in row_type.key))
        self._times = [index for index, options in enumerate(types.values()) if Time in options]
        self.times = [self.table.c[index].name for index in self._times]
        checks = [(attributes[name], _storable(options)) for name, options in types.items()]
        self._checked = msgspec.defstruct(self.name, checks, array_like=True)

    def values(self, row: TableRow) -> Sequence[object]:
        """The row's values. Raises if the database would refuse them, which would fail a batch."""
        checked = astuple(msgspec.convert(astuple(row), self._checked))
        if not self._times:
            return checked
        values = list(checked)
        for index in self._times:
            if values[index] is not None:
                values[index] = to_iso(values[index])
        return values


def _options(annotation: object) -> tuple[object, ...]:
    return get_args(annotation) if type(None) in get_args(annotation) else (annotation,)


def _column(table: str, name: str, options: tuple[object, ...]) -> Column[Any]:
    if options[0] not in (str, int, Time):
        raise TypeError(f"{table}.{name} must be str, int or Time")
    return Column(name, BigInteger if options[0] is int else Text, nullable=len(options) > 1)


def _storable(options: tuple[object, ...]) -> Any:
    kind: Any = _TEXT if options[0] is str else _BIGINT
    return kind | None if len(options) > 1 else kind

"""An actor's messages and answers as plain data, to cross from one node to another.

A value travels under its import path. Unlike an event it is never stored, so the path only has to
hold between two releases that run side by side. One with a field of no fixed type travels as a list
of its fields, each packed by itself.
"""

from functools import cache
from pkgutil import resolve_name
from typing import Any

import msgspec
from msgspec.structs import astuple, fields

from actors.cluster.senders import StampedCause
from actors.runtime.messages import Accepted, Nudge, Request
from events.base import Commit, Value
from migrations import moved
from persistence.apps import chosen_app
from persistence.db.changes import Statement, Verb
from persistence.db.schema import metadata
from persistence.streams.rows import Cause
from rules.features.app import App
from rules.room.state import Room

_CAUSE = moved.first_path(Cause)


def pack(message: object, app: App | None = None) -> Any:
    match message:
        case None | str() | int():
            return message
        case Nudge():
            return "nudge", message.value
        case Request():
            along = [  # SQLAlchemy has its own kind of string, which msgspec does not encode.
                (s.verb, str(s.table.name), [*map(str, s.columns)], row) for s, row in message.along
            ]
            return "request", pack(message.command, app), pack(message.cause, app), along
        case Commit(stream, version, at, t, events):
            return "commit", stream, version, at, t, (app or chosen_app()).codec.encode(events)
        case StampedCause():
            # The stamp is split off, so that an older release can read the cause.
            return _CAUSE, message
        case Value() if _is_open(type(message)):
            return _name_of(type(message)), *(pack(field, app) for field in astuple(message))
        case Value():
            return _name_of(type(message)), message
        case _:
            raise TypeError(f"{type(message).__name__} cannot travel between nodes")


def unpack(parcel: Any, app: App | None = None) -> Any:
    app = app or chosen_app()
    match parcel:
        case None | str() | int():
            return parcel
        case "nudge", value:
            return Nudge(value)
        case "request", command, cause, along:
            changes = [
                (_statement(v, name, tuple(columns)), row) for v, name, columns, row in along
            ]
            return Request(unpack(command, app), unpack(cause, app), changes)
        case "commit", stream, version, at, t, events:
            return Commit(stream, version, at, t, app.codec.decode(events))
        case name, {"stamp": _} as values if name == _CAUSE:
            return msgspec.convert(values, StampedCause)
    kind, values = _type_called(parcel[0]), parcel[1:]
    if _is_open(kind):
        return kind(*(unpack(value, app) for value in values))
    form = app.rooms.model.types[values[0]["mode"]] if kind is Room else app.concrete(kind)
    return msgspec.convert(values[0], form)


@cache
def _is_open(kind: type[Value]) -> bool:
    is_open = any(field.type in (Any, object) for field in fields(kind))
    return issubclass(kind, Accepted) or (is_open and not getattr(kind, "__parameters__", ()))


@cache
def _name_of(kind: type[Value]) -> str:
    path = moved.first_path(kind)
    return next((name for name, its in moved.SHORT_PATHS.items() if its == path), path)


@cache
def _type_called(name: str) -> type[Value]:
    kind = resolve_name(moved.SHORT_PATHS.get(name, name))
    if not (isinstance(kind, type) and issubclass(kind, Value)):
        raise TypeError(f"{name} is no message")
    return kind


@cache
def _statement(verb: int, table: str, columns: tuple[str, ...]) -> Statement:
    return Statement(Verb(verb), metadata.tables[table], columns)

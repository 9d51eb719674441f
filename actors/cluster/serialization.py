"""An actor's messages and answers as plain data, to cross from one node to another.

A value travels under its import path. Unlike an event it is never stored, so the path only has to
hold between two releases that run side by side. A value with a field of no fixed type needs a case
of its own here.
"""

from functools import cache
from pkgutil import resolve_name
from typing import Any

import msgspec

from actors.cluster.senders import StampedCause
from actors.runtime.messages import Accepted, Nudge, Request
from events.base import Commit, Value
from events.codec import CODEC
from persistence.db.changes import Statement, Verb
from persistence.db.schema import metadata
from rules.hero.commands import IfUnchanged

_CAUSE = "persistence.streams.rows:Cause"


def pack(message: object) -> Any:
    match message:
        case None:
            return None
        case Nudge():
            return "nudge", message.value
        case Request():
            along = [  # SQLAlchemy has its own kind of string, which msgspec does not encode.
                (s.verb, str(s.table.name), [*map(str, s.columns)], row) for s, row in message.along
            ]
            return "request", pack(message.command), pack(message.cause), along
        case IfUnchanged(seen, command):
            return "if_unchanged", pack(seen), pack(command)
        case Accepted():
            return "accepted", pack(message.state), pack(message.commit)
        case Commit(stream, version, at, t, events):
            return "commit", stream, version, at, t, CODEC.encode(events)
        case StampedCause():
            return _CAUSE, message  # A release that knows no stamps reads the rest.
        case Value():
            return f"{type(message).__module__}:{type(message).__name__}", message
        case _:
            raise TypeError(f"{type(message).__name__} cannot travel between nodes")


def unpack(packed: Any) -> Any:
    match packed:
        case None:
            return None
        case "nudge", value:
            return Nudge(value)
        case "request", command, cause, along:
            changes = [
                (_statement(v, name, tuple(columns)), row) for v, name, columns, row in along
            ]
            return Request(unpack(command), unpack(cause), changes)
        case "if_unchanged", seen, command:
            return IfUnchanged(unpack(seen), unpack(command))
        case "accepted", state, commit:
            return Accepted(unpack(state), unpack(commit))
        case "commit", stream, version, at, t, events:
            return Commit(stream, version, at, t, CODEC.decode(events))
        case path, {"stamp": _} as fields if path == _CAUSE:
            return msgspec.convert(fields, StampedCause)
        case _:
            path, fields = packed
            return msgspec.convert(fields, _value_type(path))


@cache
def _value_type(path: str) -> type[Value]:
    kind = resolve_name(path)
    if not (isinstance(kind, type) and issubclass(kind, Value)):
        raise TypeError(f"{path} is no message")
    return kind


@cache
def _statement(verb: int, table: str, columns: tuple[str, ...]) -> Statement:
    return Statement(Verb(verb), metadata.tables[table], columns)

"""What every event and every commit has."""

from typing import ClassVar

import msgspec


class Value(msgspec.Struct, frozen=True, rename="camel"):
    """An immutable record whose JSON fields are camelCase."""


class Event(Value, frozen=True, tag_field="type", omit_defaults=True):
    """A fact. It records outcomes, never the formula that gave them.

    Each subclass spells out its stored name with `tag=`, so that renaming or moving the class
    changes nothing on disk. A new field with a default needs no more than that. Any other change
    raises `schema_version` and adds an upcaster to `events.upcasters`.
    """

    schema_version: ClassVar[int] = 1
    private: ClassVar[bool] = False
    """A private event is stored, but never sent to a game client."""


class Commit(Value, frozen=True):
    """The events of one decision: a row of the log, and a message of a client's feed."""

    stream: str
    version: int
    at: int
    """Wall time in ms since 1970, UTC. It can fall within a stream, when a clock was wrong."""
    t: int | None
    """The match clock in ms, or None outside a match."""
    events: tuple[Event, ...]


def name_of(event: Event | type[Event]) -> str:
    return str(event.__struct_config__.tag)

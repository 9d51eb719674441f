"""What every event and every commit has."""

from typing import Any, ClassVar

import msgspec
from typing_extensions import TypeVar, dataclass_transform

C = TypeVar("C", default=Any)
"""What a player brings to a seat. Each app says which type that is, or that there is none."""


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Value(msgspec.Struct, frozen=True, rename="camel"):
    """An immutable record whose JSON fields are camelCase."""


# Thousands wait to be projected and none is in a cycle, so the garbage collector may pass them by.
class Event(Value, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    """A fact. It records outcomes, never the formula that gave them.

    It is stored under its class's name, or under `tag=`, which lets the class be renamed. A new
    field needs a default. Any other change raises `schema_version` and adds an upcaster.
    """

    schema_version: ClassVar[int] = 1
    private: ClassVar[bool] = False
    """A private event is stored, but never sent to a game client."""


class Commit(Value, frozen=True, gc=False):
    """The events of one decision: a row of the log, and a message of a client's feed."""

    stream: str
    version: int
    at: int
    """Wall time in ms since 1970, UTC. It can fall within a stream, when a clock was wrong."""
    t: int | None
    """The match clock in ms, or None outside a match."""
    events: tuple[Event, ...]


def name_of(event: msgspec.Struct | type[msgspec.Struct]) -> str:
    """The name under which an event, a letter or a command is stored or sent."""
    return str(event.__struct_config__.tag)

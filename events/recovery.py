"""Events that set a stream of any kind to a state, instead of changing it."""

from typing import Any, ClassVar, Generic, Self

import msgspec

from events.base import C, Commit, Event


class Recovered(Event, Generic[C], frozen=True, tag="Recovered"):
    """Versions `lost_from` to `lost_to` are gone for good. It opens the commit that follows them.

    A character goes on from what this carries, and a feature's stream from the `Restored` that
    follows. A room stands where its last good commit left it, and ends there.
    """

    lost_from: int
    lost_to: int
    state_version: int
    """The last commit whose effects were kept, or 0 if nothing is left of the stream."""
    player_id: str | None = None
    character: C | None = None
    rooms: tuple[str, ...] = ()


class Restored(Event, frozen=True, tag="Restored"):
    """Sets a feature's stream to this state. A field that the state gains later needs a default."""

    private: ClassVar[bool] = True

    state: dict[str, Any]

    @classmethod
    def to(cls, state: msgspec.Struct) -> Self:
        return cls(msgspec.json.decode(msgspec.json.encode(state)))


def recovery_in(commit: Commit) -> Recovered | None:
    first = commit.events[0] if commit.events else None
    return first if isinstance(first, Recovered) else None

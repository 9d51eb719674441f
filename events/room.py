"""What happens to a room's seats, in the stream `room-ID`.

`hero` is the id of the seat's character, and is empty if the player has brought none.
"""

from typing import Any, Generic, Literal

from typing_extensions import TypeVar

from events.base import C, Event

S = TypeVar("S", default=Any)


class RoomCreated(Event, frozen=True, tag="RoomCreated"):
    room_id: str
    code: str
    mode: str
    code_only: bool = False
    """The room is private."""


class PlayerJoined(Event, Generic[C], frozen=True, tag="PlayerJoined"):
    player_id: str
    hero: str
    character: C
    quick: bool = False
    """By quick join."""


class PlayerLeft(Event, frozen=True, tag="PlayerLeft"):
    player_id: str
    hero: str
    reason: Literal["left", "timeout", "repair", "kicked", "removed"]
    """`removed` is for a player who was banned or erased, which the others need not know."""


class PlayerDisconnected(Event, frozen=True, tag="PlayerDisconnected"):
    player_id: str
    hero: str


class PlayerReconnected(Event, frozen=True, tag="PlayerReconnected"):
    player_id: str
    hero: str


class CharacterChanged(Event, Generic[C], frozen=True, tag="CharacterChanged"):
    """The room has learned of a change in a seated character's own stream."""

    player_id: str
    hero: str
    character: C


class PlayerAdvanced(Event, Generic[S], frozen=True, tag="PlayerAdvanced"):
    """Follows a `CharacterChanged` that was an advancement or an enhancement."""

    player_id: str
    hero: str
    advanced_class: str
    tier: int
    stats: S


class HostChanged(Event, frozen=True, tag="HostChanged"):
    host_id: str


class RoomClosed(Event, frozen=True, tag="RoomClosed"):
    """The last player has gone. Nothing follows."""

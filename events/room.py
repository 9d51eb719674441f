"""What happens to a room's seats, in the stream `room-ID`."""

from typing import Literal

from events.base import Event
from events.character import Character, Stats

Mode = Literal["arena", "boss", "survivor"]


class RoomCreated(Event, frozen=True, tag="RoomCreated"):
    room_id: str
    code: str
    mode: Mode


class PlayerJoined(Event, frozen=True, tag="PlayerJoined"):
    player_id: str
    hero: str
    character: Character


class PlayerLeft(Event, frozen=True, tag="PlayerLeft"):
    player_id: str
    hero: str
    reason: Literal["left", "timeout", "repair"]


class PlayerDisconnected(Event, frozen=True, tag="PlayerDisconnected"):
    player_id: str
    hero: str


class PlayerReconnected(Event, frozen=True, tag="PlayerReconnected"):
    player_id: str
    hero: str


class CharacterChanged(Event, frozen=True, tag="CharacterChanged"):
    """The room has learned of a change in a seated hero's own stream."""

    player_id: str
    hero: str
    character: Character


class PlayerAdvanced(Event, frozen=True, tag="PlayerAdvanced"):
    """Follows a `CharacterChanged` that was an advancement or an enhancement."""

    player_id: str
    hero: str
    advanced_class: str
    tier: int
    stats: Stats


class HostChanged(Event, frozen=True, tag="HostChanged"):
    host_id: str


class RoomClosed(Event, frozen=True, tag="RoomClosed"):
    """The last player has gone. Nothing follows."""

"""States as clients and staff see them."""

from collections.abc import Mapping

from msgspec import field
from msgspec.structs import astuple

from events.base import Value
from events.character import Character
from events.room import Mode
from rules import match as matches
from rules.room.state import Room, Status

Names = Mapping[str, str]
"""By hero id."""


class HeroView(Character, frozen=True):
    name: str | None = None
    """None once the player has been erased."""


class SeatView(Value, frozen=True):
    player_id: str
    connected: bool
    character: HeroView


class RoomView(Value, frozen=True):
    id: str
    code: str
    mode: Mode
    status: Status
    host_id: str | None
    players: list[SeatView]
    match_id: str | None
    t: int
    version: int


class HeroSync(Value, frozen=True):
    """The base figures are before SP, so that a client can add upgrades without compounding."""

    id: str
    base_class: str = field(name="class")
    level: int
    hp: int
    advanced_class: str | None
    tier: int
    base_attack: int
    base_speed: int
    base_attack_speed: int
    """The time between basic attacks, in ms."""


def hero_view(character: Character, names: Names) -> HeroView:
    return HeroView(*astuple(character), name=names.get(character.id))  # type: ignore[misc]


def room_view(room: Room, names: Names) -> RoomView:
    players = [
        SeatView(seat.player_id, seat.connected, hero_view(seat.character, names))
        for seat in room.seats
    ]
    match_id = room.match.id if room.match else None
    return RoomView(
        room.id,
        room.code,
        room.mode,
        room.status,
        room.host_id,
        players,
        match_id,
        room.t,
        room.version,
    )


def hero_sync(character: Character, room: Room) -> HeroSync:
    hp = matches.hp_of(room.running_match, character.id) if room.running_match else None
    return HeroSync(
        id=character.id,
        base_class=character.base_class,
        level=character.level,
        hp=character.stats.hp if hp is None else hp,
        advanced_class=character.advanced_class,
        tier=character.tier,
        base_attack=character.base_stats.attack,
        base_speed=character.base_stats.speed,
        base_attack_speed=character.base_stats.attack_interval_ms,
    )

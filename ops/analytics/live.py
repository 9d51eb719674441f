"""The rooms as their actors have them now. It shows no names: analysts may not see those."""

import asyncio

from actors.directory import Directory
from events.base import Value
from events.times import to_iso
from persistence.rooms.live_rooms import census
from rules import match as matches
from rules.room.state import Room, Seat, Status

MOST_ROOMS = 100


class LiveHero(Value, frozen=True):
    hero_id: str
    played_as: str
    level: int
    connected: bool
    hp: int | None
    """None outside a match."""


class LiveRoom(Value, frozen=True):
    id: str
    code: str
    mode: str
    status: Status
    opened_at: str
    t: int
    heroes: list[LiveHero]


class Live(Value, frozen=True):
    open: int
    playing: int
    players: int
    rooms: list[LiveRoom]


async def live_rooms(directory: Directory) -> Live:
    counted = await directory.world.database.read(census, MOST_ROOMS)
    found = await asyncio.gather(*map(directory.room, counted.listed))
    rooms = [_view(room) for room in found if isinstance(room, Room) and not room.closed]
    return Live(counted.rooms, counted.playing, counted.players, rooms)


def _view(room: Room) -> LiveRoom:
    def hero(seat: Seat) -> LiveHero:
        who, match = seat.character, room.running_match
        hp = matches.hp_of(match, who.id) if match else None
        return LiveHero(who.id, who.current_class, who.level, seat.connected, hp)

    heroes = list(map(hero, room.seats))
    return LiveRoom(
        room.id, room.code, room.mode, room.status, to_iso(room.opened_at), room.t, heroes
    )

"""The heroes in the open rooms. It shows no names: analysts may not see those."""

from actors.directory import Directory
from events.base import Value
from ops.staff.rooms import ListedRoom, listing_of, open_rooms
from rules import match as matches
from rules.match.state import Match
from rules.room.state import Room, Seat


class LiveHero(Value, frozen=True):
    hero_id: str
    played_as: str
    level: int
    connected: bool
    hp: int | None
    """None outside a match."""


class LiveRoom(ListedRoom, frozen=True):
    heroes: list[LiveHero]


class Live(Value, frozen=True):
    open: int
    playing: int
    players: int
    rooms: list[LiveRoom]


async def live_rooms(directory: Directory) -> Live:
    counted, rooms = await open_rooms(directory)
    return Live(counted.rooms, counted.playing, counted.players, list(map(view, rooms)))


def view(room: Room) -> LiveRoom:
    heroes = [hero_in(room, seat) for seat in room.seats if seat.character]
    return LiveRoom(*listing_of(room), heroes)


def hero_in(room: Room, seat: Seat) -> LiveHero:
    who, match = seat.character, room.running_match
    hp = matches.hp_of(match, who.id) if isinstance(match, Match) else None
    return LiveHero(who.id, who.current_class, who.level, seat.connected, hp)

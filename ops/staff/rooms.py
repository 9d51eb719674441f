"""The open rooms, as their actors have them now."""

import asyncio

from actors.directory import Directory
from events.base import Value
from events.times import to_iso
from persistence.rooms.live_rooms import Census, census
from rules.room.state import Room, Status

MOST_ROOMS = 100


class ListedRoom(Value, frozen=True):
    id: str
    code: str
    mode: str
    status: Status
    opened_at: str
    t: int


def listing_of(room: Room) -> tuple[str, str, str, Status, str, int]:
    """The fields of a `ListedRoom`."""
    return room.id, room.code, room.mode, room.status, to_iso(room.opened_at), room.t


async def open_rooms(directory: Directory) -> tuple[Census, list[Room]]:
    counted = await directory.world.database.read(census, MOST_ROOMS)
    found = await asyncio.gather(*map(directory.room, counted.listed))
    return counted, [room for room in found if isinstance(room, Room) and not room.closed]

"""The open rooms, as their actors have them now."""

import asyncio

from actors.directory import Directory
from persistence.rooms.live_rooms import Census, census
from rules.room.state import Room

MOST_ROOMS = 100


async def open_rooms(directory: Directory) -> tuple[Census, list[Room]]:
    counted = await directory.world.database.read(census, MOST_ROOMS)
    found = await asyncio.gather(*map(directory.room, counted.listed))
    return counted, [room for room in found if isinstance(room, Room) and not room.closed]

"""The open rooms, as staff see them."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from persistence.db.schema import open_rooms, seats


class Census(NamedTuple):
    rooms: int
    playing: int
    players: int
    listed: list[str]
    """Room ids: those in a match first, and among them the newest."""


def census(connection: Connection, limit: int) -> Census:
    playing = open_rooms.c.status == "playing"
    counts = select(func.count(), func.count().filter(playing)).select_from(open_rooms)
    rooms, in_a_match = connection.execute(counts).one()
    players = connection.execute(select(func.count()).select_from(seats)).scalar_one()
    listing = select(open_rooms.c.room_id).order_by(playing.desc(), open_rooms.c.opened_at.desc())
    return Census(rooms, in_a_match, players, list(connection.scalars(listing.limit(limit))))

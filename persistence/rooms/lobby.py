"""Which rooms are open and who sits where. A room changes these in its own commits."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from events.streams import PARTITIONS, room_stream
from persistence.apps import app_of, chosen_app
from persistence.db import driver
from persistence.db.changes import Change, deletes, inserts, upserts
from persistence.db.schema import open_rooms, seats
from rules.features.app import App
from rules.room.matching import FARTHEST, Lobby
from rules.room.state import Room, Status

take_seat = inserts(seats, "player_id", "room_id", "hero_id")
free_seat = deletes(seats, "player_id", "room_id")
unlist_room = deletes(open_rooms)

_list = upserts(open_rooms)
_free_all_seats = deletes(seats, "room_id")

_IS_PUBLIC = func.coalesce(open_rooms.c.private, 0) == 0
_IS_JOINABLE = (open_rooms.c.status != "playing") & (open_rooms.c.free_seats > 0)


def list_room(room: Room, app: App | None = None, partitions: int = PARTITIONS) -> Change:
    app = app or chosen_app()
    free_seats = app.rooms.free_seats(room)
    partition = app.partition_of(room_stream(room.id), partitions)
    ratings = [app.rooms.rating_of(seat.character) for seat in room.seats] or [0]
    return _list(
        *(room.id, room.code, room.mode, room.status, free_seats, room.opened_at, partition),
        *(int(room.private), sum(seat.connected for seat in room.seats)),
        *(min(ratings), max(ratings), room.match_ended_at or room.opened_at),
    )


def close(room_id: str) -> list[Change]:
    return [unlist_room(room_id), _free_all_seats(room_id)]


def room_of(connection: Connection, player_id: str) -> str | None:
    found = driver.execute(connection, "SELECT room_id FROM seats WHERE player_id = ?", [player_id])
    return found[0][0] if found else None


def room_with_code(connection: Connection, code: str) -> str | None:
    query = select(open_rooms.c.room_id).where(open_rooms.c.code == code)
    return connection.execute(query).scalar_one_or_none()


def all_rooms(connection: Connection, status: Status | None = None) -> list[str]:
    query = select(open_rooms.c.room_id).order_by(open_rooms.c.room_id)
    if status is not None:
        query = query.where(open_rooms.c.status == status)
    return list(connection.scalars(query))


def listed_rooms(connection: Connection, mode: str | None, limit: int) -> list[str]:
    """Those that can be joined come first, and among them the newest."""
    query = select(open_rooms.c.room_id).where(_IS_PUBLIC)
    query = query.order_by(_IS_JOINABLE.desc(), open_rooms.c.opened_at.desc(), open_rooms.c.room_id)
    if mode is not None:
        query = query.where(open_rooms.c.mode == mode)
    return list(connection.scalars(query.limit(limit)))


def lobbies(
    connection: Connection, mode: str, ratings: Sequence[int], now: int, limit: int
) -> list[Lobby]:
    """Public rooms with a free seat and somebody connected, the nearest to these ratings first.

    A room that a node of the first release has listed counts as alive, and as near.
    """
    rooms, middle = open_rooms.c, (min(ratings) + max(ratings)) // 2
    taken = app_of(connection).rooms.modes[mode].max_players - rooms.free_seats
    connected = func.coalesce(rooms.connected, taken)
    lowest, highest = func.coalesce(rooms.lowest, middle), func.coalesce(rooms.highest, middle)
    since = func.coalesce(rooms.waiting_since, rooms.opened_at)
    query = (
        select(rooms.room_id, rooms.free_seats, lowest, highest, now - since, taken - connected)
        .where(rooms.mode == mode, _IS_JOINABLE, _IS_PUBLIC, connected > 0)
        .where(lowest >= min(ratings) - FARTHEST, highest <= max(ratings) + FARTHEST)
        .order_by(func.abs(lowest - middle) + func.abs(highest - middle), rooms.free_seats, since)
        .order_by(rooms.room_id)
    )
    return [Lobby(*row) for row in connection.execute(query.limit(limit))]


def waiting_rooms(connection: Connection, mode: str, limit: int) -> list[str]:
    """Public lobbies with a free seat, the fullest first."""
    query = select(open_rooms.c.room_id).filter_by(mode=mode, status="lobby")
    query = query.where(_IS_JOINABLE, _IS_PUBLIC)
    order = open_rooms.c["free_seats", "opened_at", "room_id"]
    return list(connection.scalars(query.order_by(*order).limit(limit)))

"""Which rooms are open and who sits where. A room changes these in its own commits."""

from sqlalchemy import Connection, select

from events.streams import room_stream
from persistence.apps import chosen_app
from persistence.db.changes import Change, deletes, inserts, upserts
from persistence.db.schema import open_rooms, seats
from rules.features.app import App
from rules.room.state import Room, Status

take_seat = inserts(seats, "player_id", "room_id", "hero_id")
free_seat = deletes(seats, "player_id", "room_id")
unlist_room = deletes(open_rooms)

_list = upserts(open_rooms)
_free_all_seats = deletes(seats, "room_id")


def list_room(room: Room, app: App | None = None) -> Change:
    app = app or chosen_app()
    free_seats, partition = app.rooms.free_seats(room), app.partition_of(room_stream(room.id))
    return _list(room.id, room.code, room.mode, room.status, free_seats, room.opened_at, partition)


def close(room_id: str) -> list[Change]:
    return [unlist_room(room_id), _free_all_seats(room_id)]


def room_of(connection: Connection, player_id: str) -> str | None:
    query = select(seats.c.room_id).where(seats.c.player_id == player_id)
    return connection.execute(query).scalar_one_or_none()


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
    joinable = (open_rooms.c.status != "playing") & (open_rooms.c.free_seats > 0)
    query = select(open_rooms.c.room_id).order_by(
        joinable.desc(), open_rooms.c.opened_at.desc(), open_rooms.c.room_id
    )
    if mode is not None:
        query = query.where(open_rooms.c.mode == mode)
    return list(connection.scalars(query.limit(limit)))


def waiting_rooms(connection: Connection, mode: str, limit: int) -> list[str]:
    """Lobbies with a free seat: the fullest first, so that matches start soon."""
    query = (
        select(open_rooms.c.room_id)
        .where(open_rooms.c.mode == mode, open_rooms.c.status == "lobby")
        .where(open_rooms.c.free_seats > 0)
        .order_by(open_rooms.c.free_seats, open_rooms.c.opened_at, open_rooms.c.room_id)
    )
    return list(connection.scalars(query.limit(limit)))

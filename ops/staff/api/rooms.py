"""The open rooms. It gives no names: analysts may not see those."""

from events.base import Value
from events.times import to_iso
from ops.staff.calls import Call
from ops.staff.rooms import open_rooms
from ops.staff.routing import Routes
from rules.room.state import Room, Status

routes = Routes()


class LiveSeat(Value, frozen=True):
    player_id: str
    connected: bool


class OpenRoom(Value, frozen=True):
    id: str
    code: str
    mode: str
    status: Status
    opened_at: str
    t: int
    seats: list[LiveSeat]


class OpenRooms(Value, frozen=True):
    open: int
    playing: int
    players: int
    rooms: list[OpenRoom]


@routes.get("/v1/staff/live-rooms", role="staff", reply=OpenRooms)
async def show(call: Call) -> OpenRooms:
    """List the open rooms."""
    counted, rooms = await open_rooms(call.node.directory)
    return OpenRooms(counted.rooms, counted.playing, counted.players, list(map(_view, rooms)))


def _view(room: Room) -> OpenRoom:
    seats = [LiveSeat(seat.player_id, seat.connected) for seat in room.seats]
    opened_at = to_iso(room.opened_at)
    return OpenRoom(room.id, room.code, room.mode, room.status, opened_at, room.t, seats)

"""The open rooms. It gives no names: analysts may not see those."""

from events.base import Value
from ops.staff.calls import Call
from ops.staff.rooms import ListedRoom, listing_of, open_rooms
from ops.staff.routing import Routes
from rules.room.state import Room

routes = Routes()


class LiveSeat(Value, frozen=True):
    player_id: str
    connected: bool


class OpenRoom(ListedRoom, frozen=True):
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
    return OpenRoom(*listing_of(room), seats)

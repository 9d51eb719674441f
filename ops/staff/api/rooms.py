"""The open rooms. It gives no names: analysts may not see those."""

from events.times import to_iso
from ops.staff.calls import Call
from ops.staff.rooms import open_rooms
from ops.staff.routing import Routes

routes = Routes()


@routes.get("/v1/staff/live-rooms", role="staff")
async def show(call: Call) -> object:
    counted, rooms = await open_rooms(call.node.directory)
    listed = [
        {"id": room.id, "code": room.code, "mode": room.mode, "status": room.status}
        | {"openedAt": to_iso(room.opened_at), "t": room.t}
        | {"seats": [{"playerId": one.player_id, "connected": one.connected} for one in room.seats]}
        for room in rooms
    ]
    counts = {"open": counted.rooms, "playing": counted.playing, "players": counted.players}
    return counts | {"rooms": listed}

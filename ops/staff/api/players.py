"""Players, and their personal data."""

from events.base import Value
from ops.staff import players
from ops.staff.calls import Call
from ops.staff.correcting import Ticket
from ops.staff.routing import Routes

routes = Routes()


class Erasure(Value, frozen=True):
    ticket: Ticket | None = None


@routes.get("/v1/staff/players/{id}", role="support")
async def show(call: Call) -> object:
    return {"player": await players.standing(call, call.part("id"))}


@routes.get("/v1/staff/players/{id}/export", role="support")
async def export(call: Call) -> object:
    return await players.export(call, call.part("id"))


@routes.post("/v1/staff/players/{id}/erase", role="admin")
async def erase(call: Call) -> object:
    return {"player": await players.erase(call, call.part("id"), (await call.body(Erasure)).ticket)}

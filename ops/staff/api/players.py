"""Players, and their personal data."""

from events.base import Value
from gateway.accounts.views import RecoveryCode
from ops.staff import players, relinking
from ops.staff.calls import Call
from ops.staff.correcting import Ticket
from ops.staff.relinking import Relinking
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


@routes.post("/v1/staff/players/{id}/relink", role="support", body=Relinking, reply=RecoveryCode)
async def relink(call: Call, asked: Relinking) -> RecoveryCode:
    return await relinking.relink(call, call.part("id"), asked)


@routes.post("/v1/staff/players/{id}/erase", role="admin")
async def erase(call: Call) -> object:
    return {"player": await players.erase(call, call.part("id"), (await call.body(Erasure)).ticket)}

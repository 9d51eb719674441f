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


class PlayerReply(Value, frozen=True):
    player: players.Standing


@routes.get("/v1/staff/players/{id}", role="support", reply=PlayerReply)
async def show(call: Call) -> PlayerReply:
    """Show a player's logins, ban and heroes."""
    return PlayerReply(await players.standing(call, call.part("id")))


@routes.get("/v1/staff/players/{id}/export", role="support", media=("application/jsonl",))
async def export(call: Call) -> object:
    """Export all that is stored about a player."""
    return await players.export(call, call.part("id"))


@routes.post("/v1/staff/players/{id}/relink", role="support", body=Relinking, reply=RecoveryCode)
async def relink(call: Call, asked: Relinking) -> RecoveryCode:
    """Make a recovery code for a player who has lost their way in."""
    return await relinking.relink(call, call.part("id"), asked)


@routes.post("/v1/staff/players/{id}/erase", role="admin", body=Erasure, reply=PlayerReply)
async def erase(call: Call, erasure: Erasure) -> PlayerReply:
    """Erase a player's personal data for good."""
    return PlayerReply(await players.erase(call, call.part("id"), erasure.ticket))

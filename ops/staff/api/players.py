"""Players, and their personal data."""

from events.base import Value
from gateway.accounts.views import RecoveryCode
from ops.staff import erasing, health, players, relinking
from ops.staff.calls import Call
from ops.staff.correcting import Ticket
from ops.staff.erasing import ErasurePreview
from ops.staff.relinking import Relinking
from ops.staff.routing import Routes
from persistence.integrity.health import Health

routes = Routes()


class Erasure(Value, frozen=True):
    ticket: Ticket | None = None
    keep: tuple[str, ...] = ()
    """Names to leave in text about others, where they are ordinary words or somebody else's."""


class PlayerReply(Value, frozen=True):
    player: players.Standing


class PlayerRecord(PlayerReply, frozen=True):
    health: Health


@routes.get("/v1/staff/players/{id}", role="support", reply=PlayerRecord)
async def show(call: Call) -> PlayerRecord:
    """Show a player's logins, ban and heroes, and any damage to their streams."""
    player = await players.standing(call, call.part("id"))
    return PlayerRecord(player, await call.database.read(health.of_player, player.id))


@routes.get("/v1/staff/players/{id}/export", role="support", media=("application/jsonl",))
async def export(call: Call) -> object:
    """Export all that is stored about a player."""
    return await players.export(call, call.part("id"))


@routes.post("/v1/staff/players/{id}/relink", role="support", body=Relinking, reply=RecoveryCode)
async def relink(call: Call, asked: Relinking) -> RecoveryCode:
    """Make a recovery code for a player who has lost their way in."""
    return await relinking.relink(call, call.part("id"), asked)


@routes.post(
    "/v1/staff/players/{id}/erase/preview", role="admin", body=Erasure, reply=ErasurePreview
)
async def preview_erasure(call: Call, erasure: Erasure) -> ErasurePreview:
    """Show where staff named a player in text about others, which an erasure would change."""
    player = await players.standing(call, call.part("id"))
    return await erasing.preview(call, player.id, erasure.keep)


@routes.post("/v1/staff/players/{id}/erase", role="admin", body=Erasure, reply=PlayerReply)
async def erase(call: Call, erasure: Erasure) -> PlayerReply:
    """Erase a player's personal data for good."""
    return PlayerReply(await players.erase(call, call.part("id"), erasure.ticket, erasure.keep))

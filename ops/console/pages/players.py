"""A player: their heroes, and the export and erasure of their data."""

from aiohttp import web
from yarl import URL

from events.base import Value
from gateway.http import Refused
from ops.console.visit import Visit, redirect
from ops.game.corrections import Ticket
from ops.staff import players
from ops.staff.routing import Routes
from persistence.game.search import MAX_FOUND, described
from rules.refusal import refusal

routes = Routes()

NOT_CONFIRMED = refusal(
    "BAD_MESSAGE",
    "That is not this player's id, so nothing was erased.",
    "플레이어 ID가 일치하지 않아 삭제하지 않았습니다.",
)


class Erasure(Value, frozen=True):
    confirmation: str
    ticket: Ticket | None = None


@routes.get("/console/players/{id}", role="support")
async def show(visit: Visit) -> web.Response:
    player = await players.standing(visit, visit.part("id"))
    found = await visit.database.read(
        described, dict.fromkeys(player.hero_ids[-MAX_FOUND:], "player")
    )
    return visit.render("player.html", player=player, found=found, words=visit.words)


@routes.get("/console/players/{id}/export", role="support")
async def export(visit: Visit) -> web.Response:
    return await players.export(visit, visit.part("id"))


@routes.post("/console/players/{id}/erase", role="admin")
async def erase(visit: Visit) -> web.Response:
    erasure = await visit.form(Erasure)
    if erasure.confirmation.strip() != visit.part("id"):
        raise Refused(NOT_CONFIRMED)
    player = await players.erase(visit, visit.part("id"), erasure.ticket)
    return redirect(str(URL("/console/players") / player.id))

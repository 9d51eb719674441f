"""Finding a player, their history, and the export and erasure of their data."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta
from yarl import URL

from events.base import Value
from ops.console.problems import Invalid
from ops.console.visit import Visit, redirect
from ops.staff import erasing, health, players, relinking, streams
from ops.staff.api.streams import Older
from ops.staff.correcting import Ticket
from ops.staff.credentials import new_token
from ops.staff.relinking import Relinking
from ops.staff.routing import Routes, Tab
from persistence.accounts import finding
from rules.refusal import refusal

routes = Routes()

TAB = Tab(10, "Players", "플레이어")

NOT_CONFIRMED = refusal("BAD_MESSAGE", "That is not this player's id, so nothing was erased.")


class Search(Value, frozen=True):
    q: str = ""
    after: Annotated[int, Meta(ge=0, le=finding.MOST_SKIPPED)] = 0


class Erasure(Value, frozen=True):
    confirmation: str
    ticket: Ticket | None = None
    previewed: bool = False


@routes.get("/console/players", role="support", tab=TAB, query=Search)
async def find(visit: Visit, search: Search) -> web.Response:
    found = await visit.database.read(finding.players_called, search.q)
    match = await visit.database.read(finding.match_called, search.q)
    return visit.render("sagwan/players.html", text=search.q, players=found, match=match)


@routes.get("/console/players/{id}", role="support")
async def show(visit: Visit, template: str = "player.html", **values: object) -> web.Response:
    player, before = await players.standing(visit, visit.part("id")), visit.query(Older).before
    return visit.render(
        template,
        status=200,
        player=player,
        health=await visit.database.read(health.of_player, player.id),
        form_id=new_token(),
        streams=await visit.database.read(streams.of_player, player.id),
        page=await visit.database.read(streams.history, player.id, visit.words, before),
        **values,
    )


@routes.get("/console/players/{id}/export", role="support")
async def export(visit: Visit) -> web.Response:
    return await players.export(visit, visit.part("id"))


@routes.post("/console/players/{id}/relink", role="support", body=Relinking)
async def relink(visit: Visit, asked: Relinking) -> web.Response:
    made = await relinking.relink(visit, visit.part("id"), asked)
    return visit.render("sagwan/relinked.html", player_id=visit.part("id"), code=made.code)


@routes.post("/console/players/{id}/erase", role="admin")
async def erase(visit: Visit) -> web.Response:
    erasure = await visit.form(Erasure)
    if erasure.confirmation.strip() != visit.part("id"):
        raise Invalid("confirmation", NOT_CONFIRMED)
    id, ticket = visit.part("id"), erasure.ticket
    if not erasure.previewed and (preview := await erasing.preview(visit, id)).mentions:
        return visit.render("sagwan/erasure.html", player_id=id, ticket=ticket, preview=preview)
    keep = (await visit.request.post()).getall("keep", [])
    await players.erase(visit, id, ticket, list(map(str, keep)))
    return redirect(str(URL("/console/players") / id))

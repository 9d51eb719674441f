"""Any match, past or running, as the commits that its players were sent."""

from aiohttp import web

from gateway import recordings
from gateway.endpoints import AppCatalog
from gateway.recordings import CommitsPage, Cursor
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.rooms.recordings import Opening

routes = Routes()


@routes.get("/v1/staff/matches/{id}/commits", role="support", query=Cursor, reply=CommitsPage)
async def commits(call: Call, cursor: Cursor) -> web.Response:
    """Read a page of any match's commits."""
    return recordings.reply(await recordings.page(call.world, call.part("id"), cursor.after))


@routes.get("/v1/staff/matches/{id}/catalog", role="support", reply=AppCatalog)
async def catalog_of_match(call: Call) -> object:
    """Read the catalog of the content that a match began with."""
    return await recordings.catalog(call.world, call.part("id"))


async def page(call: Call) -> CommitsPage:
    return await recordings.page(call.world, call.part("id"), call.query(Cursor).after)


async def opening(call: Call) -> Opening:
    return await recordings.opening(call.world, call.part("id"))

"""Any match, past or running, as the commits that its players were sent."""

from aiohttp import web

from gateway import recordings
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.rooms.recordings import Opening

routes = Routes()


@routes.get("/v1/staff/matches/{id}/commits", role="support")
async def commits(call: Call) -> web.Response:
    return recordings.reply(await page(call))


@routes.get("/v1/staff/matches/{id}/catalog", role="support")
async def catalog_of_match(call: Call) -> object:
    return await recordings.catalog(call.world, call.part("id"))


async def page(call: Call) -> recordings.CommitsPage:
    return await recordings.page(call.world, call.part("id"), call.query(recordings.Cursor).after)


async def opening(call: Call) -> Opening:
    return await recordings.opening(call.world, call.part("id"))

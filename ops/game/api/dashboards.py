"""What the analysts' pages show, as JSON."""

from ops.analytics.queries import Asked
from ops.game.dashboards import dashboards as ask_all
from ops.game.live import Live, live_rooms
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.game.dashboards import Cut

routes = Routes()


@routes.get("/v1/staff/dashboards", role="analyst")
async def dashboards(call: Call) -> dict[str, Asked]:
    return await ask_all(call, call.query(Cut))


@routes.get("/v1/staff/live-rooms", role="staff", replaces=True)
async def rooms(call: Call) -> Live:
    return await live_rooms(call.node.directory)

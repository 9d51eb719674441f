"""What the analysts' pages show, as JSON."""

from ops.analytics import queries
from ops.analytics.live import Live, live_rooms
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.game.dashboards import Cut

routes = Routes()


@routes.get("/v1/staff/dashboards", role="analyst")
async def dashboards(call: Call) -> dict[str, queries.Asked]:
    return await queries.dashboards(call, call.query(Cut))


@routes.get("/v1/staff/live-rooms", role="staff")
async def rooms(call: Call) -> Live:
    return await live_rooms(call.node.directory)

"""What the analysts' pages show, as JSON."""

from ops.analytics.queries import Asked
from ops.game.dashboards import dashboards as ask_all
from ops.game.live import Live, live_rooms
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.game.dashboards import Cut

routes = Routes()


@routes.get("/v1/staff/dashboards", role="analyst", query=Cut, reply=dict[str, Asked])
async def dashboards(call: Call, cut: Cut) -> dict[str, Asked]:
    """Give each dashboard's SQL and rows."""
    return await ask_all(call, cut)


@routes.get("/v1/staff/live-rooms", role="staff", reply=Live, replaces=True)
async def rooms(call: Call) -> Live:
    """List the open rooms, and the heroes in them."""
    return await live_rooms(call.node.directory)

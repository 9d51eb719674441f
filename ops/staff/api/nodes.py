"""The nodes of a cluster."""

from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.nodes.status import Status, status

routes = Routes()


@routes.get("/v1/staff/status", role="admin", reply=Status)
async def show(call: Call) -> Status:
    """Show the nodes, and how much they have to serve."""
    return await call.database.read(status)

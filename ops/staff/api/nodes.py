"""The nodes of a cluster."""

from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.nodes.status import status

routes = Routes()


@routes.get("/v1/staff/status", role="admin")
async def show(call: Call) -> object:
    return await call.database.read(status)

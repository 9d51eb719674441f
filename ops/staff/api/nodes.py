"""The nodes of a cluster."""

from ops.staff.desk import Call
from ops.staff.routing import Routes
from persistence.status import status

routes = Routes()


@routes.get("/v1/staff/status", role="admin")
async def show(call: Call) -> object:
    return await call.database.read(status)

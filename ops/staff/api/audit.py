"""The audit log."""

from ops.staff import audit
from ops.staff.calls import Call
from ops.staff.routing import Routes
from ops.staff.views import entry_view

routes = Routes()


@routes.get("/v1/staff/audit", role="admin")
async def entries(call: Call) -> object:
    found, older = await audit.page(call)
    return {"entries": list(map(entry_view, found)), "next": older}

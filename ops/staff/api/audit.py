"""The audit log."""

from events.base import Value
from ops.staff import audit
from ops.staff.calls import Call
from ops.staff.routing import Routes
from ops.staff.views import AuditEntry, entry_view

routes = Routes()


class AuditPage(Value, frozen=True):
    entries: list[AuditEntry]
    next: int | None
    """Give it as `before`, for older entries."""


@routes.get("/v1/staff/audit", role="admin", query=audit.Filter, reply=AuditPage)
async def entries(call: Call, wanted: audit.Filter) -> AuditPage:
    """Read the audit log, newest first."""
    found, older = await audit.page(call, wanted)
    return AuditPage(list(map(entry_view, found)), older)

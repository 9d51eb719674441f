"""The admin's page: who the staff are, and what they have done."""

from aiohttp import web

from ops.console.problems import about
from ops.console.visit import Visit
from ops.staff import audit
from ops.staff.routing import Routes, Tab
from persistence.accounts import staff

routes = Routes()


@routes.get("/console/audit", role="admin", tab=Tab(80, "Audit log", "감사 로그"))
async def audit_log(visit: Visit, template: str = "audit.html") -> web.Response:
    wanted = visit.query(audit.Filter)
    with about("hero"):
        entries, older = await audit.page(visit, wanted)
    accounts = await visit.database.read(staff.accounts)
    return visit.render(template, entries=entries, older=older, accounts=accounts)

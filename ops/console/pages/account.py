"""One's own account."""

from aiohttp import web

from ops.console.visit import SESSION_COOKIE, Visit, redirect
from ops.staff.routing import Routes, Tab

routes = Routes()


@routes.get("/console/account", role="staff", tab=Tab(100, "Account", "내 계정"))
async def account(visit: Visit) -> web.Response:
    return visit.render("account.html")


@routes.post("/console/logout", role="staff")
async def log_out(visit: Visit) -> web.Response:
    await visit.desk.auth.log_out(visit.request.cookies.get(SESSION_COOKIE, ""))
    return redirect("/console")

"""One's own account."""

from aiohttp import web

from events.base import Value
from gateway.http import client_address
from ops.console.problems import about
from ops.console.visit import SESSION_COOKIE, Visit, redirect
from ops.staff import accounts
from ops.staff.routing import Routes, Tab

routes = Routes()


class PasswordChange(Value, frozen=True):
    current: str
    new: accounts.Password


@routes.get("/console/account", role="staff", tab=Tab(100, "Account", "내 계정"))
async def account(visit: Visit) -> web.Response:
    return visit.render("account.html", min_length=accounts.MIN_PASSWORD)


@routes.post("/console/account/password", role="staff")
async def change_password(visit: Visit) -> web.Response:
    change = await visit.form(PasswordChange)
    address = client_address(visit.request, visit.services.limits.proxies)
    with about("current"):
        await visit.shared.auth.check(visit.staff.name, change.current, address)
    await accounts.set_password(visit, visit.staff.name, change.new)
    return redirect("/console")


@routes.post("/console/logout", role="staff")
async def log_out(visit: Visit) -> web.Response:
    await visit.shared.auth.log_out(visit.request.cookies.get(SESSION_COOKIE, ""))
    return redirect("/console")

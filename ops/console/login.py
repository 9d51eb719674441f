"""All of the console that can be reached without a role: the login, and the static files."""

import hmac
from functools import partial
from pathlib import Path

from aiohttp import web
from yarl import URL

from gateway.http import Refused, client_address, status_of
from ops.console.visit import (
    SESSION_COOKIE,
    came_from,
    csrf_token,
    keep_secret,
    redirect,
    render,
    tabs_for,
)
from ops.staff.calls import StaffServices
from ops.staff.roles import Staff
from rules.refusal import refusal

STATIC_PATH = "/console/static"
MAX_NAME = 64

FOREIGN_FORM = refusal(
    "FORBIDDEN", "This form was out of date, or came from another site. Please send it again."
)


def add_to(app: web.Application, shared: StaffServices) -> None:
    for path in ("/console", "/console/", "/console/login"):
        app.router.add_get(path, partial(_enter, shared))
    app.router.add_post("/console/login", partial(_log_in, shared))
    app.router.add_static(STATIC_PATH, Path(__file__).with_name("static"))


async def visitor(shared: StaffServices, request: web.Request) -> Staff | None:
    secret = request.cookies.get(SESSION_COOKIE)
    return await shared.auth.behind_session(secret) if secret else None


def ask_to_log_in(request: web.Request) -> web.Response:
    """A form is not sent again after the login: its page comes back, with what was typed."""
    page = str(request.rel_url) if request.method == "GET" else came_from(request)
    return redirect(str(URL("/console").with_query({"next": page} if page else {})))


async def require_own_form(request: web.Request) -> None:
    secret = request.cookies.get(SESSION_COOKIE)
    given = (await request.post()).get("csrf")
    # A site on a sibling subdomain could set our cookie, and so work out the CSRF token.
    # So the browser's Sec-Fetch-Site header must also say that the form is from this origin.
    same_origin = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    if not (
        same_origin and secret and hmac.compare_digest(ascii(given), ascii(csrf_token(secret)))
    ):
        raise Refused(FOREIGN_FORM)


async def _enter(shared: StaffServices, request: web.Request) -> web.Response:
    staff = await visitor(shared, request)
    if staff is None:
        return render(request, None, "login.html", {"reason": None, "name": ""})
    wanted = request.query.get("next", "")
    if wanted.startswith("/console/") and wanted.isascii() and wanted.isprintable():
        return redirect(wanted)
    return redirect(tabs_for(staff, shared.node.world.app)[0].path)


async def _log_in(shared: StaffServices, request: web.Request) -> web.Response:
    form = await request.post()
    name = "".join(filter(str.isprintable, str(form.get("name", ""))[:MAX_NAME]))
    try:
        await require_own_form(request)
        address = client_address(request, shared.services.limits.proxies)
        secret = await shared.auth.log_in(name, str(form.get("password", "")), address)
    except Refused as refused:
        values = {"reason": refused.reason, "name": name}
        return render(request, None, "login.html", values, status_of(refused.reason))
    response = redirect(str(URL("/console").with_query(request.query)))
    keep_secret(request, response, secret)
    return response

import re

import pytest

from ops.staff.routing import all_routes
from tests.support.staff import Console, hire

ROLES = ("analyst", "support", "admin")
PUBLIC = {"/console", "/console/", "/console/login", "/console/static"}


def filled(path):
    return re.sub(r"\{[^/]*\}", "nobody", path)


async def test_every_route_lets_in_its_role_and_admins_and_nobody_else(site):
    accounts = {role: await hire(site, f"the-{role}", role) for role in ROLES}
    tokens = {role: account["token"] for role, account in accounts.items()}
    strangers = {"nobody": None, "a player": (await site.log_in())["token"]}
    for route in all_routes():
        for who, token in (tokens | strangers).items():
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            reply = await Console(site).request(route.method, filled(route.path), headers=headers)
            if who in strangers:
                sent_to_log_in = reply.headers.get("Location", "").partition("?")[0] == "/console"
                assert reply.status == 401 or (route.in_console and sent_to_log_in), (route, who)
            elif who == "admin" or route.role in (who, "staff"):
                assert reply.status not in (401, 403), (route, who)
                assert reply.status < 500, (route, who)
            else:
                assert reply.status == 403, (route, who)


@pytest.mark.parametrize("role", ROLES)
async def test_a_session_opens_only_its_roles_pages_and_only_with_its_own_forms(site, role):
    console = Console(site)
    await console.log_in("kim", (await hire(site, "kim", role))["password"])
    for route in sorted(all_routes(), key=lambda route: route.path == "/console/logout"):
        path, allowed = filled(route.path), role == "admin" or route.role in (role, "staff")
        if not route.in_console:
            assert (await console.request(route.method, path)).status == 401, route
            continue
        if route.method == "POST":
            assert (await console.post(path, csrf="forged")).status == 403, route
        reply = await (console.get if route.method == "GET" else console.post)(path)
        assert (reply.status != 403) == allowed, route
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


async def test_no_staff_route_is_served_without_having_been_declared(site):
    served = {resource.canonical for resource in site.server.app.router.resources()}
    for_staff = {path for path in served if path.startswith(("/console", "/v1/staff"))}
    declared = {re.sub(r":[^/]*\}", "}", route.path) for route in all_routes()}
    assert for_staff - declared == PUBLIC

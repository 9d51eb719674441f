"""Staff accounts."""

from events.base import Value
from ops.staff import accounts
from ops.staff.accounts import AccountView, Password, Roles
from ops.staff.calls import Call
from ops.staff.routing import Routes
from persistence.accounts import staff

routes = Routes()


class NewRoles(Value, frozen=True):
    roles: Roles


class NewAccount(NewRoles, frozen=True):
    name: str
    password: Password | None = None


@routes.get("/v1/staff/accounts", role="admin")
async def list_accounts(call: Call) -> object:
    return {"accounts": list(map(accounts.view_of, await call.database.read(staff.accounts)))}


@routes.post("/v1/staff/accounts", role="admin")
async def add(call: Call) -> AccountView:
    new = await call.body(NewAccount)
    return await accounts.add(call, new.name, new.roles, new.password)


@routes.post("/v1/staff/accounts/{name}/roles", role="admin")
async def set_roles(call: Call) -> AccountView:
    return await accounts.set_roles(call, call.part("name"), (await call.body(NewRoles)).roles)


@routes.post("/v1/staff/accounts/{name}/reset", role="admin")
async def reset(call: Call) -> AccountView:
    return await accounts.reset(call, call.part("name"))


@routes.post("/v1/staff/accounts/{name}/revoke", role="admin")
async def revoke(call: Call) -> AccountView:
    return await accounts.revoke(call, call.part("name"))

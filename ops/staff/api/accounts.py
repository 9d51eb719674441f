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


class Accounts(Value, frozen=True):
    accounts: list[AccountView]


@routes.get("/v1/staff/accounts", role="admin", reply=Accounts)
async def list_accounts(call: Call) -> Accounts:
    """List the staff accounts."""
    return Accounts(list(map(accounts.view_of, await call.database.read(staff.accounts))))


@routes.post("/v1/staff/accounts", role="admin", body=NewAccount, reply=AccountView)
async def add(call: Call, new: NewAccount) -> AccountView:
    """Add a staff account, and show its secrets once."""
    return await accounts.add(call, new.name, new.roles, new.password)


@routes.post("/v1/staff/accounts/{name}/roles", role="admin", body=NewRoles, reply=AccountView)
async def set_roles(call: Call, new: NewRoles) -> AccountView:
    """Replace an account's roles."""
    return await accounts.set_roles(call, call.part("name"), new.roles)


@routes.post("/v1/staff/accounts/{name}/reset", role="admin", reply=AccountView)
async def reset(call: Call) -> AccountView:
    """Give an account a new password and token."""
    return await accounts.reset(call, call.part("name"))


@routes.post("/v1/staff/accounts/{name}/revoke", role="admin", reply=AccountView)
async def revoke(call: Call) -> AccountView:
    """Revoke an account for good."""
    return await accounts.revoke(call, call.part("name"))

"""Making, changing and revoking staff accounts."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from events.base import Value
from events.times import to_iso
from gateway.http import Refused, unless_refused
from ops.staff.calls import Call
from ops.staff.credentials import new_token, password_hash, token_hash
from ops.staff.roles import ADMIN, Role
from persistence.accounts import personal, staff
from persistence.accounts.staff import Account
from persistence.db.changes import apply
from persistence.db.database import Connection
from persistence.errors import Conflict
from rules.refusal import refusal

MIN_PASSWORD = 12

Password = Annotated[str, Meta(min_length=MIN_PASSWORD, max_length=256)]
Roles = Annotated[frozenset[Role], Meta(min_length=1)]

BAD_NAME = refusal(
    "BAD_MESSAGE",
    "A name has up to 64 letters, digits and `._-@`, and begins with a letter or a digit.",
)
NAME_TAKEN = refusal(
    "WRONG_STATE",
    "That name is taken. A revoked account keeps its name, so that the audit log stays clear.",
)
NO_SUCH_ACCOUNT = refusal("NOT_FOUND", "There is no such account, or it was revoked.")


class AccountView(Value, frozen=True, omit_defaults=True):
    name: str
    roles: list[str]
    created_at: str
    revoked_at: str | None
    password: str | None = None
    token: str | None = None
    """The secrets that were made just now. They cannot be shown again."""


def view_of(account: Account, password: str | None = None, token: str | None = None) -> AccountView:
    revoked_at = to_iso(account.revoked_at) if account.revoked_at else None
    roles, created_at = account.roles.split(), to_iso(account.created_at)
    return AccountView(account.name, roles, created_at, revoked_at, password, token)


async def add(call: Call, name: str, roles: Roles, password: str | None) -> AccountView:
    name = personal.search_key(name)
    if (
        len(name) > 64
        or not name[:1].isalnum()
        or any(not c.isalnum() and c not in "._-@" for c in name)
    ):
        raise Refused(BAD_NAME)
    if name == ADMIN.name:
        raise Refused(NAME_TAKEN)
    made, token = None if password else _new_password(), new_token()
    hashes = await password_hash(password or str(made)), token_hash(token)
    account = Account(name, " ".join(sorted(roles)), *hashes, call.world.now_ms(), None)
    entry = call.audit("add_account", {"name": name, "roles": sorted(roles)})
    try:
        await call.world.writer.write([staff.add(*account), entry])
    except Conflict:
        raise Refused(NAME_TAKEN) from None
    return view_of(account, made, token)


async def reset(call: Call, name: str) -> AccountView:
    """A new password and token. The old ones, and every session, end."""
    password, token = _new_password(), new_token()
    hashes = {"password_hash": await password_hash(password), "token_hash": token_hash(token)}
    return view_of(await _change(call, name, "reset_account", hashes), password, token)


async def set_password(call: Call, name: str, password: str) -> None:
    await _change(call, name, "set_password", {"password_hash": await password_hash(password)})


async def set_roles(call: Call, name: str, roles: Roles) -> AccountView:
    columns = {"roles": " ".join(sorted(roles))}
    return view_of(await _change(call, name, "set_roles", columns, roles=sorted(roles)))


async def revoke(call: Call, name: str) -> AccountView:
    columns = {"password_hash": None, "token_hash": None, "revoked_at": call.world.now_ms()}
    return view_of(await _change(call, name, "revoke_account", columns))


async def _change(
    call: Call, name: str, action: str, columns: Mapping[str, object], **details: object
) -> Account:
    name = personal.search_key(name)

    def change(connection: Connection) -> Account | None:
        if account := staff.change(connection, name, **columns):
            apply(connection, [call.audit(action, {"name": name} | details)])
        return account

    account = await call.database.write(change)
    return unless_refused(account or NO_SUCH_ACCOUNT)


def _new_password() -> str:
    return new_token()[:24]

"""`sagwan staff`: accounts, and the audit log."""

import sys
from enum import StrEnum
from typing import Annotated, Any
from urllib.parse import quote

import typer
from rich.table import Table
from typer import Argument, Option

from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import one_line, out, print_json, print_result, print_results

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="staff", help="Make and revoke staff accounts, and see what they did.")


class Role(StrEnum):
    analyst = "analyst"
    support = "support"
    admin = "admin"
    login = "login"


Name = Annotated[str, Argument(metavar="NAME")]
Roles = Annotated[list[Role], setting("--role", "Repeatable.")]


@group.command()
def add(
    name: Name,
    roles: Roles,
    password_stdin: Annotated[
        bool,
        setting(
            "--password-stdin", "Read the password from standard input, instead of making one."
        ),
    ] = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Make an account, and show its console password and API token once."""
    from ops.staff.client import post

    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    body = {"name": name, "roles": roles, "password": password}
    _show(post(db, "/v1/staff/accounts", body, create=True), as_json)


@group.command("roles")
def set_roles(name: Name, roles: Roles, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Give an account exactly these roles."""
    _show(_change(db, name, "roles", roles=roles), as_json)


@group.command()
def reset(name: Name, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Give an account a new password and token, and end its sessions."""
    _show(_change(db, name, "reset"), as_json)


@group.command()
def revoke(name: Name, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """End an account, with its token and its sessions, at once and for good."""
    _show(_change(db, name, "revoke"), as_json)


@group.command("list")
def list_accounts(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """List the accounts."""
    from ops.command_line.lookup import reading
    from ops.staff.accounts import view_of
    from persistence.accounts import staff

    with reading(db) as connection:
        accounts = [view_of(account) for account in staff.accounts(connection)]
    table = Table("Name", "Roles", "Made", "Revoked", box=None, pad_edge=False)
    for account in accounts:
        table.add_row(
            account.name, ", ".join(account.roles), account.created_at, account.revoked_at
        )
    nobody = "There are no accounts. `sagwan staff add` makes one."
    print_results(as_json, accounts, table if accounts else nobody)


@group.command()
def log(
    staff: Annotated[str | None, setting("--staff", "Only what this account did.")] = None,
    player: Annotated[
        str | None, setting("--player", "Only what was done to this player id.")
    ] = None,
    limit: Annotated[int, setting("--limit", min=1, max=10**6)] = 50,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    hero: Annotated[str | None, setting("--hero", "Only what was done to this id or name.")] = None,
    # No variable: SAGWAN_TICKET is set for corrections, and would hide entries here.
    ticket: Annotated[str | None, Option(help="Only what was done under this ticket.")] = None,
) -> None:
    """Show the latest entries of the audit log, oldest first."""
    from events.times import to_iso
    from ops.command_line.lookup import reading
    from ops.staff import audit
    from ops.staff.views import entry_view

    with reading(db) as connection:
        entries = audit.entries(connection, audit.Filter(staff, player, None, hero, ticket), limit)
    for entry in reversed(entries):
        facts = {"player": entry.player_id, "hero": entry.hero_id} | entry.details
        facts |= {"ticket": entry.ticket, "reason": entry.reason}
        said = " ".join(f"{name}={value}" for name, value in facts.items() if value is not None)
        line = f"{to_iso(entry.at)}  {entry.staff}  {entry.action}  {said}"
        print_result(as_json, entry_view(entry), one_line(line))


def _change(db: str, name: str, verb: str, **body: object) -> Any:
    from ops.staff.client import post

    return post(db, f"/v1/staff/accounts/{quote(name, safe='')}/{verb}", body)


def _show(account: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(account)
        return
    standing = "revoked" if account["revokedAt"] else ", ".join(account["roles"])
    out.print(f"{account['name']}: {standing}", style="bold")
    for field, label in (("password", "Console password"), ("token", "API token")):
        if field in account:
            out.print(f"{label}, shown only this once: {account[field]}", soft_wrap=True)

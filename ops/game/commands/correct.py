"""`sagwan correct`."""

from enum import StrEnum
from typing import Annotated
from urllib.parse import quote

import typer
from typer import Option

from ops.command_line.correcting import DryRun, Once, Reason, Ticket, Yes, carry_out
from ops.command_line.options import HeroArgument
from ops.command_line.terminal import DEFAULT_DB, Db, Json

app = typer.Typer()


class Kind(StrEnum):
    grant_xp = "grant-xp"
    take_back_xp = "take-back-xp"
    refund_sp = "refund-sp"
    undo_advancement = "undo-advancement"
    restore_hero = "restore-hero"
    ban = "ban"
    unban = "unban"
    note = "note"


@app.command()
def correct(
    hero: HeroArgument,
    kind: Kind,
    reason: Reason,
    xp: Annotated[
        int | None, Option(envvar="SAGWAN_XP", min=1, help="To grant or take back.")
    ] = None,
    hours: Annotated[
        int | None, Option(envvar="SAGWAN_HOURS", min=1, help="Of a ban. Without it, for good.")
    ] = None,
    ticket: Ticket = None,
    once: Once = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Put a hero right, ban its player, or leave a note. Shows a preview, and asks first."""
    from ops.command_line.lookup import hero_called, reading

    if (xp is not None) != kind.endswith("-xp"):
        raise typer.BadParameter(f"{kind} {'takes none' if xp else 'needs it'}", param_hint="--xp")
    with reading(db) as connection:
        path = f"/v1/staff/heroes/{quote(hero_called(connection, hero), safe='')}"
    body: dict[str, object] = {"kind": kind.name, "xp": xp, "hours": hours}
    body |= {"id": once, "reason": reason, "ticket": ticket}
    carry_out(db, path, body, dry_run=dry_run, yes=yes, as_json=as_json)

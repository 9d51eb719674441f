"""`sagwan correct`."""

from enum import StrEnum
from typing import Annotated
from urllib.parse import quote

import typer

from ops.command_line.correcting import (
    DryRun,
    Hours,
    Once,
    Reason,
    Ticket,
    To,
    Yes,
    carry_out,
    correction,
)
from ops.command_line.options import DEFAULT_DB, Db, HeroArgument, Json, setting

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
    rewind = "rewind"
    rewind_village = "rewind-village"


@app.command()
def correct(
    hero: HeroArgument,
    kind: Kind,
    reason: Reason,
    xp: Annotated[int | None, setting("--xp", "To grant or take back.", min=1)] = None,
    hours: Hours = None,
    ticket: Ticket = None,
    once: Once = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    to: To = None,
) -> None:
    """Put a hero right, rewind it, ban its player, or leave a note. Shows a preview first."""
    from ops.command_line.lookup import hero_called, reading

    needs = {"--xp": (xp, kind.endswith("-xp")), "--to": (to, kind.startswith("rewind"))}
    for option, (given, is_needed) in needs.items():
        if (given is not None) != is_needed:
            problem = f"{kind} {'needs it' if is_needed else 'takes none'}"
            raise typer.BadParameter(problem, param_hint=option)
    with reading(db) as connection:
        path = f"/v1/staff/heroes/{quote(hero_called(connection, hero), safe='')}"
    body = correction(kind, None, to) | {"xp": xp, "hours": hours}
    body |= {"id": once, "reason": reason, "ticket": ticket}
    carry_out(db, path, body, dry_run=dry_run, yes=yes, as_json=as_json)

"""`sagwan correct` and `sagwan player`."""

import secrets
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
import typer
from typer import Argument, Option

from ops.command_line.options import HeroArgument, require_not_the_store
from ops.command_line.terminal import DEFAULT_DB, Db, Failure, Json, out, print_json

app = typer.Typer()
players = typer.Typer(no_args_is_help=True)
app.add_typer(players, name="player", help="Export or erase a player's data.")


class Kind(StrEnum):
    grant_xp = "grant-xp"
    take_back_xp = "take-back-xp"
    refund_sp = "refund-sp"
    undo_advancement = "undo-advancement"
    ban = "ban"
    unban = "unban"
    note = "note"


Player = Annotated[
    str, Argument(metavar="PLAYER", help="A player's id, or the id or name of one of their heroes.")
]
Ticket = Annotated[str | None, Option(envvar="SAGWAN_TICKET", help="In your help desk.")]
Yes = Annotated[bool, Option("--yes", "-y", envvar="SAGWAN_YES", help="Do it without asking.")]


@app.command()
def correct(
    hero: HeroArgument,
    kind: Kind,
    reason: Annotated[str, Option(envvar="SAGWAN_REASON", help="Why, or the text of a note.")],
    xp: Annotated[
        int | None, Option(envvar="SAGWAN_XP", min=1, help="To grant or take back.")
    ] = None,
    hours: Annotated[
        int | None, Option(envvar="SAGWAN_HOURS", min=1, help="Of a ban. Without it, for good.")
    ] = None,
    ticket: Ticket = None,
    once: Annotated[
        str | None, Option("--id", envvar="SAGWAN_ID", help="The same id acts only once.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", envvar="SAGWAN_DRY_RUN", help="Only show the preview.")
    ] = False,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Put a hero right, ban its player, or leave a note. Shows a preview, and asks first."""
    from ops.command_line.lookup import hero_called
    from ops.staff.client import ApiError, post
    from persistence.db.database import Access, Database

    if (xp is not None) != kind.endswith("-xp"):
        raise typer.BadParameter(f"{kind} {'takes none' if xp else 'needs it'}", param_hint="--xp")
    with Database(db, Access.READ) as database, database.reading() as connection:
        path = f"/v1/staff/heroes/{quote(hero_called(connection, hero), safe='')}"
    body: dict[str, object] = {"kind": kind.name, "xp": xp, "hours": hours}
    if dry_run or not yes:
        preview = post(db, f"{path}/previews", body)
        _show(preview, "Preview", as_json)
        if dry_run:
            return
        _ask("Do it?", as_json)
        body["expectedVersion"] = preview["version"]
    body |= {"id": once or secrets.token_hex(8), "reason": reason, "ticket": ticket}
    try:
        _show(post(db, f"{path}/corrections", body), "Done", as_json)
    except ApiError as error:
        if error.code != "UNAVAILABLE":
            raise
        raise Failure(f"{error} To try again safely, add --id {body['id']}") from None


@players.command()
def export(
    player: Player,
    output: Annotated[
        Path | None, Option(envvar="SAGWAN_OUTPUT", dir_okay=False, help="Instead of printing.")
    ] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Give all that the store knows of a player, as JSON lines."""
    from ops.serving import loops
    from ops.staff.client import download

    require_not_the_store(output, db)
    path = f"{_path_of(db, player)}/export"
    if output is None:
        loops.run(download(db, path, sys.stdout.buffer))
        return
    partial = output.with_name(f"{output.name}.partial")
    try:
        with partial.open("wb") as file:
            loops.run(download(db, path, file))
        partial.replace(output)
    except OSError as error:
        raise Failure(f"cannot write {output}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
    if as_json:
        print_json({"file": str(output)})
    else:
        out.print(f"Wrote {output}")


@players.command()
def erase(
    player: Player,
    ticket: Ticket = None,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Erase a player's login, their heroes' names, and all that staff wrote about them."""
    from ops.staff.client import post

    path = _path_of(db, player)
    if not yes:
        _ask(f"Erase player {path.rpartition('/')[2]}? This cannot be undone.", as_json)
    erased = post(db, f"{path}/erase", {"ticket": ticket})["player"]
    if as_json:
        print_json(erased)
    else:
        out.print(f"Erased player {erased['id']}. Heroes: {', '.join(erased['heroIds']) or 'none'}")


def _path_of(db: str, player: str) -> str:
    from ops.command_line.lookup import player_called
    from persistence.db.database import Access, Database

    with Database(db, Access.READ) as database, database.reading() as connection:
        return f"/v1/staff/players/{quote(player_called(connection, player), safe='')}"


def _ask(question: str, as_json: bool) -> None:
    if as_json or not sys.stdin.isatty():
        raise Failure("nothing was changed; add --yes to go ahead")
    if not typer.confirm(question):
        raise Failure("nothing was changed")


def _show(effect: dict[str, Any], heading: str, as_json: bool) -> None:
    from ops.game.story.differences import Difference
    from ops.game.tables import differences_table

    if as_json:
        print_json(effect)
        return
    out.print(heading, style="bold")
    for sentence in effect["sentences"]:
        out.print(f"  {sentence}")
    if effect["differences"]:
        out.print(differences_table(msgspec.convert(effect["differences"], list[Difference])))

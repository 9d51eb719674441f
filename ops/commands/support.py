"""`sagwan player`."""

import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer
from typer import Argument, Option

from ops.command_line.correcting import DryRun, Once, Reason, Ticket, Yes, add_correct, ask
from ops.command_line.options import (
    DEFAULT_DB,
    Db,
    Json,
    Lang,
    Zone,
    require_not_the_store,
    setting,
)
from ops.command_line.terminal import Failure, print_json, print_result
from persistence.apps import chosen_app

app = typer.Typer()
players = typer.Typer(no_args_is_help=True)
app.add_typer(players, name="player", help="A player's history, bans, logins, export and erasure.")


Player = Annotated[
    str,
    Argument(metavar="PLAYER", help="A player's or account's id, or their character's id or name."),
]


@players.command()
def history(
    player: Player,
    limit: Annotated[int, setting("--limit", "How many entries.", min=1)] = 100,
    lang: Lang = "en",
    zone: Zone = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """List what happened to a player in every feature, newest first."""
    from ops.command_line.lookup import player_called, reading, words_for
    from ops.command_line.tables import print_commit, warn_of_damage
    from ops.staff import health, streams

    with reading(db) as connection:
        player_id = player_called(connection, player)
        warn_of_damage(health.of_player(connection, player_id))
        words, before = words_for(connection, lang, zone), None
        while limit > 0:
            page = streams.history(connection, player_id, words, before)
            for entry in page.entries[:limit]:
                print_json(entry) if as_json else print_commit(entry, words)
            limit, before = limit - len(page.entries), page.next
            if before is None:
                return


@players.command()
def export(
    player: Player,
    output: Annotated[
        Path | None, setting("--output", "Instead of printing.", dir_okay=False)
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
    print_result(as_json, {"file": str(output)}, f"Wrote {output}")


@players.command()
def erase(
    player: Player,
    ticket: Ticket = None,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    dry_run: DryRun = False,
    keep: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Leave this name in text about others. Repeatable."),
    ] = None,
) -> None:
    """Erase a player's login, their names wherever staff wrote them, and all text about them."""
    from ops.command_line.tables import print_mentions
    from ops.staff.client import post

    path, body = _path_of(db, player), {"ticket": ticket, "keep": keep or []}
    if dry_run or not (yes or as_json):
        preview = post(db, f"{path}/erase/preview", body)
        print_json(preview) if as_json else print_mentions(preview)
        if dry_run:
            return
    if not yes:
        ask(f"Erase player {path.rpartition('/')[2]}? This cannot be undone.", as_json)
    erased = post(db, f"{path}/erase", body)["player"]
    heroes = f" Heroes: {', '.join(erased['heroIds']) or 'none'}" if chosen_app().character else ""
    print_result(as_json, erased, f"Erased player {erased['id']}.{heroes}")


def _path_of(db: str, player: str) -> str:
    from ops.command_line.lookup import player_called, reading

    with reading(db) as connection:
        return f"/v1/staff/players/{quote(player_called(connection, player), safe='')}"


_CORRECT = "Ban or unban a player, or put one of their own streams right. Shows a preview first."
add_correct(players, Player, _path_of, _CORRECT)


@players.command()
def relink(
    player: Player,
    reason: Reason,
    remove_links: Annotated[bool, setting("--remove-links", "Shut out their old devices.")] = False,
    ticket: Ticket = None,
    once: Once = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Make a recovery code for a player who has lost every way to log in."""
    from ops.staff.client import post

    body = {"id": once or secrets.token_hex(8), "reason": reason, "ticket": ticket}
    made = post(db, f"{_path_of(db, player)}/relink", body | {"removeLinks": remove_links})
    print_result(
        as_json, made, f"The recovery code, good for one device and 7 days: {made['code']}"
    )

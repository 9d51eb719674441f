"""`sagwan bots`."""

import os
from typing import Annotated

import typer
from typer import BadParameter, Option

from events.combat import Mode
from ops.command_line.terminal import Json

app = typer.Typer()


@app.command()
def bots(
    url: Annotated[
        str, Option(envvar="SAGWAN_URL", help="A server of yours, or several with commas.")
    ],
    players: Annotated[int, Option(envvar="SAGWAN_PLAYERS", min=1, max=100_000)],
    mode: Annotated[Mode, Option(envvar="SAGWAN_MODE")] = "arena",
    seconds: Annotated[float, Option(envvar="SAGWAN_SECONDS", min=1)] = 60,
    level: Annotated[
        int, Option(envvar="SAGWAN_LEVEL", min=1, max=100, help="Above 1 needs SAGWAN_ADMIN_TOKEN.")
    ] = 1,
    as_json: Json = False,
    no_compression: Annotated[
        bool,
        Option("--no-compression", envvar="SAGWAN_NO_COMPRESSION", help="Ask for plain frames."),
    ] = False,
) -> None:
    """Load a server with parties of bots, and report how fast it answers."""
    from ops.game.bots.load import Load
    from ops.game.bots.report import run_and_report
    from ops.serving import loops

    token = os.environ.get("SAGWAN_ADMIN_TOKEN")
    if level > 1 and not token:
        raise BadParameter("set SAGWAN_ADMIN_TOKEN, to grant the XP", param_hint="--level")
    try:
        load = Load([one.strip() for one in url.split(",")], mode, level, token, not no_compression)
    except ValueError as error:
        raise BadParameter(str(error), param_hint="--url") from None
    loops.run(run_and_report(load, players, seconds, as_json))

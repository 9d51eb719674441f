"""`sagwan bots`."""

import os
from typing import Annotated

import typer
from typer import BadParameter

from events.combat import Mode
from ops.command_line.options import Json, setting

app = typer.Typer()


@app.command()
def bots(
    url: Annotated[str, setting("--url", "A server of yours, or several with commas.")],
    players: Annotated[int, setting("--players", min=1, max=100_000)],
    mode: Annotated[Mode, setting("--mode")] = "arena",
    seconds: Annotated[float, setting("--seconds", min=1)] = 60,
    level: Annotated[
        int, setting("--level", "Above 1 needs SAGWAN_ADMIN_TOKEN.", min=1, max=100)
    ] = 1,
    as_json: Json = False,
    no_compression: Annotated[bool, setting("--no-compression", "Ask for plain frames.")] = False,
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

"""`sagwan demo`."""

import asyncio
import signal
from contextlib import suppress
from typing import Annotated

import typer

from ops.command_line.options import DEFAULT_DB, Db, Json, Port, setting

app = typer.Typer()


@app.command()
def demo(
    db: Db = DEFAULT_DB,
    port: Port = 8700,
    leave: Annotated[bool, setting("--exit", "Stop the server after the show.")] = False,
    as_json: Json = False,
) -> None:
    """Let bots play on a real server, kill it in mid-fight, and show that nothing is lost."""
    from ops.game.demo.show import Show

    async def main() -> None:
        loop = asyncio.get_running_loop()
        show = asyncio.create_task(Show(db, port, as_json).run(stay=not leave))
        # Without this, SIGTERM or a closed terminal would leave the server running.
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(show.cancel))
        with suppress(asyncio.CancelledError):
            await show

    with suppress(KeyboardInterrupt):
        asyncio.run(main())

"""What ends a server's process, and what does not."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog

from actors.runtime.upkeep import SILENCE_S
from actors.runtime.world import World
from persistence.db import settings
from persistence.db.database import Database
from persistence.errors import StoreError

WAITS = 3
"""For clients, actors and projections: each may take `drain_s`."""

logger = structlog.get_logger()


def ignore_hangups() -> None:
    """Operators send SIGHUP to have a server reload, and a terminal sends it when it closes."""

    def note() -> None:
        logger.warning("SIGHUP is ignored; `sagwan content publish` changes the content")

    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        # On a thread, since the signal may have come in the middle of another line of the log.
        signal.signal(signal.SIGHUP, lambda *_: threading.Thread(target=note).start())


@contextmanager
def stopping_in_time(world: World) -> Iterator[None]:
    """Forces an exit if the store hangs. Like any kill, that loses nothing."""
    # On a thread, since closing the store blocks the loop.
    limit = threading.Timer(WAITS * world.timings.drain_s, _exit, ["the stop took too long"])
    limit.start()
    watching = asyncio.create_task(_exit_without_a_store(world.database))
    try:
        yield
    finally:
        watching.cancel()
        limit.cancel()


async def _exit_without_a_store(database: Database) -> None:
    """With no store to write to, there is nothing to wait for."""
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(SILENCE_S) as silence:
            while True:
                with suppress(StoreError):
                    await database.write(settings.touch)
                    silence.reschedule(loop.time() + SILENCE_S)
                await asyncio.sleep(SILENCE_S / 10)
    except TimeoutError:
        _exit("the store does not answer")


def _exit(why: str) -> None:
    logger.error("exiting at once", error=why)
    os._exit(0)

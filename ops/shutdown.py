"""Ends a stopping server whatever its store does. That is a kill, which loses nothing."""

import asyncio
import os
import threading
from contextlib import suppress

import structlog

from actors.upkeep import SILENCE_S
from actors.world import World
from persistence import settings
from persistence.errors import StoreError

WAITS = 3
"""For clients, actors and projections: each may take `drain_s`."""

logger = structlog.get_logger()


async def bound_the_stop(world: World) -> None:
    """Start this as the stop begins. With no store to write to, there is nothing to wait for."""
    # On a thread, since closing the store blocks the loop.
    limit = threading.Timer(WAITS * world.timings.drain_s, _exit, ["the stop took too long"])
    limit.daemon = True
    limit.start()
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(SILENCE_S) as silence:
            while True:
                with suppress(StoreError):
                    await world.database.write(settings.touch)
                    silence.reschedule(loop.time() + SILENCE_S)
                await asyncio.sleep(SILENCE_S / 10)
    except TimeoutError:
        _exit("the store does not answer")
    except RuntimeError:
        pass  # The store has been closed.


def _exit(why: str) -> None:
    logger.error("exiting at once", error=why)
    os._exit(0)

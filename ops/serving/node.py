"""A running game without its sockets. A server holds one, and so does a simulator."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from actors.directory import Directory
from actors.hero import HeroActor
from actors.runtime.upkeep import Upkeep
from actors.runtime.world import World
from ops.game.withdrawn import warn_of_withdrawn_classes
from persistence.projector.running import projecting


@dataclass(frozen=True)
class Node:
    world: World
    directory: Directory
    upkeep: Upkeep


@asynccontextmanager
async def running(
    world: World, *, resume_rooms: bool = True, heroes_only: bool = False
) -> AsyncIterator[Node]:
    """A tool that borrows a store leaves its rooms alone, so that no seat's hold runs out.

    With `heroes_only`, not even a letter wakes a room: it waits in the outbox for a server.
    """
    directory = Directory(world, {"hero": HeroActor}) if heroes_only else Directory(world)
    # Outermost, so that projections catch up once the last actor has stopped.
    async with (
        projector_of(world, warn=resume_rooms),
        kept_up(directory, resume_rooms=resume_rooms) as node,
    ):
        yield node


@asynccontextmanager
async def kept_up(directory: Directory, *, resume_rooms: bool) -> AsyncIterator[Node]:
    upkeep = Upkeep(directory)
    await upkeep.start(resume_rooms)
    sweeping = asyncio.create_task(upkeep.run())
    try:
        yield Node(directory.world, directory, upkeep)
    finally:
        sweeping.cancel()
        await directory.stop()


@asynccontextmanager
async def projector_of(world: World, *, warn: bool = True) -> AsyncIterator[None]:
    """With `warn`, which is for servers, it also logs how many heroes have lost their class."""
    every_s, drain_s = world.timings.project_s, world.timings.drain_s
    async with (
        projecting(
            world.database, world.now_ms, every_s=every_s, drain_s=drain_s, recent=world.recent
        ),
        AsyncExitStack() as stack,
    ):
        if warn:
            warning = asyncio.create_task(warn_of_withdrawn_classes(world.database, world.content))
            stack.callback(warning.cancel)
        yield

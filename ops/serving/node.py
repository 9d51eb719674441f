"""A running game without its sockets. A server holds one, and so does a simulator."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

import structlog

from actors.directory import Directory, kinds_of
from actors.runtime.upkeep import Upkeep
from actors.runtime.world import World
from ops.content.live import LiveContent
from persistence.archive.archiver import Archiver
from persistence.archive.running import archiving
from persistence.projector.catalog import catalog_of
from persistence.projector.projector import count_failures_from_zero
from persistence.projector.running import projecting
from persistence.projector.sharing import Member
from persistence.tasks import in_background

logger = structlog.get_logger()


@dataclass(frozen=True)
class Node:
    world: World
    directory: Directory
    upkeep: Upkeep

    @cached_property
    def content(self) -> LiveContent:
        return LiveContent(self.world)


@asynccontextmanager
async def running(
    world: World, *, resume_rooms: bool = True, heroes_only: bool = False
) -> AsyncIterator[Node]:
    """A tool that borrows a store leaves its rooms alone, so that no seat's hold runs out.

    With `heroes_only`, not even a letter wakes a room: it waits in the outbox for a server.
    """
    kinds = kinds_of(world.app)
    directory = Directory(world, {k: v for k, v in kinds.items() if k != "room" or not heroes_only})
    # Outermost, so that projections catch up once the last actor has stopped.
    async with (
        projector_of(world, warn=resume_rooms),
        kept_up(directory, resume_rooms=resume_rooms) as node,
    ):
        yield node


@asynccontextmanager
async def kept_up(directory: Directory, *, resume_rooms: bool) -> AsyncIterator[Node]:
    count_failures_from_zero(catalog_of(directory.world.app))  # Even before it projects.
    upkeep = Upkeep(directory)
    await upkeep.start(resume_rooms)
    try:
        async with in_background(upkeep.run()):
            yield Node(directory.world, directory, upkeep)
    finally:
        await directory.stop()


@asynccontextmanager
async def projector_of(
    world: World, *, warn: bool = True, member: Member | None = None
) -> AsyncIterator[None]:
    """With `warn`, which is for servers, it also runs the features' `on_start` tasks."""
    every_s, drain_s = world.timings.project_s, world.timings.drain_s
    async with (
        projecting(
            world.database,
            world.now_ms,
            every_s=every_s,
            drain_s=drain_s,
            recent=world.recent,
            member=member,
        ),
        AsyncExitStack() as stack,
    ):
        for feature in world.app.features.values() if warn else ():
            for task in feature.start_tasks:
                stack.callback(asyncio.create_task(_run(feature.name, task, world)).cancel)
        yield


def archiver_of(
    node: Node, after_ms: int, location: str | None
) -> AbstractAsyncContextManager[None]:
    """Each node of a cluster archives the streams of its own partitions."""
    world = node.world
    archiver = Archiver(world.database, world.now_ms, after_ms, location, node.directory.owns)
    return archiving(archiver, world.timings.archive_s)


async def _run(feature: str, task: Callable[[World], Awaitable[None]], world: World) -> None:
    try:
        await task(world)
    except Exception:
        logger.exception("a feature's task failed", feature=feature)

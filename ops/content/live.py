"""Keeps a server on its store's live content, from the start on."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

import msgspec
import structlog

from actors.runtime.world import World
from persistence.db import settings
from persistence.db.database import Connection
from persistence.errors import Damaged, StoreError
from persistence.streams import contents, releases
from persistence.streams.releases import Release
from persistence.tasks import in_background, wait_at_most

STARTED_CONTENT = "started_content"
"""The setting that holds the version which the last server to start was given."""

UNREADABLE = (Damaged, msgspec.DecodeError)
"""What loading a stored version raises if it is damaged, or does not fit this release's types."""

logger = structlog.get_logger()


class Start(NamedTuple):
    """What a server was started with."""

    content: Any
    is_default: bool
    """Whether there was no `--content`."""

    def choose(self, connection: Connection) -> Any:
        """The content to begin with. It changes nothing, since the start may yet fail."""
        live = releases.live(connection)
        if live is not None and not self.overrides(connection, live):
            with suppress(*UNREADABLE):  # `LiveContent` reports it.
                return self.load(connection, live.version)
        return self.content

    def record(self, connection: Connection, at: int) -> Release | None:
        """Returns the release that this start has replaced, if any."""
        releases.lock(connection)
        live = releases.live(connection)
        replaced = live if live and self.overrides(connection, live) else None
        settings.put(connection, STARTED_CONTENT, self.content.version)
        if live is not None:
            contents.keep(connection, self.content)  # The next start compares its own with it.
        if replaced is not None:
            number, version = replaced.number, self.content.version
            releases.add(connection, Release(number + 1, version, None, "start", at, None, number))
        return replaced

    def overrides(self, connection: Connection, live: Release) -> bool:
        if live.version == self.content.version or (self.is_default and live.name is not None):
            return False
        last = settings.get(connection, STARTED_CONTENT) or live.version
        # An upgrade that adds a field or a table changes the hash of a folder that nobody touched.
        with suppress(*UNREADABLE):
            return _tables(self.load(connection, last)) != _tables(self.content)
        return True

    def load(self, connection: Connection, version: str) -> Any:
        if version == self.content.version:
            return self.content
        return contents.load(connection, version, self.content)


class LiveContent:
    def __init__(self, world: World) -> None:
        self._world, self.start = world, Start(world.content, is_default=False)
        self.tell_peers: Callable[[], None] = lambda: None
        """In a cluster, has the other nodes look at once. They also look by themselves."""
        self.look_again = asyncio.Event()
        self._turn = asyncio.Lock()
        self._unreadable: str | None = None

    @asynccontextmanager
    async def following(self, start: Start) -> AsyncIterator[None]:
        """For a server that is listening. In a cluster, its start can change every node."""
        self.start = start
        await self._begin()
        async with in_background(self._follow()):
            yield

    async def _begin(self) -> None:
        world, given = self._world, self.start.content.version
        replaced = await world.database.write(self.start.record, world.now_ms())
        live = await self.catch_up()
        if replaced is not None:
            self.tell_peers()
            message = (
                "the built-in content replaces that of the last start"
                if self.start.is_default
                else "--content differs from the last start's, so it replaces the published content"
            )
            logger.warning(message, content=given, replaced=replaced.name or replaced.version)
        elif live is not None and world.content.version != given:
            message = (
                "the published content wins over the built-in content"
                if self.start.is_default
                else "the published content wins, since --content is as at the last start"
            )
            logger.info(message, name=live.name, content=live.version, passed_over=given)
        elif live is not None and live.version == given:
            logger.info("the content of this start is the live one", name=live.name, content=given)

    async def _follow(self) -> None:
        while True:
            await wait_at_most(self._world.timings.sweep_s, self.look_again.wait())
            self.look_again.clear()
            try:
                await self.catch_up()
            except Exception as error:  # A store that is being restored may lack any table.
                logger.debug("could not look for new content", error=str(error))

    async def catch_up(self) -> Release | None:
        """Switches to the live release, and returns it. If it cannot be read, play goes on."""
        world = self._world
        async with self._turn:
            live = await world.database.read(releases.live)
            version = live.version if live else self.start.content.version
            if version == world.content.version:
                return live
            try:
                content = await world.database.read(self.start.load, version)
            except UNREADABLE as error:
                if self._unreadable != version:
                    logger.error(
                        "the live content cannot be read; repair it, publish again or roll back",
                        content=version,
                        serving=world.content.version,
                        error=str(error),
                    )
                self._unreadable = version
                return live
            # If the store has gone back, it may lack the version that a match has just begun with.
            for each in (world.content, content):
                await world.database.write(contents.keep, each)
            world.switch_content(content)
            logger.info("content is live", name=live and live.name, content=version)
            return live

    async def announce(self) -> None:
        """After a publish or a rollback through this node."""
        self.tell_peers()
        with suppress(StoreError):  # The change is on disk, and `_follow` will find it.
            await self.catch_up()


def _tables(content: Any) -> bytes:
    """As JSON, in which the order of rows counts."""
    return msgspec.json.encode(msgspec.structs.replace(content, version=""))

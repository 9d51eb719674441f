"""All that an actor can reach beyond its own stream."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from actors.rooms.admission import Admission
from actors.rooms.ticker import TickGroups
from actors.runtime.feed import Feed
from actors.runtime.ids import Ids
from actors.runtime.presence import Presence
from persistence.db.database import Database
from persistence.db.writer import Writer
from persistence.projector.recent import Recent
from persistence.streams import contents
from rules.features.app import App

CONTENT_NOTICES_PER_S = 500
"""Each connection that is told goes on to fetch the catalog, so they are not told all at once."""


def wall_clock_ms() -> int:
    return time.time_ns() // 1_000_000


@dataclass(frozen=True)
class Timings:
    reply_s: float = 10
    """How long a caller waits for an actor before it gets `UNAVAILABLE`."""
    idle_s: float = 60
    """An actor with nothing to do stops after this long."""
    host_grace_s: float = 5
    seat_hold_s: float = 60
    sweep_s: float = 1
    """How often the outbox is scanned for letters whose receiver was not woken."""
    project_s: float = 0.5
    """How often projections look for new commits."""
    lease_s: float = 5
    """A node of a cluster that has not renewed its leases for this long is replaced."""
    drain_s: float = 10
    """How long a stopping server waits for commands that have begun."""
    session_s: float = 30
    """How often a node notes that its sessions go on. One that misses three notes has ended."""
    quick_wait_s: float = 60
    """A room starts its match by itself once a quick joiner has waited this long."""
    archive_s: float = 3
    """The shortest pause between two runs of archiving."""
    pause_s: float = 600
    """A match that its player has paused goes on by itself after this long."""


@dataclass
class World:
    """Wall time and ids come from here and other time from the loop, so a test can fake all."""

    database: Database
    writer: Writer
    content: Any
    """An instance of the app's `content_type`. A publish replaces it, so never keep it."""
    timings: Timings = Timings()
    now_ms: Callable[[], int] = wall_clock_ms
    ids: Ids = field(default_factory=Ids)
    feed: Feed = field(default_factory=Feed)
    presence: Presence = field(default_factory=Presence)
    recent: Recent = field(default_factory=Recent)
    admission: Admission = field(default_factory=Admission)
    tick_groups: TickGroups = field(default_factory=TickGroups)
    content_listeners: set[Callable[[], None]] = field(default_factory=set)
    _keeping: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)
    _kept_in_epoch: int | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.app.require_current()

    @cached_property
    def app(self) -> App:
        return self.database.app

    async def keep_content(self) -> None:
        """Makes sure that the store has the content, also after it may have gone back."""
        async with self._keeping:
            if (epoch := self.writer.epoch) != self._kept_in_epoch:
                await self.database.write(contents.keep, self.content)
                self._kept_in_epoch = epoch

    def switch_content(self, content: Any) -> None:
        self.content, loop = content, asyncio.get_running_loop()
        for turn, listener in enumerate(self.content_listeners):
            loop.call_later(turn / CONTENT_NOTICES_PER_S, listener)

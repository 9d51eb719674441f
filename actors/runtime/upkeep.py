"""Wakes the actors that have unfinished business, at start-up and from then on."""

import asyncio
from contextlib import suppress

import structlog
from prometheus_client import Gauge

from actors.runtime.loop_actor import Mailbox
from actors.runtime.messages import Nudge
from actors.runtime.registry import Registry
from actors.runtime.sessions import SessionTimers
from events.streams import kind_of, room_stream
from persistence.db import settings
from persistence.errors import StoreError, Unavailable, Withheld
from persistence.integrity import quarantine
from persistence.mail import outbox, parked
from persistence.nodes import formats
from persistence.rooms import lobby
from persistence.streams import timers

QUARANTINES_PER_SWEEP = 1000
SILENCE_S = 5
"""A store that takes longer than this to answer counts as down."""

logger = structlog.get_logger()

_STORE_UP = Gauge("sagwan_store_up", "1 while the store can be read and written")
_ACTORS = Gauge("sagwan_actors", "Actors in memory")
_MAILBOX_DEPTH = Gauge("sagwan_mailbox_depth", "Messages waiting in the fullest mailbox")
_OUTBOX_AGE = Gauge("sagwan_outbox_age_seconds", "Age of the oldest letter that can be delivered")
_PARKED = Gauge("sagwan_parked_letters", "Letters that wait for an admin")
_QUARANTINED = Gauge("sagwan_quarantined_streams", "Streams that wait for repair")


class Upkeep:
    def __init__(self, directory: Registry) -> None:
        self._directory, self._world = directory, directory.world
        self.store_is_up = True
        self._sessions = SessionTimers(self._world)
        self._epoch = self._world.writer.epoch

    async def start(self, resume_rooms: bool) -> None:
        await self._world.keep_content()
        self._world.writer.withheld = await self._world.database.read(formats.withheld)
        if resume_rooms:
            await self._wake_rooms()
        await self.sweep()
        _STORE_UP.set(1)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self._world.timings.sweep_s)
            try:
                await self._check()
            except Exception as error:  # A store that is being restored may lack any table.
                if self.store_is_up:
                    bug = None if isinstance(error, StoreError) else error
                    logger.error("store is down", error=str(error), exc_info=bug)
                self.store_is_up = False
            else:
                if not self.store_is_up:
                    logger.info("store is back")
                self.store_is_up = True
            _STORE_UP.set(self.store_is_up)

    async def _check(self) -> None:
        try:
            async with asyncio.timeout(SILENCE_S):
                await self._probe()
                await self._follow_epoch()
                await self._follow_formats()
                await self._sessions.prolong()
                await self.sweep()
        except TimeoutError:
            name = self._world.database.name
            raise Unavailable(f"{name} has not answered for {SILENCE_S} s") from None

    async def _probe(self) -> None:
        """On PostgreSQL, reconnecting the writer also takes the store's lock again."""
        if self._world.writer.failing:
            await self._world.writer.write([settings.probe(self._world.now_ms())])
        await self._world.writer.probe()

    async def _follow_epoch(self) -> None:
        """Recovers after the store may have lost commits. Actors reload by themselves."""
        world, epoch = self._world, self._world.writer.epoch
        if epoch == self._epoch:
            return
        for topic in world.feed.topics():
            if kind_of(topic) == "player":  # The player's connection rechecks the log.
                world.feed.publish(topic, 0, None)
        world.writer.features.reset()
        await world.keep_content()
        await self._wake_rooms()
        self._epoch = epoch

    async def _follow_formats(self) -> None:
        writer = self._world.writer
        withheld = await self._world.database.read(formats.withheld)
        # A node that is cut off keeps withholding: older nodes may be cut off too, and so unlisted.
        writer.withheld = withheld if self._directory.is_ready else withheld | writer.withheld

    async def _wake_rooms(self) -> None:
        """Wakes every open room, even one that nobody returns to, so that its held seats expire."""
        streams = map(room_stream, await self._world.database.read(lobby.all_rooms))
        for stream in filter(self._directory.owns, streams):
            self._directory.tell(stream, Nudge.WAKE)

    async def sweep(self) -> None:
        """Wakes actors with waiting letters or due timers, and updates the gauges.

        A sender wakes its receiver at once, so for letters this only makes up for a failure.
        """
        world, now = self._world, self._world.now_ms()
        # Actors wake a little before their timers are due, so that those can fire on time.
        by = now + round(2000 * world.timings.sweep_s)
        waiting_since, due, parked_counts, quarantined = await world.database.read(
            lambda it: (
                outbox.receivers(it),
                timers.due(it, by),
                parked.counts(it),
                quarantine.count(it),
            )
        )
        for receiver in filter(self._directory.owns, waiting_since):
            self._directory.tell(receiver, Nudge.MAIL)
        for stream in filter(self._directory.owns, due):
            self._directory.tell(stream, Nudge.WAKE)
        _OUTBOX_AGE.set((now - min([now, *waiting_since.values()])) / 1000)
        _QUARANTINED.set(quarantined)
        await self._tend_parked_letters(parked_counts)
        if quarantined:
            await self._stop_the_quarantined()
        inboxes = [ref.actor_inbox for ref in self._directory.refs.values()]
        _ACTORS.set(len(inboxes))
        _MAILBOX_DEPTH.set(
            max((len(box) for box in inboxes if isinstance(box, Mailbox)), default=0)
        )

    async def _tend_parked_letters(self, counts: dict[str | None, int]) -> None:
        world = self._world
        _PARKED.set(counts.get(None, 0))
        for name in sorted((formats.newer(world.app) - world.writer.withheld).intersection(counts)):
            with suppress(Withheld):
                await world.database.write(parked.release, name, world.now_ms())

    async def _stop_the_quarantined(self) -> None:
        """Reloads quarantined actors: one that was not told, as on another node, would write on."""
        for stream in await self._world.database.read(quarantine.newest, QUARANTINES_PER_SWEEP):
            if stream in self._directory.refs:
                self._directory.tell(stream, Nudge.RELOAD)

"""Wakes the actors that have unfinished business, at start-up and from then on."""

import asyncio

import structlog
from prometheus_client import Gauge

from actors.directory import Directory
from actors.loop_actor import Mailbox
from actors.messages import Nudge
from events.streams import room_stream
from persistence import contents, lobby, outbox, quarantine, settings
from persistence.errors import StoreError

QUARANTINES_PER_SWEEP = 1000

logger = structlog.get_logger()

_STORE_UP = Gauge("sagwan_store_up", "1 while the store can be read and written")
_ACTORS = Gauge("sagwan_actors", "Actors in memory")
_MAILBOX_DEPTH = Gauge("sagwan_mailbox_depth", "Messages waiting in the fullest mailbox")
_OUTBOX_AGE = Gauge("sagwan_outbox_age_seconds", "Age of the oldest letter that can be delivered")
_QUARANTINED = Gauge("sagwan_quarantined_streams", "Streams that wait for repair")


class Upkeep:
    def __init__(self, directory: Directory) -> None:
        self._directory, self._world = directory, directory.world
        self.store_is_up = True

    async def start(self, resume_rooms: bool) -> None:
        await self._world.database.write(contents.keep, self._world.content)
        if resume_rooms:  # Even if nobody returns to them, so that their holds run out.
            for room_id in await self._world.database.read(lobby.all_rooms):
                self._directory.tell(room_stream(room_id), Nudge.WAKE)
        await self.sweep()
        _STORE_UP.set(1)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self._world.timings.sweep_s)
            try:
                await self._probe()
                await self.sweep()
            except StoreError as error:
                if self.store_is_up:
                    logger.error("store is down", error=str(error))
                self.store_is_up = False
            else:
                if not self.store_is_up:
                    logger.info("store is back")
                self.store_is_up = True
            _STORE_UP.set(self.store_is_up)

    async def _probe(self) -> None:
        """On PostgreSQL, reconnecting the writer also takes the store's lock again."""
        if self._world.writer.failing:
            await self._world.writer.write([settings.probe(self._world.now_ms())])
        else:
            await self._world.database.write(settings.ping)

    async def sweep(self) -> None:
        """A sender wakes its receiver at once. This is for those that a failure left asleep."""
        waiting_since = await self._world.database.read(outbox.receivers)
        for receiver in filter(self._directory.owns, waiting_since):
            self._directory.tell(receiver, Nudge.MAIL)
        now = self._world.now_ms()
        _OUTBOX_AGE.set((now - min(waiting_since.values(), default=now)) / 1000)
        _QUARANTINED.set(quarantined := await self._world.database.read(quarantine.count))
        if quarantined:
            await self._stop_the_quarantined()
        inboxes = [ref.actor_inbox for ref in self._directory.refs.values()]
        _ACTORS.set(len(inboxes))
        _MAILBOX_DEPTH.set(
            max((len(box) for box in inboxes if isinstance(box, Mailbox)), default=0)
        )

    async def _stop_the_quarantined(self) -> None:
        """An actor that missed the news, as one on another node may, would go on writing."""
        for stream in await self._world.database.read(quarantine.newest, QUARANTINES_PER_SWEEP):
            if stream in self._directory.refs:
                self._directory.tell(stream, Nudge.RELOAD)

"""Runs a projector in the background, and tells when it has caught up."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import structlog
from prometheus_client import Gauge

from persistence.db.database import Database
from persistence.errors import StoreError, first_line
from persistence.projector import ledger, requests
from persistence.projector.catalog import Catalog, catalog_of
from persistence.projector.install import install
from persistence.projector.meter import MeteredDatabase, metered
from persistence.projector.projector import Projector
from persistence.projector.recent import Recent
from persistence.projector.sharing import Member, SharingProjector
from persistence.projector.status import status
from persistence.streams import tail
from persistence.tasks import stop

MAX_RETRY_S = 5
POLL_S = 0.02
DRAIN_POLL_S = 0.005
"""Shorter, since every command that borrows a store ends with this wait."""
REPORT_S = 2

logger = structlog.get_logger()

_LAG = Gauge("sagwan_projection_lag_seconds", "Age of the oldest commit that is not projected")
_LEFT_OUT = Gauge("sagwan_projection_left_out_streams", "Streams in projection_problems")


@asynccontextmanager
async def projecting(
    database: Database,
    now_ms: Callable[[], int],
    *,
    every_s: float,
    drain_s: float,
    recent: Recent | None = None,
    catalog: Catalog | None = None,
    member: Member | None = None,
) -> AsyncIterator[None]:
    """Leaving waits up to `drain_s` for the tables to catch up.

    A `member` of a cluster projects its own partitions, and waits only for those.
    """
    recent = recent or Recent()
    runner = _Runner(database, catalog or catalog_of(database.app), recent, now_ms, every_s, member)
    await runner.attempt()
    task = asyncio.create_task(runner.run())
    try:
        yield
    finally:
        try:
            runner.hurry()
            async with asyncio.timeout(drain_s):
                goal = await database.read(tail.newest)
                while not await runner.projector.has_done(goal):  # noqa: ASYNC110
                    await asyncio.sleep(DRAIN_POLL_S)
        except (TimeoutError, StoreError):
            logger.warning("projections are behind, and will catch up at the next start")
        finally:
            recent.stop_keeping()
            await stop(task)
            if member is not None and member.leads:  # The next leader reports from now on.
                _LAG.set(0)
                _LEFT_OUT.set(0)


async def caught_up(database: Database) -> None:
    """Wait until a running projector has done all that was committed or asked for by now."""
    goal = await database.read(tail.newest)
    while not await database.read(ledger.has_reached, goal):  # noqa: ASYNC110 (other nodes)
        await asyncio.sleep(POLL_S)


async def catch_up(database: Database, *, rebuild: bool = False) -> None:
    """Do the projector's work here and now, unless the nodes of a cluster do it."""
    await database.write(install, catalog_of(database.app))
    if rebuild:
        await database.write(requests.rebuild)
    if database.shared:
        return await caught_up(database)
    projector, goal = (
        Projector(database, catalog_of(database.app)),
        await database.read(tail.newest),
    )
    while True:
        with suppress(ledger.Overtaken):
            while await projector.round():
                pass
        if await database.read(ledger.has_reached, goal):
            return None
        await asyncio.sleep(POLL_S)  # On PostgreSQL, an open transaction holds the tail back.


class _Runner:
    def __init__(
        self,
        database: Database,
        catalog: Catalog,
        recent: Recent,
        now_ms: Callable[[], int],
        every_s: float,
        member: Member | None,
    ) -> None:
        self._database, self._catalog, self._now_ms = MeteredDatabase(database), catalog, now_ms
        self._leads = member is None or member.leads
        self.projector = (
            SharingProjector(database, catalog, recent, member)
            if member
            else Projector(database, catalog, recent)
        )
        self._every_s, self._pause_s = every_s, 0.0
        self._installed = self._leaving = False
        self._failures = 0
        self._giving_way_s = 0.0
        self._woken = asyncio.Event()

    def hurry(self) -> None:
        self._every_s, self._leaving = POLL_S, True
        self._woken.set()

    async def run(self) -> None:
        loop, report_at = asyncio.get_running_loop(), 0.0
        while True:
            timer = loop.call_later(self._pause_s, self._woken.set)
            await self._woken.wait()
            timer.cancel()
            self._woken.clear()
            if report := loop.time() >= report_at:
                report_at = loop.time() + REPORT_S
            await metered(self.attempt(report=report and self._leads))

    async def attempt(self, *, report: bool = False) -> None:
        """Whatever goes wrong here, play goes on."""
        try:
            if not self._installed and not self._leads:
                self._installed = await self._database.read(ledger.has_shares_table)
                self._pause_s = 0 if self._installed else self._every_s
                return
            # In a cluster of two releases, whichever leads installs its own.
            if not self._installed or (self.projector.superseded and not self._leaving):
                await self._database.write(install, self._catalog)
                self._installed, self.projector.superseded, self._pause_s = True, False, 0
                return
            if report:
                now = await self._database.read(status, self._now_ms())
                _LAG.set(now.behind_ms / 1000)
                _LEFT_OUT.set(now.left_out)
            more = await self.projector.round()
            self._pause_s, self._failures = 0 if more else self._every_s, 0
            if self.projector.superseded:
                self._pause_s = MAX_RETRY_S  # Outlast a handover, during which both nodes project.
            if not more:
                self._giving_way_s = 0.0
        except ledger.Overtaken:
            # Back off, or two projectors would keep making each other restart a long stream.
            self._pause_s = self._giving_way_s
            self._giving_way_s = min(MAX_RETRY_S, self._giving_way_s * 2 or POLL_S)
        except Exception as error:
            if not self._failures:
                logger.error("projections have stalled", error=first_line(error))
            self._installed = False  # Someone may have dropped a table.
            self._failures += 1
            self._pause_s = min(MAX_RETRY_S, self._every_s * self._failures)

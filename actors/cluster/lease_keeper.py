"""Keeps this node's leases: renews them, takes over from the dead, and hands over a surplus."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import structlog
from prometheus_client import Gauge

from actors.cluster.bus import Bus
from actors.cluster.directory import ClusterDirectory
from actors.cluster.feed import ClusterFeed
from actors.cluster.ownership import Ownership
from actors.cluster.peers import Peers
from actors.cluster.presence import ClusterPresence
from actors.cluster.reachability import Reachability
from actors.runtime.messages import UNAVAILABLE, Nudge
from actors.runtime.world import World
from events.base import Value
from events.streams import room_stream
from persistence.db.database import Connection
from persistence.errors import StoreError
from persistence.nodes import leases, liveness, members, withdrawals
from persistence.nodes.attempts import Attempts
from persistence.nodes.leases import Clock, Evidence, Load
from persistence.nodes.withdrawals import WithdrawingWriter
from persistence.projector.catalog import catalog_of
from persistence.rooms import lobby
from persistence.tasks import in_background, wait_at_most

HANDOVER_S = 1
"""How long a partition's actors get to finish at a handover. Later writes are fenced off."""
FEED_CHECK_S = 2
TIDY_S = 60

logger = structlog.get_logger()

_PARTITIONS = Gauge("sagwan_partitions", "Partitions that this node owns")
_UNREACHABLE = Gauge("sagwan_unreachable_nodes", "Live nodes that do not answer this one")


class LeasesChanged(Value, frozen=True):
    """A hint to read the leases early. Only the database says who holds them."""


class LeaseKeeper:
    def __init__(
        self,
        base: World,
        bus: Bus,
        clock: Clock = leases.database_clock,
        has_died: Evidence = liveness.has_died,
    ) -> None:
        """Builds this node's world from `base`, with a writer, feed and presence for a cluster."""
        self.node, self.url = base.ids.new(), ""
        self.peers = Peers(bus, self.node)
        self._bus, self._clock, self._database = bus, clock, base.database
        self._term_s, self._has_died = base.timings.lease_s, has_died
        self._ownership = Ownership(self.node, bus, clock)
        self._writer = WithdrawingWriter(base.database, self.node)
        self._projections = catalog_of(base.app).fingerprint
        self._feed = ClusterFeed(bus, base.app)
        self._presence = ClusterPresence(self.peers, self._ownership.latest_ms)
        self._presence.on_many_changes = self._wake_all_rooms
        world = replace(base, writer=self._writer, feed=self._feed, presence=self._presence)
        self.directory = ClusterDirectory(world, self._ownership, self.peers)
        self._reachability = Reachability(self.node)
        self._look_again = asyncio.Event()
        self._rooms_to_wake: set[int] = set()
        self.peers.on(LeasesChanged, lambda *_: self._look_again.set())

    def holds(self, partition: int) -> bool:
        return self._ownership.epoch_of(partition) is not None

    def track_attempts(self) -> Attempts:
        """A new record, since a stopped projector's last query may still take from the old one."""
        self._writer.attempts = Attempts()
        return self._writer.attempts

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        await self._database.write(leases.lay_out)
        await self._take_turn()
        chores = self._keep_leases(), self._watch_peers(), self._check_feed(), self._tidy()
        try:
            async with in_background(*chores):
                yield
        finally:
            with suppress(StoreError):  # Then the others take over when our term runs out.
                await self._step_down()

    async def _keep_leases(self) -> None:
        while True:
            await wait_at_most(self._term_s / 10, self._look_again.wait())
            self._look_again.clear()
            try:
                # Nobody could reach the partitions of a node that is cut off.
                is_cut_off = not self._bus.connected or self._reachability.must_stay_out
                await (self._step_down() if is_cut_off else self._take_turn())
            except StoreError as error:
                logger.debug("could not renew the leases", error=str(error))
            except Exception:
                logger.exception("could not renew the leases")

    async def _watch_peers(self) -> None:
        while True:
            await asyncio.sleep(self._term_s / 10)
            with suppress(StoreError):
                self._check_peers(await self._database.read(self._read_terms))

    def _read_terms(self, connection: Connection) -> dict[str, int]:
        # Readers vouch too, since PostgreSQL drops a writer that is paused inside a transaction.
        liveness.vouch(connection, self.node, self._ownership.latest_ms())
        return members.terms(connection, self._clock)

    def _check_peers(self, terms: Mapping[str, int]) -> None:
        known = self._reachability
        before = known.unreachable, known.must_stay_out
        known.update(terms, self.directory.probe(node for node in terms if node != self.node))
        _UNREACHABLE.set(len(known.unreachable))
        if (known.unreachable, known.must_stay_out) != before:
            if known.must_stay_out:
                logger.error("not ready: NATS does not reach other nodes", nodes=known.unreachable)
            elif known.unreachable:
                logger.warning("live nodes do not answer over NATS", nodes=known.unreachable)
            else:
                logger.info("no live node is out of reach")
            self._look_again.set()
        if known.unreachable and not self._ownership.is_good:
            # Disconnect our clients, since they try another node only when their connection ends.
            self._presence.dismiss_all(UNAVAILABLE)

    async def _take_turn(self) -> None:
        asked_at = asyncio.get_running_loop().time()
        report = self.node, self._load(), round(self._term_s * 1000)
        allotment = await self._database.write(
            leases.renew, self._clock, *report, self._projections, self._has_died
        )
        before, held = self._writer.epochs, allotment.held_by(self.node)
        if lost := {p for p, epoch in before.items() if held.get(p) != epoch}:
            logger.warning("partitions lost", count=len(lost))
            await self._stop_serving(lost)
        self._writer.epochs = held
        self._ownership.adopt(allotment, asked_at, self._term_s)
        _PARTITIONS.set(len(held))

        others = [node for node in allotment.nodes if node != self.node]
        has_news = others != self.peers.others or held != before
        self.peers.others = others
        self._presence.keep_up(others)
        self.directory.stop_waiting_for_the_departed(others)
        if has_news:
            logger.info("partitions", node=self.node, held=len(held), nodes=len(others) + 1)
            self.peers.send_to_all(LeasesChanged())
        self._rooms_to_wake |= {p for p, epoch in held.items() if before.get(p) != epoch}
        await self._wake_new_rooms()
        if surplus := sorted(held)[allotment.share_of(self.node) :]:
            await self._stop_serving(surplus)
            await self._database.write(leases.release, self.node, surplus)
            self._writer.epochs = {p: epoch for p, epoch in held.items() if p not in surplus}
            self.peers.send_to_all(LeasesChanged())
            self._look_again.set()

    async def _step_down(self) -> None:
        await self._stop_serving(list(self._writer.epochs))
        self._ownership.end()
        await self._database.write(leases.leave, self.node)
        if self._writer.epochs:
            logger.info("partitions handed over", count=len(self._writer.epochs))
        self._writer.epochs = {}
        _PARTITIONS.set(0)
        self.peers.send_to_all(LeasesChanged())

    async def _stop_serving(self, partitions: Collection[int]) -> None:
        for partition in partitions:
            self._ownership.serving.pop(partition, None)
        await self.directory.evict(set(partitions), HANDOVER_S)

    async def _wake_new_rooms(self) -> None:
        """Wakes the rooms of newly owned partitions, so that matches resume without any command."""
        if self._rooms_to_wake:
            for stream in map(room_stream, await self._database.read(lobby.all_rooms)):
                if self._database.partition_of(stream) in self._rooms_to_wake:
                    self.directory.tell(stream, Nudge.WAKE)
            self._rooms_to_wake.clear()

    def _wake_all_rooms(self) -> None:
        self._rooms_to_wake |= self._ownership.serving.keys()
        self._look_again.set()

    async def _check_feed(self) -> None:
        while True:
            await asyncio.sleep(FEED_CHECK_S)
            with suppress(StoreError):
                await self._feed.check(self._database)

    async def _tidy(self) -> None:
        while True:
            await asyncio.sleep(TIDY_S)
            if self.holds(0):  # Only one node needs to do this.
                with suppress(StoreError):
                    await self._database.write(withdrawals.forget_old, self._clock)

    def _load(self) -> Load:
        return Load(self.url, len(self._presence), len(self.directory.refs))

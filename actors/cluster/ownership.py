"""This node's view of who owns each partition, and how long that view stays valid."""

import asyncio

from actors.cluster.bus import Bus
from persistence.nodes.leases import SURE_SHARE, Allotment, Clock, database_clock


class Ownership:
    def __init__(self, node: str, bus: Bus, clock: Clock = database_clock) -> None:
        self.node, self.database_clock = node, clock
        self.serving: dict[int, int] = {}
        """The epoch of each partition that takes new messages here."""
        self._bus = bus
        self._clock = asyncio.get_running_loop().time
        self._allotment = Allotment(0, [], [])
        self._asked_at = self._adopted_at = self._good_until = self._sure_until = self._clock()

    def adopt(self, allotment: Allotment, asked_at: float, term_s: float) -> None:
        """Counts the term from before the request, so it ends here before the database ends it."""
        self._allotment, self._asked_at, self._good_until = allotment, asked_at, asked_at + term_s
        self._adopted_at, self._sure_until = self._clock(), asked_at + term_s * SURE_SHARE
        self.serving = allotment.held_by(self.node)

    def end(self) -> None:
        self._good_until = self._clock()

    @property
    def is_good(self) -> bool:
        """False while cut off from the other nodes or the database, and after a long pause."""
        return self._bus.connected and self._clock() < self._good_until

    @property
    def is_sure(self) -> bool:
        """False while a renewal is late. If its sessions were cut, the node may be replaced."""
        return self._clock() < self._sure_until

    def epoch_of(self, partition: int) -> int | None:
        """None unless the partition is this node's. That is certain as long as it `is_sure`."""
        return self.serving.get(partition) if self.is_good else None

    def peer_with(self, partition: int) -> str | None:
        owner = self._allotment.leases[partition].node if self.is_good else None
        return None if owner == self.node else owner

    def earliest_ms(self) -> int:
        """A lower bound on the database's clock, off by at most the last renewal's duration."""
        return self._allotment.now + round((self._clock() - self._adopted_at) * 1000)

    def latest_ms(self) -> int:
        """An upper bound on the database's clock."""
        return self._allotment.now + round((self._clock() - self._asked_at) * 1000)

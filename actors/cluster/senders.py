"""Makes a refusal final, though an earlier copy of the command may still be on its way.

That copy may be anywhere: on a connection that the client gave up, in NATS, in a mailbox or in a
transaction, and bound for any stream. All those ways end in the database, so it is stopped there.
"""

from msgspec.structs import astuple

from actors.cluster.ownership import Ownership
from actors.runtime.messages import Sender, Withdrawn
from persistence.db.database import Database
from persistence.nodes import withdrawals
from persistence.streams.rows import Cause


class StampedCause(Cause, frozen=True, kw_only=True):
    sender: str
    stamp: int


class ClusterSender(Sender):
    def __init__(self, name: str, database: Database, ownership: Ownership) -> None:
        self._name, self._database, self._ownership = name, database, ownership
        self._stamp = ownership.earliest_ms()
        self._in_doubt_until: int | None = ownership.latest_ms()
        """Commands stamped up to this time may be in flight, at first from earlier connections."""

    async def start(self) -> None:
        """Reads the clock itself. Two nodes' estimates can differ by more than a client takes to
        reconnect, and the old connection would then have withdrawn the new one."""
        now = await self._database.read(self._ownership.database_clock)
        self._stamp = self._in_doubt_until = now

    def stamp(self, cause: Cause) -> Cause:
        return StampedCause(*astuple(cause), sender=self._name, stamp=self._stamp)

    def note_unknown_outcome(self) -> None:
        # Never ahead of the clock, for the same reason.
        self._in_doubt_until = max(self._in_doubt_until or 0, self._ownership.earliest_ms())

    async def withdraw_earlier(self) -> None:
        if self._in_doubt_until is None:
            return
        stamp = max(self._stamp, self._in_doubt_until) + 1
        if not await self._database.write(withdrawals.withdraw, self._name, self._stamp, stamp):
            raise Withdrawn
        self._stamp, self._in_doubt_until = stamp, None

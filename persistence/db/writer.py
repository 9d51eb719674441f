"""Group commit: what all actors write while the disk is busy shares the next transaction."""

import asyncio
from collections.abc import Sequence
from itertools import chain
from time import perf_counter

from prometheus_client import Counter
from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from persistence.db import features, settings
from persistence.db.changes import Change, apply, apply_and_commit
from persistence.db.database import RECONNECTIONS, Database
from persistence.errors import (
    CommandIdTaken,
    Conflict,
    ParentMissing,
    SeatTaken,
    Unavailable,
    VersionTaken,
    first_line,
)
from persistence.latencies import LatencyHistogram
from persistence.streams import losses
from persistence.streams.rows import Row

WRITES_PER_BATCH = 1024
GATHER_S = 0.004
"""The longest that a batch is held back while more writes keep coming."""
PIPELINED_BATCH = 32
"""This many writes are worth a transaction of their own, if the loop can work on meanwhile."""
WORTH_OVERLAPPING_S = 0.0005
"""About what a transaction costs however little it holds."""
QUIET_TURNS = 8
"""A command takes fewer turns of the loop than this from its socket to the writer."""

_COMMIT_SECONDS = LatencyHistogram("sagwan_commit_seconds", "Time to put one batch on disk")
_FAILURES = Counter("sagwan_commit_failures", "Batches that failed with an unknown result")

# SQLite names the columns of a broken constraint, and PostgreSQL the constraint.
_CONFLICTS = {
    "commits.command_id": CommandIdTaken,
    "commits_by_command_id": CommandIdTaken,
    "commits.version": VersionTaken,
    "commits_by_version": VersionTaken,
    "seats.player_id": SeatTaken,
    "seats_pkey": SeatTaken,
    "heads": ParentMissing,
}


_Write = tuple[Sequence[Change], asyncio.Future[None]]


class Writer:
    """Its queue is bounded by the number of actors, since each has one write in flight."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Write] = []
        self._flushing: asyncio.Task[None] | None = None
        # Not in a cluster: PostgreSQL has no time limit for a client that freezes in the middle of
        # a pipeline, and its locks would hold up the takeover.
        self._is_pipelined = database.url.get_backend_name() == "postgresql" and not database.shared
        self._enough = PIPELINED_BATCH if self._is_pipelined else WRITES_PER_BATCH
        self._had_several = False
        """Whether the last batch held several writes. A lone writer has nobody to wait for."""
        self.failing = False
        """True from when a batch fails with `Unavailable` until a batch succeeds."""
        self.epoch = 0
        """Rises whenever the store may have lost commits. Anything read earlier is then stale."""
        self.withheld: frozenset[str] = frozenset()
        """The formats that must not be written yet: see `persistence.nodes.formats`."""
        self.features = features.Record(database.app)
        self._last_acked: Row | None = None
        self._reconnections = 0
        self._queue_is_stale = False
        """Whether the writes that are queued were decided before a loss of commits was found."""

    def write(self, changes: Sequence[Change]) -> asyncio.Future[None]:
        """Apply all of the changes or none. The future is done when they are on disk.

        It raises `Conflict` if nothing was written, and `Unavailable` if nobody can tell.
        """
        if self._flushing is None:
            self._flushing = asyncio.create_task(self._flush(perf_counter()))
        done: asyncio.Future[None] = self._flushing.get_loop().create_future()
        self._waiting.append((changes, done))
        return done

    async def settle(self) -> None:
        """Returns once no write that was reported as failed can still reach the log.

        PostgreSQL may finish a commit after its connection broke. That connection holds a lock
        until then, which the next one waits for, so any answer on the writing connection is proof.
        """
        if self.failing:
            await self._database.write(settings.ping)

    async def probe(self) -> None:
        """Raises `Unavailable` unless the store takes writes. It also looks for lost commits."""
        await self._database.write(self._probe)
        if self._flushing is None:
            self._queue_is_stale = False

    async def _flush(self, began_at: float | None) -> None:
        """`began_at` is when the first write came to an idle writer."""
        try:
            while self._waiting:
                if self._had_several:
                    await self._gather()
                size = len(self._waiting)
                deciding_s = perf_counter() - began_at if began_at else 0
                if size >= 2 * self._enough and deciding_s > WORTH_OVERLAPPING_S:
                    size //= 2  # Two halves take turns: one is decided while the other is written.
                batch = self._waiting[: min(size, WRITES_PER_BATCH)]
                del self._waiting[: len(batch)]
                began_at, self._had_several = None, len(batch) > 1
                await self._commit(batch)
        finally:
            self._flushing = None

    async def _gather(self) -> None:
        """Lets the work that is under way join the batch. An idle loop passes in microseconds."""
        now, quiet_turns = asyncio.get_running_loop().time, 0
        until = now() + GATHER_S
        while quiet_turns < QUIET_TURNS and now() < until:
            if (count := len(self._waiting)) >= self._enough:
                return
            await asyncio.sleep(0)
            quiet_turns = quiet_turns + 1 if len(self._waiting) == count else 0

    async def _commit(self, batch: list[_Write]) -> None:
        failure: Exception | None = None
        began_at = perf_counter()
        try:
            await self._database.write(self._check_and_apply, [changes for changes, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, Unavailable):
                # One write broke the batch. Bisect to find it, and commit the others in order.
                await self._commit(batch[: len(batch) // 2])
                await self._commit(batch[len(batch) // 2 :])
                return
            failure = _conflict(error) if isinstance(error, IntegrityError) else error
        _COMMIT_SECONDS.observe(perf_counter() - began_at)
        if isinstance(failure, Unavailable):
            self.failing = True
            _FAILURES.inc()
            if self._queue_is_stale:
                batch, self._waiting, self._queue_is_stale = batch + self._waiting, [], False
        elif isinstance(failure, ParentMissing):
            self.epoch += 1
        elif failure is None:
            self.failing = False
            self._last_acked = _last_commit_in(batch) or self._last_acked
        for _, done in batch:
            if done.cancelled():
                continue
            if failure is None:
                done.set_result(None)
            else:
                done.set_exception(failure)

    def _check_and_apply(self, connection: Connection, writes: list[Sequence[Change]]) -> None:
        if self._has_reconnected(connection):
            self._look_for_loss(connection)
        if self._queue_is_stale:
            raise Unavailable("the store has lost commits that these changes may rest on")
        self._apply(connection, writes)

    def _probe(self, connection: Connection) -> None:
        self._has_reconnected(connection)
        self._look_for_loss(connection)
        settings.touch(connection)

    def _has_reconnected(self, connection: Connection) -> bool:
        """A new connection may reach another database server, which may lack recent commits."""
        reconnections = connection.info.get(RECONNECTIONS, 0)
        if reconnections == self._reconnections:
            return False
        self._reconnections = reconnections
        self.epoch += 1
        return True

    def _look_for_loss(self, connection: Connection) -> None:
        """A store that lost any commits has lost the newest, so only that one is checked."""
        row = self._last_acked
        if row is not None and losses.check(connection, row.stream, row.head):
            self._last_acked, self._queue_is_stale = None, True
            self.epoch += 1

    def _apply(self, connection: Connection, writes: list[Sequence[Change]]) -> None:
        (apply_and_commit if self._is_pipelined else apply)(connection, chain(*writes))


def _last_commit_in(batch: list[_Write]) -> Row | None:
    for changes, _ in reversed(batch):
        for _, values in changes:
            if type(values) is Row:
                return values
    return None


def _conflict(error: IntegrityError) -> Conflict:
    constraint = first_line(error)
    kind = next((kind for name, kind in _CONFLICTS.items() if name in constraint), Conflict)
    return kind(constraint)

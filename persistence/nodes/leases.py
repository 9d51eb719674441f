"""Which node owns which partition. The database's row locks and clock decide; nodes only ask."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain
from math import ceil
from typing import Any, NamedTuple

from msgspec.structs import astuple
from sqlalchemy import Connection, bindparam, func, select, text

from events.base import Value
from persistence.db import partitions as partitioning
from persistence.db.changes import Change, Verb, apply, inserts_if_absent, upserts
from persistence.db.database import Database
from persistence.db.schema import heads, leases, nodes, outbox
from persistence.db.writer import Writer
from persistence.errors import StoreError
from persistence.nodes import formats, liveness
from persistence.nodes.attempts import Attempts

Clock = Callable[[Connection], int]
Evidence = Callable[[Connection, str, str, int], bool]
"""Takes what `liveness.has_died` does."""

SURE_SHARE = 0.3
"""For this share of its term a node is not replaced, even if it seems to have died."""

_report, _add_lease = upserts(nodes), inserts_if_absent(leases)
_STILL_HELD = (
    select(leases.c.partition, leases.c.epoch)
    .join(nodes, nodes.c.node == leases.c.node)
    .where(nodes.c.node == bindparam("node"))
    # A takeover first deletes the node's row, so none can come between this check and our commit.
    # Locking the leases instead would write a record to the WAL for each of them.
    .with_for_update(read=True, of=nodes)
)
_OVERDUE = select(nodes.c.node, nodes.c.expires_at, nodes.c.sure_until).where(
    func.coalesce(nodes.c.sure_until, nodes.c.expires_at) < bindparam("now")
)
_LOCK_UNLESS_ACTIVE = (
    select(nodes.c.node)
    .filter_by(node=bindparam("node"), expires_at=bindparam("expires_at"))
    .with_for_update(skip_locked=True)
)


class Load(Value, frozen=True):
    url: str = ""
    connections: int = 0
    actors: int = 0


class Lease(NamedTuple):
    node: str | None
    epoch: int


class Allotment(NamedTuple):
    now: int
    """By the database's clock."""
    nodes: list[str]
    leases: list[Lease]
    """By partition."""

    def held_by(self, node: str) -> dict[int, int]:
        """The partitions that this node holds, each with its lease's epoch."""
        return {p: lease.epoch for p, lease in enumerate(self.leases) if lease.node == node}

    def share_of(self, node: str) -> int:
        return len(range(self.nodes.index(node), len(self.leases), len(self.nodes)))


class Fenced(StoreError):
    """This node has been replaced, so nothing was written."""


def database_clock(connection: Connection) -> int:
    now = text("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint")
    return int(connection.execute(now).scalar_one())


def lay_out(connection: Connection) -> None:
    """Gives each partition a row. A store is made with those of 64, and a backup holds none."""
    count = partitioning.count(connection)
    connection.execute(leases.delete().where(leases.c.partition >= count))
    missing = set(range(count)).difference(connection.scalars(select(leases.c.partition)))
    apply(connection, [_add_lease(partition, None, 0) for partition in sorted(missing)])


def renew(
    connection: Connection,
    clock: Clock,
    node: str,
    load: Load,
    term_ms: int,
    projections: str | None = None,
    has_died: Evidence = liveness.has_died,
) -> Allotment:
    """Extend the node's term, free dead or expired nodes' partitions, and claim a fair share."""
    now, sure_ms = clock(connection), ceil(term_ms * SURE_SHARE)
    liveness.vouch(connection, node, now)
    abilities = formats.recorded(connection), now + sure_ms, projections
    apply(connection, [_report(node, now + term_ms, *astuple(load), *abilities)])
    for other, expires_at, sure_until in connection.execute(_OVERDUE, {"now": now}).all():
        is_gone = expires_at < now or has_died(connection, node, other, sure_until - sure_ms)
        as_seen = {"node": other, "expires_at": expires_at}
        if is_gone and connection.scalar(_LOCK_UNLESS_ACTIVE, as_seen):
            leave(connection, other)
    allotment = _read(connection, now)
    wanted = allotment.share_of(node) - len(allotment.held_by(node))
    if wanted <= 0 or all(lease.node for lease in allotment.leases):
        return allotment
    free = select(leases.c.partition).where(leases.c.node.is_(None)).order_by(leases.c.partition)
    claimed = connection.scalars(free.limit(wanted).with_for_update(skip_locked=True)).all()
    claim = leases.update().where(leases.c.partition.in_(claimed))
    connection.execute(claim.values(node=node, epoch=leases.c.epoch + 1))
    return _read(connection, now)


def lease_of(connection: Connection, partition: int) -> Lease:
    found = select(leases.c.node, leases.c.epoch).where(leases.c.partition == partition)
    return Lease(*connection.execute(found).one())


def release(connection: Connection, node: str, partitions: Collection[int]) -> None:
    mine = (leases.c.node == node) & leases.c.partition.in_(partitions)
    connection.execute(leases.update().where(mine).values(node=None))


def leave(connection: Connection, node: str) -> None:
    """The only way to take another node's leases. It waits for that node's open transaction."""
    connection.execute(nodes.delete().where(nodes.c.node == node))
    connection.execute(leases.update().where(leases.c.node == node).values(node=None))


def disband(connection: Connection) -> None:
    """Ends the cluster, as a lone server starts.

    A node that is still running must then claim its leases again, which reloads its actors.
    """
    for node in connection.scalars(select(nodes.c.node)).all():
        leave(connection, node)


def _read(connection: Connection, now: int) -> Allotment:
    live = sorted(connection.scalars(select(nodes.c.node)))
    owners = select(leases.c.node, leases.c.epoch).order_by(leases.c.partition)
    return Allotment(now, live, [Lease(*found) for found in connection.execute(owners)])


class FencedWriter(Writer):
    """Writes a stream only in a transaction that finds this node's lease on it unchanged."""

    def __init__(self, database: Database, node: str) -> None:
        super().__init__(database)
        self.node = node
        self.epochs: Mapping[int, int] = {}
        """Replaced, never changed in place: the writing thread reads it."""
        self.attempts = Attempts()

    def _apply(self, connection: Connection, writes: list[Sequence[Change]]) -> None:
        if partitions := set(map(self._database.partition_of, _streams_written(writes))):
            believed = self.epochs
            held = dict(connection.execute(_STILL_HELD, {"node": self.node}).all())
            for partition in partitions:
                if partition not in held or held[partition] != believed.get(partition):
                    raise Fenced(f"this node no longer holds partition {partition}")
            self.attempts.note(_heads_moved(writes))
        super()._apply(connection, writes)


def _heads_moved(writes: list[Sequence[Change]]) -> Iterator[Any]:
    return (values[:2] for statement, values in chain(*writes) if statement.table is heads)


def _streams_written(writes: list[Sequence[Change]]) -> Iterator[str]:
    """The streams whose head is moved or whose letter is removed: each such row's first value."""
    for statement, values in chain(*writes):
        if statement.table is heads or (
            statement.table is outbox and statement.verb is Verb.DELETE
        ):
            yield str(values[0])

"""How far each partition is projected, while the nodes of a cluster share the work.

`projection_progress` then holds the least of it, so its readers need not know of shares. Locks are
taken on that row first and then by partition, or else without waiting, so nobody deadlocks.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select

from persistence.db import driver
from persistence.db.changes import apply, inserts
from persistence.db.schema import leases, nodes
from persistence.projector import ledger, scan
from persistence.projector.ledger import Progress, progress, shares
from persistence.streams import tail
from persistence.streams.tail import Position


class Claim(NamedTuple):
    epochs: dict[int, int]
    """Those of the node's leases, by partition."""
    step: int
    position: Position
    """The least of those partitions' positions."""
    rebuilt_to: dict[int, str]
    """For those that are being rebuilt."""
    end: Position
    """Their earlier owners wrote nothing after this."""


def _locked(*only: ColumnElement[bool]) -> Select[Any]:
    return select(shares.c.partition).where(*only).order_by(shares.c.partition).with_for_update()


_add = inserts(shares)
_IS_CLAIMED = (shares.c.node == bindparam("claimant")) & (shares.c.step == bindparam("old_step"))
_ADVANCE = shares.update().where(shares.c.partition.in_(_locked(_IS_CLAIMED)))
_ANY = select(shares.c.partition).limit(1)
_STATE = select(func.min(shares.c.catalog), func.count(), func.count().filter(_IS_CLAIMED))
_EPOCHS = select(leases.c.partition, leases.c.epoch).where(leases.c.node == bindparam("node"))
_CATALOGS = select(nodes.c.projections).distinct()
_SUMMARY = """
    SELECT txid, id, (SELECT min(rebuilt_to) FROM projection_shares),
        (SELECT CAST(sum(rebuilt) AS BIGINT) FROM projection_shares)
    FROM projection_shares ORDER BY txid, id LIMIT 1
"""
_SUM_UP = f"UPDATE projection_progress SET (txid, id, rebuilt_to, rebuilt) = ({_SUMMARY})"
_UNLESS_BUSY = select(progress.c.step).with_for_update(skip_locked=True)


def can_split(connection: Connection, catalog: str) -> bool:
    """Whether every node has the catalog with this fingerprint."""
    return all(theirs == catalog for theirs in connection.scalars(_CATALOGS))


def split(connection: Connection, catalog: str, partitions: int) -> None:
    merge(connection)
    now = ledger.read_progress(connection)
    if now.rebuilt_to is not None and not now.to_rebuild:
        connection.execute(progress.update().values(to_rebuild=scan.count_commits(connection)))
    start = catalog, None, 0, *now.position, now.rebuilt_to
    apply(connection, [_add(p, *start, 0 if p else now.rebuilt) for p in range(partitions)])


def merge(connection: Connection) -> None:
    """Leaves `projection_progress` to one projector."""
    interrupt(connection)
    connection.execute(shares.delete())


def interrupt(connection: Connection) -> None:
    """Waits for every projector's write, and makes its next one fail."""
    connection.execute(progress.update().values(step=progress.c.step + 1))
    connection.execute(shares.update().where(shares.c.partition.in_(_locked())).values(node=None))


def exist(connection: Connection) -> bool:
    return connection.execute(_ANY).first() is not None


def state(connection: Connection, node: str, step: int) -> tuple[str | None, int, int]:
    """The catalog that the shares are for, their number, and how many bear the node's claim."""
    catalog, count, claimed = connection.execute(_STATE, {"claimant": node, "old_step": step}).one()
    return catalog, count, claimed


def epochs_of(connection: Connection, node: str) -> dict[int, int]:
    return dict(connection.execute(_EPOCHS, {"node": node}).all())


def claim(connection: Connection, node: str, catalog: str) -> Claim:
    """Takes the shares of the node's partitions. Their last projector's next write fails."""
    epochs = epochs_of(connection, node)
    own = shares.c.partition.in_(epochs) & (shares.c.catalog == catalog)
    found = connection.execute(_locked(own).with_only_columns(shares)).all()
    if not epochs or len(found) != len(epochs):
        raise ledger.Overtaken
    step = connection.execute(select(func.max(shares.c.step))).scalar_one() + 1
    connection.execute(shares.update().where(own).values(node=node, step=step))
    position = min(Position(row.txid, row.id) for row in found)
    rebuilt_to = {row.partition: row.rebuilt_to for row in found if row.rebuilt_to is not None}
    return Claim(epochs, step, position, rebuilt_to, tail.newest(connection))


def advance(connection: Connection, node: str, count: int, to: Progress) -> None:
    """Raises `Overtaken` unless all of the node's `count` shares are as it left them."""
    moves = {"claimant": node, "old_step": to.step - 1, "step": to.step} | to.position._asdict()
    if connection.execute(_ADVANCE, moves).rowcount != count:
        raise ledger.Overtaken


def note_rebuilt(
    connection: Connection, partitions: Collection[int], to: str | None, commits: int
) -> None:
    change, partition = shares.update(), shares.c.partition
    connection.execute(change.where(partition.in_(partitions)).values(rebuilt_to=to))
    more = shares.c.rebuilt + commits
    connection.execute(change.where(partition == min(partitions)).values(rebuilt=more))


def is_summed_up(connection: Connection, now: Progress) -> bool:
    return driver.execute(connection, _SUMMARY, ()) == [
        (*now.position, now.rebuilt_to, now.rebuilt)
    ]


def sum_up(connection: Connection) -> None:
    """Brings `projection_progress` up to date, unless another node is doing so."""
    if connection.execute(_UNLESS_BUSY).first():
        connection.exec_driver_sql(_SUM_UP)

"""The projector's own tables: how far it has come, and what it had to leave out."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    LargeBinary,
    MetaData,
    Table,
    Text,
    bindparam,
    cast,
    exists,
    func,
    inspect,
    select,
    union,
    update,
)

from persistence.db import driver
from persistence.db.bulk import all_rows
from persistence.db.changes import Change, apply, deletes, upserts
from persistence.db.schema import commits, quarantine
from persistence.streams import tail
from persistence.streams.rows import Row
from persistence.streams.tail import Position
from rules.text import worded

metadata = MetaData()

progress = Table(
    "projection_progress",
    metadata,
    Column("step", BigInteger, nullable=False),
    Column("txid", BigInteger, nullable=False),
    Column("id", BigInteger, nullable=False),
    Column("edition", Text, nullable=False),
    Column("rebuilt_to", Text),
    Column("rebuilt", BigInteger, nullable=False),
    Column("to_rebuild", BigInteger, nullable=False),
)

cursors = Table(
    "projection_cursors",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("hash", LargeBinary, nullable=False),
    Column("memory", Text, nullable=False),
)

problems = Table(
    "projection_problems",
    metadata,
    Column("stream", Text, primary_key=True),
    # `DAMAGE`, `QUARANTINE`, `TOO_NEW`, or the name of the projection that failed.
    Column("cause", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("problem", Text, nullable=False),
)
DAMAGE, QUARANTINE, TOO_NEW = worded("damage"), worded("quarantine"), "newer release"

# Streams to fold afresh.
queue = Table(
    "projection_queue",
    metadata,
    Column("stream", Text, primary_key=True),
    Column("reason", Text, nullable=False),
)

# Empty unless the nodes of a cluster share the work: see `shares.py`.
shares = Table(
    "projection_shares",
    metadata,
    Column("partition", BigInteger, primary_key=True, autoincrement=False),
    Column("catalog", Text, nullable=False),
    Column("node", Text),
    Column("step", BigInteger, nullable=False),
    Column("txid", BigInteger, nullable=False),
    Column("id", BigInteger, nullable=False),
    Column("rebuilt_to", Text),
    Column("rebuilt", BigInteger, nullable=False),
)

put_cursor, drop_cursor = upserts(cursors), deletes(cursors)
put_problem, drop_problems = upserts(problems), deletes(problems, "stream")
enqueue, dequeue = upserts(queue), deletes(queue)


class Progress(NamedTuple):
    step: int
    """Rises with every write. A writer passes the step that it read, to detect a rival."""
    txid: int
    id: int
    edition: str
    rebuilt_to: str | None
    """The last stream that a rebuild has finished. None unless one is under way."""
    rebuilt: int
    to_rebuild: int
    """A rebuild's progress and its total, in commits."""

    @property
    def position(self) -> Position:
        """Every commit up to here is in the tables, or its stream waits to be folded afresh."""
        return Position(self.txid, self.id)


class Cursor(NamedTuple):
    stream: str
    version: int
    hash: bytes
    memory: str


class Problem(NamedTuple):
    stream: str
    cause: str
    version: int
    problem: str


Link = tuple[str, int, bytes]
"""A commit's stream, version and hash."""


class Overtaken(Exception):
    """Another projector wrote since the read, or the store lost commits. Nothing was written."""


_PROGRESS = select(progress)
_ADVANCE = update(progress).where(progress.c.step == bindparam("old_step"))
_HASH_AT = select(commits.c.hash).filter_by(txid=bindparam("txid"), id=bindparam("id"))
_held = select(problems.c.stream).where(problems.c.cause == QUARANTINE)
_WAITING = union(
    # The queue waits during a rebuild, which refolds most of its streams anyway, and faster.
    select(queue.c.stream).where(exists().where(progress.c.rebuilt_to.is_(None))),
    select(quarantine.c.stream).where(quarantine.c.stream.not_in(_held)),
    _held.where(problems.c.stream.not_in(select(quarantine.c.stream))),
).limit(bindparam("limit"))
_folded = select(cast(cursors.c.version, BigInteger)).where(cursors.c.stream == commits.c.stream)
_PAST_ITS_CURSOR = commits.c.version > func.coalesce(_folded.scalar_subquery(), 0)
# Only the last hash of an archive is at hand. But it was projected before it was archived.
# A log that has lost its unique index may hold a version twice.
_LACKING = """SELECT 1 FROM ({values}) AS link WHERE coalesce(
    (SELECT max(CAST(hash = link.column3 AS INTEGER)) = 1 FROM commits
        WHERE stream = link.column1 AND version = link.column2),
    (SELECT last_version > link.column2 OR hash = link.column3 FROM archives
        WHERE stream = link.column1 AND last_version >= link.column2 ORDER BY last_version LIMIT 1)
) IS NOT TRUE LIMIT 1"""
_CURSORS = select(cursors).where(cursors.c.stream.in_(bindparam("streams", expanding=True)))


def is_begun(connection: Connection) -> bool:
    """False until the tables are installed, and if somebody has dropped or emptied this one."""
    installed = inspect(connection).has_table(progress.name)
    return installed and connection.execute(_PROGRESS).first() is not None


def has_shares_table(connection: Connection) -> bool:
    """The first release does not make it, and drops it."""
    return inspect(connection).has_table(shares.name)


def read_progress(connection: Connection) -> Progress:
    return Progress._make(connection.execute(_PROGRESS).one())


def has_reached(connection: Connection, goal: Position) -> bool:
    now = read_progress(connection)
    return now.position >= goal and now.rebuilt_to is None and not waiting(connection, 1)


def advance(connection: Connection, to: Progress, changes: Iterable[Change]) -> None:
    """Stores the progress. A second node waits for the row's lock, then gets `Overtaken`."""
    if connection.execute(_ADVANCE, to._asdict() | {"old_step": to.step - 1}).rowcount != 1:
        raise Overtaken
    apply(connection, changes)


def holds(connection: Connection, links: Collection[Link]) -> bool:
    """Whether the log has these commits. Their hashes also prove all earlier ones."""
    return not any(driver.execute_for(connection, _LACKING, links))


def hash_at(connection: Connection, position: Position) -> bytes | None:
    found: bytes | None = connection.scalar(_HASH_AT, position._asdict())
    return found


def waiting(connection: Connection, limit: int) -> list[str]:
    """The streams that were queued, and those that have entered or left quarantine."""
    return list(connection.scalars(_WAITING, {"limit": limit}))


def unfolded(
    connection: Connection, after: Position, through: Position, limit: int
) -> list[tuple[Position, Row]]:
    if connection.dialect.name == "postgresql":
        # A plan that was cached while the cursors table was small would scan it for each commit.
        connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")
    return tail.read_unarchived(connection, after, limit, _PAST_ITS_CURSOR, last=through)


def cursors_of(connection: Connection, streams: Collection[str]) -> list[Cursor]:
    found = all_rows(connection, _CURSORS, streams=list(streams))
    return [Cursor._make(row) for row in found]


def too_new(connection: Connection) -> list[str]:
    """The streams that stopped at an event which the projecting release did not know."""
    return list(connection.scalars(select(problems.c.stream).where(problems.c.cause == TOO_NEW)))


def problems_of(connection: Connection, streams: Collection[str]) -> list[Problem]:
    found = connection.execute(select(problems).where(problems.c.stream.in_(streams)))
    return [Problem._make(row) for row in found]

"""Finds rows that differ from a fresh fold of the log."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sqlalchemy import Connection, inspect, select

from events.streams import id_of, kind_of
from persistence import tail
from persistence.database import Database
from persistence.projector import ledger, scan
from persistence.projector.catalog import Catalog, builtin
from persistence.projector.folding import Folding
from persistence.schema import commits, heads

STREAMS_PER_READ = 100
MOST_WAITING = 10_000


class Drift(NamedTuple):
    stream: str
    version: int
    """How far the stream has been projected."""
    problem: str


def drifted(database: Database, progress: Callable[[int], None] | None = None) -> Iterator[Drift]:
    """Safe beside a live server: a stream's rows, cursor and commits are read at one moment.

    It holds one stream's rows at a time. Being behind is not drift, and neither is damage to the
    log itself, which a check of the log names better. `requests.refold` mends what it finds.
    `progress` is told how many more streams are done.
    """
    catalog = builtin()
    with database.reading() as connection:
        present = inspect(connection).get_table_names()
        if ledger.progress.name not in present:
            return
        if ledger.read_progress(connection).edition != catalog.edition:
            return  # The next start rebuilds all.
        if missing := [layout.name for layout in catalog.layouts if layout.name not in present]:
            yield from (Drift("", 0, f"the projection {name} is missing") for name in missing)
            return
        for stream in set(scan.strays(connection, catalog)):
            yield Drift(stream, 0, "projections hold rows of it, but the log has no such stream")
    listing = select(heads.c.stream).order_by(heads.c.stream).limit(STREAMS_PER_READ)
    streams = [""]
    while streams:
        with database.reading() as connection:
            streams = list(connection.scalars(listing.where(heads.c.stream > streams[-1])))
            found = [
                drift
                for stream in _settled(connection, streams)
                for drift in _compare(connection, catalog, stream)
            ]
        yield from found
        if progress is not None:
            progress(len(streams))


def _settled(connection: Connection, streams: list[str]) -> list[str]:
    """Leave out those that the projector is about to fold afresh."""
    if (rebuilt_to := ledger.read_progress(connection).rebuilt_to) is not None:
        done = select(heads.c.stream).where(heads.c.stream <= rebuilt_to)
        streams = list(connection.scalars(done.where(heads.c.stream.in_(streams))))
    queued = select(ledger.queue.c.stream).where(ledger.queue.c.stream.in_(streams))
    waiting = {*connection.scalars(queued), *ledger.waiting(connection, MOST_WAITING)}
    return [stream for stream in streams if stream not in waiting]


def _compare(connection: Connection, catalog: Catalog, stream: str) -> Iterator[Drift]:
    if kind_of(stream) not in catalog.followers:
        return
    cursor = next(iter(ledger.cursors_of(connection, [stream])), None)
    version = cursor.version if cursor else 0
    problems = ledger.problems_of(connection, stream)
    fresh = Folding.of_log(connection, catalog, stream, None if problems else version)
    expected = fresh.rows()
    if any(problem.cause in (ledger.DAMAGE, ledger.QUARANTINE) for problem in fresh.problems):
        return
    for problem in problems:
        where = f"projections leave it out ({problem.cause}): {problem.problem}"
        yield Drift(stream, problem.version, where)
    if problems:
        return
    if _was_skipped(connection, stream, version + 1) or cursor not in (None, fresh.cursor()):
        yield Drift(stream, version, "the projections' cursor does not match the log")
    for layout in catalog.layouts:
        if layout.follows == kind_of(stream):
            stored = connection.execute(select(layout.table).where(layout.owner == id_of(stream)))
            if set(map(tuple, stored)) != {tuple(row) for of, row in expected if of is layout}:
                yield Drift(stream, version, f"the projection {layout.name} differs from the log")


def _was_skipped(connection: Connection, stream: str, version: int) -> bool:
    query = select(commits.c.txid, commits.c.id)
    found = connection.execute(query.filter_by(stream=stream, version=version)).first()
    return found is not None and tail.Position(*found) <= ledger.read_progress(connection).position

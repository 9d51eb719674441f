"""What is wrong with the streams behind a page, at a cost that does not grow with them.

A state comes from a snapshot, and a timeline from projections, so neither meets old damage.
"""

from collections.abc import Callable, Collection, Iterable, Iterator

from sqlalchemy import Connection, select

from events.base import Commit, Value
from events.streams import id_of, room_id_of, room_stream
from persistence.db.schema import quarantine
from persistence.errors import Damaged, TooNew, Unreachable
from persistence.integrity import traces
from persistence.projector import ledger
from persistence.streams import log

MOST_COMMITS = 10_000
"""That one check reads, from the ends of its streams."""


class Fault(Value, frozen=True):
    stream: str
    version: int
    problem: str
    quarantined: bool = False


class Health(Value, frozen=True):
    damage: list[Fault]
    is_partial: bool
    """Whether some commits were not read: there were too many, or an archive is out of reach."""


def check(
    connection: Connection,
    streams: Collection[str],
    others: Iterable[str] = (),
    *,
    refers_to: Callable[[Commit], Iterable[str]] = lambda _: (),
    most: int = MOST_COMMITS,
) -> Health:
    """Reads the commits of `streams`. Of `others`, and of those that the commits refer to, it
    reports only the damage that is known already."""
    concerned, found, is_partial = {*streams, *others}, dict[str, Fault](), False
    versions = log.versions_of(connection, streams)
    # The shortest first, so that what they leave of their share goes to the longer.
    ends = sorted((end if isinstance(end := versions.get(one), int) else 0, one) for one in streams)
    for number, (end, stream) in enumerate(ends):
        count = min(end, most // (len(ends) - number))
        most, is_partial = most - count, is_partial or count < end
        try:
            for commit in _commits_after(connection, stream, end - count):
                concerned.update(refers_to(commit))
        except Damaged as damage:
            found[stream] = Fault(stream, damage.version, damage.problem)
        except (TooNew, Unreachable):
            is_partial = True
    known = {one.stream: one for one in _known(connection) if _is_among(one.stream, concerned)}
    return Health(list((found | known).values()), is_partial)


def _commits_after(connection: Connection, stream: str, version: int) -> Iterator[Commit]:
    start = log.head_at(connection, stream, version)
    for commits, _ in log.stretches(connection, stream, start, log.NO_END, log.NO_END):
        yield from commits
    if log.recorded_head(connection, stream) is None:
        traces.require_unborn(connection, stream)


def _known(connection: Connection) -> Iterator[Fault]:
    """What the projector has met, and then what is in quarantine."""
    if ledger.is_begun(connection):
        query = select(*ledger.problems.c["stream", "version", "problem"])
        yield from (Fault(*row) for row in connection.execute(query.filter_by(cause=ledger.DAMAGE)))
    query = select(*quarantine.c["stream", "version", "problem"])
    for stream, version, problem in connection.execute(query):
        yield Fault(stream, version, problem, quarantined=True)


def _is_among(stream: str, streams: set[str]) -> bool:
    """A companion, such as a boss, has the id of its match, and goes with that match's room."""
    return stream in streams or room_stream(room_id_of(id_of(stream))) in streams

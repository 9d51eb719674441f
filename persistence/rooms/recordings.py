"""A match as it was played: its room's commits and its companion's, read with every hash checked.

The projections only say where to look first, so a match can be watched while they lag or are
rebuilt.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from sqlalchemy import BigInteger, Connection, bindparam, inspect, select

from events.base import Commit
from events.match import MatchEnded, MatchStarted
from events.streams import room_id_of, room_stream
from persistence.apps import app_of
from persistence.archive import reading
from persistence.db.schema import commits
from persistence.errors import Damaged
from persistence.projector.catalog import catalog_of, table_of
from persistence.rooms.steps import steps
from persistence.streams import log

COMMITS_PER_PAGE = 1000
EVENTS_PER_PAGE = 20_000

Opening = tuple[Commit, MatchStarted]

_AT_ZERO = (
    select(commits.c.version)
    .where(commits.c.stream == bindparam("stream"), commits.c.t == 0)
    .where(commits.c.version <= bindparam("last", type_=BigInteger))
    .order_by(commits.c.version.desc())
    .limit(1)
)


@dataclass
class Page:
    after: int
    """The room's last version in this page. The next page starts after it."""
    commits: list[Commit] = field(default_factory=list)
    """A companion's commit follows the room's commit from the same transaction."""
    full: bool = False
    ended: bool = False
    damage: Damaged | None = None
    """Why nothing after `commits` can be trusted."""


def opening_of(connection: Connection, match_id: str) -> Opening | None:
    damage = None
    stream = room_stream(room_id_of(match_id))
    for version in chain(_projected_start(connection, match_id), _at_zero(connection, stream)):
        try:
            opening = _opening_in(connection, stream, version)
        except Damaged as error:  # It may be in another match, and must not hide this one.
            damage = error
            continue
        if opening and opening[1].match_id == match_id:
            return opening
    if damage:
        raise damage
    return None


def whole(connection: Connection, match_id: str) -> Iterator[list[Commit]]:
    """Each commit of the room from the match's start to its end, with its companion's if any."""
    if (opening := opening_of(connection, match_id)) is not None:
        for step in _steps(connection, match_id, opening[0].version - 1):
            yield step
            if _ends(step[0]):
                return


def page_of(connection: Connection, match_id: str, after: int | None = None) -> Page | None:
    """The first page, or the one that follows `after`. None if that is not in such a match."""
    if after is None:
        if (opening := opening_of(connection, match_id)) is None:
            return None
        return _filled(Page(opening[0].version - 1), connection, match_id)
    stream = room_stream(room_id_of(match_id))
    last = _commit(connection, stream, after)
    if last is None or last.t is None or _match_at(connection, stream, after) != match_id:
        return None
    return Page(after, ended=True) if _ends(last) else _filled(Page(after), connection, match_id)


def has_ended(connection: Connection, match_id: str) -> bool:
    """True also for one that its room has never played."""
    stream = room_stream(room_id_of(match_id))
    head = log.recorded_head(connection, stream)
    if head is None or (last := _commit(connection, stream, head.version)) is None:
        return False
    return last.t is None or _ends(last) or _match_at(connection, stream, head.version) != match_id


def _match_at(connection: Connection, stream: str, version: int) -> str | None:
    """The id of the last match that the room had started by this version."""
    for earlier in _at_zero(connection, stream, version):
        if opening := _opening_in(connection, stream, earlier):
            return opening[1].match_id
    return None


def _filled(page: Page, connection: Connection, match_id: str) -> Page:
    events = 0
    try:
        for step in _steps(connection, match_id, page.after):
            page.commits += step
            page.after = step[0].version
            page.ended = _ends(step[0])
            events += sum(len(commit.events) for commit in step)
            if page.ended:
                break
            if len(page.commits) >= COMMITS_PER_PAGE or events >= EVENTS_PER_PAGE:
                page.full = True
                break
    except Damaged as error:
        page.damage = error
    return page


def _ends(commit: Commit) -> bool:
    return any(isinstance(event, MatchEnded) for event in commit.events)


def _steps(connection: Connection, match_id: str, after: int) -> Iterator[list[Commit]]:
    for step in steps(connection, room_stream(room_id_of(match_id)), match_id, after + 1):
        yield [entry.commit for entry in step if entry is not None]


def _commit(connection: Connection, stream: str, version: int) -> Commit | None:
    head = log.recorded_head(connection, stream)
    if head is None or not 0 < version <= head.version:
        return None
    return next((entry.commit for entry in log.walk_from(connection, stream, version, 1)), None)


def _projected_start(connection: Connection, match_id: str) -> list[int]:
    """Where the projections say that the match starts. It is a hint, to check against the log."""
    if "matches" not in catalog_of(app_of(connection)).readable:
        return []
    matches = table_of(connection, "matches")
    if "first_version" not in matches.c or not inspect(connection).has_table(matches.name):
        return []
    return list(connection.scalars(select(matches.c.first_version).filter_by(match_id=match_id)))


def _at_zero(connection: Connection, stream: str, last: int = log.NO_END) -> Iterator[int]:
    """The versions whose match clock is 0, where a match may start. No events are decoded.

    The newest come first, since a match that the projections lack has most likely just begun.
    """
    while version := connection.scalar(_AT_ZERO, {"stream": stream, "last": last}):
        yield version
        last = version - 1
    yield from (mark.version for mark in reading.backwards(connection, stream, last) if mark.t == 0)


def _opening_in(connection: Connection, stream: str, version: int) -> Opening | None:
    commit = _commit(connection, stream, version)
    if commit is None:
        return None
    return next(((commit, e) for e in commit.events if isinstance(e, MatchStarted)), None)

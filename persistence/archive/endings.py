"""Where a stream's next archive ends. Only what has ended, and is old enough, is archived."""

from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, cast, func, select

from events.base import Event
from events.match import MatchEnded, MatchStarted
from events.room import RoomClosed
from events.streams import id_of, kind_of, room_id_of
from persistence.apps import app_of
from persistence.db.schema import commits, open_rooms
from persistence.rooms import recordings
from persistence.streams import log, tail
from persistence.streams.replay import replay_of
from persistence.streams.tail import Position
from rules.features.app import App
from rules.room.state import Room


class Horizon(NamedTuple):
    """A commit is old if neither its time nor its place in the log is beyond these."""

    at: int
    position: Position


def kinds(app: App) -> set[str]:
    """The kinds of stream that can end."""
    ending = {name for name, feature in app.features.items() if feature.can_end}
    companions = {mode.companion.kind for mode in app.rooms.modes.values() if mode.companion}
    return {"room", *companions, *ending}


def next_end(connection: Connection, stream: str, after: int, horizon: Horizon) -> int | None:
    """The last version of the first thing after the version `after` that has ended."""
    head = log.recorded_head(connection, stream)
    if head is None or not isinstance(head.version, int) or head.version <= after:
        return None
    if kind_of(stream) == "room":
        return _in_room(connection, stream, after, head.version, horizon)
    is_ready = _is_old(connection, stream, head.version, horizon) and _has_ended(connection, stream)
    return head.version if is_ready else None


def companion_in(app: App, state: object) -> str | None:
    """The companion of the last match in a room's state, if that match has ended.

    It may have no commit since the run that last found its match in play.
    """
    if not isinstance(state, Room) or state.match is None or state.running_match:
        return None
    companion = app.rooms.modes[state.mode].companion
    return companion.stream(state.match.id) if companion else None


def _has_ended(connection: Connection, stream: str) -> bool:
    app = app_of(connection)
    if not app.is_companion(stream):
        return app.features[kind_of(stream)].has_ended(replay_of(connection, stream).state)
    status = select(open_rooms.c.status).filter_by(room_id=room_id_of(id_of(stream)))
    # The status comes first, since the log of a room that is not playing may be in a bucket.
    is_playing = connection.scalar(status) == "playing"
    return not is_playing or recordings.has_ended(connection, id_of(stream))


def _in_room(
    connection: Connection, stream: str, after: int, head: int, horizon: Horizon
) -> int | None:
    """A match goes with the lobby before it, and a room's last match with its closing too."""
    end = None
    if (start := _next_in_match(connection, stream, after)) is not None:
        end = _end_of_match(connection, stream, start, head)
        if end is None or not _is_old(connection, stream, end, horizon):
            return None
        if _next_in_match(connection, stream, end) is not None:
            return end
    is_old = _is_old(connection, stream, head, horizon)
    return head if is_old and _holds(connection, stream, head, RoomClosed) else end


def _next_in_match(connection: Connection, stream: str, after: int) -> int | None:
    """Only the commits of a match have a `t`, which is 0 at its start."""
    found = _first(connection, stream, after, commits.c.t.is_not(None))
    return found[0] if found else None


def _end_of_match(connection: Connection, stream: str, version: int, head: int) -> int | None:
    """The last version of the match that this one is in. None while it is in play."""
    while found := _first(connection, stream, version, func.coalesce(commits.c.t, 0) == 0):
        version, t = found
        if t is None or _holds(connection, stream, version, MatchStarted):
            return version - 1
    return head if _holds(connection, stream, head, MatchEnded, RoomClosed) else None


def _first(
    connection: Connection, stream: str, after: int, condition: ColumnElement[bool]
) -> tuple[int, int | None] | None:
    """The version and the `t` of the first such commit."""
    query = select(cast(commits.c.version, BigInteger).label("found"), commits.c.t).where(
        commits.c.stream == stream, commits.c.version.between(after + 1, 2**31 - 1), condition
    )
    found = connection.execute(query.order_by(commits.c.version).limit(1)).first()
    return (found[0], found[1]) if found else None


def _holds(connection: Connection, stream: str, version: int, *kinds: type[Event]) -> bool:
    found = log.read(connection, stream, version - 1, 1)
    return any(isinstance(event, kinds) for commit in found for event in commit.events)


def _is_old(connection: Connection, stream: str, version: int, horizon: Horizon) -> bool:
    query = select(commits.c.id).filter_by(stream=stream, version=version)
    query = query.where(commits.c.at <= horizon.at, tail.through(connection, horizon.position))
    return connection.scalar(query) is not None

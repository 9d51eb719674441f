"""One fight's commits, out of the stream of a room that may have played many."""

from collections.abc import Iterator

from sqlalchemy import Connection

from events.base import Commit
from persistence.rooms import recordings


def room_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    return (step[0] for step in recordings.whole(connection, match_id))


def boss_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    return (commit for step in recordings.whole(connection, match_id) for commit in step[1:])

"""One side of a fight, kept for older programs. `recordings.whole` gives both."""

from collections.abc import Iterator

from sqlalchemy import Connection

from events.base import Commit
from persistence.rooms import recordings


def room_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    return (step[0] for step in recordings.whole(connection, match_id))


def boss_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    return (commit for step in recordings.whole(connection, match_id) for commit in step[1:])

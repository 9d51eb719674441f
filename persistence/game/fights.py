"""One match's commits, out of the stream of a room that may have played many."""

from collections.abc import Iterator

from sqlalchemy import Connection

from events.base import Commit
from events.match import MatchEnded
from events.streams import boss_stream
from persistence.rooms import recordings
from persistence.streams import log


def room_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    """From the commit that started the match to the one that ended it, with every hash checked."""
    if (opening := recordings.opening_of(connection, match_id)) is None:
        return
    for _, _, commit in log.walk_from(connection, opening[0].stream, opening[0].version):
        yield commit
        if any(isinstance(event, MatchEnded) for event in commit.events):
            return


def boss_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    return (entry.commit for entry in log.walk_from(connection, boss_stream(match_id), 1))

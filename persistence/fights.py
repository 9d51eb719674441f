"""One match's commits, out of the stream of a room that may have played many."""

from collections.abc import Iterator
from itertools import dropwhile

from sqlalchemy import Connection

from events.base import Commit
from events.match import MatchEnded, MatchStarted
from events.streams import boss_stream, room_id_of, room_stream
from persistence import log
from persistence.rows import Head


def room_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    """From the commit that started the match to the one that ended it, with every hash checked."""

    def is_earlier(commit: Commit) -> bool:
        return not any(
            isinstance(e, MatchStarted) and e.match_id == match_id for e in commit.events
        )

    for commit in dropwhile(is_earlier, _all(connection, room_stream(room_id_of(match_id)))):
        yield commit
        if any(isinstance(event, MatchEnded) for event in commit.events):
            return


def boss_commits(connection: Connection, match_id: str) -> Iterator[Commit]:
    return _all(connection, boss_stream(match_id))


def _all(connection: Connection, stream: str) -> Iterator[Commit]:
    return (entry.commit for entry in log.walk(connection, stream, Head()))

"""Which players own and follow each stream, and who else has been involved in it.

A stream's commit changes these rows, so that a player's streams can be found without a replay.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from events.base import Commit
from persistence.db import driver
from persistence.db.bulk import all_rows
from persistence.db.changes import Change, inserts_if_absent, upserts
from persistence.db.schema import is_present, stream_players
from rules.features.streams import Role

NO_ROLE = Role(owns=False, follows=False)

_put, _add = upserts(stream_players), inserts_if_absent(stream_players)

_HELD = "SELECT stream, player_id, owns, follows, version FROM stream_players"
_OF_PLAYER = f"{_HELD} WHERE player_id = ? AND stream LIKE ? ESCAPE '/' ORDER BY stream"
_IN_STREAM = f"{_HELD} WHERE stream = ? AND owns + follows > 0 ORDER BY player_id"


class Held(NamedTuple):
    stream: str
    player_id: str
    owns: int
    follows: int
    version: int
    """The commit that last changed the role."""


def changed(before: Mapping[str, Role], after: Mapping[str, Role]) -> dict[str, Role]:
    """The players whose role changes, each with the new role."""
    now = dict.fromkeys(before, NO_ROLE) | dict(after)
    return {player: role for player, role in now.items() if before.get(player) != role}


def assign(stream: str, version: int, roles: Mapping[str, Role]) -> Iterator[Change]:
    return (_put(stream, player, *map(int, role), version) for player, role in roles.items())


def note_visit(commit: Commit, player_id: str) -> Change:
    """Lists a player who acted without a role, so that history and erasure find the stream."""
    return _add(commit.stream, player_id, 0, 0, commit.version)


def of_player(connection: Connection, player_id: str, kind: str) -> list[Held]:
    """Every stream of this kind that lists the player, even if they have no role in it now."""
    pattern = f"{kind}-%".replace("_", "/_")  # The only wildcard that a kind can hold.
    return _held(connection, _OF_PLAYER, player_id, pattern)


def in_stream(connection: Connection, stream: str) -> list[Held]:
    """The players who own or follow the stream now."""
    return _held(connection, _IN_STREAM, stream)


def streams_with(connection: Connection, streams: Collection[str], *, follows: bool) -> set[str]:
    """Those of the streams that list a player who follows them, or one who does not."""
    query = select(stream_players.c.stream).filter_by(follows=int(follows)).distinct()
    found = all_rows(connection, query.where(stream_players.c.stream.in_(streams)))
    return {stream for (stream,) in found}


def _held(connection: Connection, query: str, *values: str) -> list[Held]:
    if not is_present(connection, stream_players):
        return []
    return [Held(*row) for row in driver.execute(connection, query, values)]

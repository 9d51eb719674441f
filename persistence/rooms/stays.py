"""A cache of stays: for each character that left a room, the period of its commits until then.

With it, a character's history opens only the rooms that have commits in a given period.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import ColumnElement, Connection, Row, select

from events.base import Commit
from events.room import PlayerLeft
from persistence.db.changes import Change, deletes, upserts
from persistence.db.schema import is_present, stays
from persistence.streams.periods import Period

discard = deletes(stays, "stream")

_save = upserts(stays)

_FEW = 32


class End(NamedTuple):
    version: int
    period: Period


def ended_by(commit: Commit, period: Period) -> list[Change]:
    changes = []
    for event in commit.events:
        if type(event) is PlayerLeft and event.hero:
            row = (commit.stream, commit.version, event.hero, *period)
            changes.append(_save(*row, _checksum(row)))
    return changes


def reaching(connection: Connection, hero_id: str, since: int) -> list[tuple[str, int]]:
    """The character's stays with a commit from `since` on, each as its room and last version."""
    rows = _rows(connection, stays.c.hero_id == hero_id, stays.c.latest >= since)
    return [(row.stream, _version_of(row)) for row in rows]


def end_of(connection: Connection, hero_id: str, stream: str, joined: int) -> End | None:
    """The first cached end of this character's stay after the version `joined`."""
    # Filter by character afterwards, so that the database uses the room's index and does not scan
    # all of the character's stays.
    rows = _rows(connection, stays.c.stream == stream, stays.c.version > joined, limit=_FEW)
    sound = (row for row in rows if row.hero_id == hero_id and _is_sound(row))
    return next((End(row.version, Period(row.earliest, row.latest)) for row in sound), None)


def read_all(connection: Connection, stream: str) -> list[tuple[int, Period | None]]:
    """A room's stays, each with its version. The period of a damaged one is None."""
    return [
        (_version_of(row), Period(row.earliest, row.latest) if _is_sound(row) else None)
        for row in _rows(connection, stays.c.stream == stream)
    ]


def _rows(
    connection: Connection, *where: ColumnElement[bool], limit: int | None = None
) -> Sequence[Row[Any]]:
    if not is_present(connection, stays):
        return []
    query = select(stays).where(*where)
    return connection.execute(
        query.order_by(stays.c.version).limit(limit) if limit else query
    ).all()


def _version_of(row: Row[Any]) -> int:
    return row.version if isinstance(row.version, int) else 0


def _is_sound(row: Row[Any]) -> bool:
    return bool(row.checksum == _checksum(row[:5]))


def _checksum(fields: tuple[object, ...]) -> int:
    return crc32(" ".join(map(str, fields)).encode())

"""Whether the last commit that a reader saw is still in this store.

After a restore or a failover, another commit can have the same version. Their times differ.
"""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from persistence.archive import index, reading
from persistence.db import driver
from persistence.errors import Damaged, Unreachable
from persistence.streams import log

# A damaged row can hold anything, so a time that no date can show counts as none.
_TIMES = """
WITH asked (stream, version) AS ({values})
SELECT stream,
    (SELECT CAST(at AS BIGINT) FROM commits c WHERE c.stream = asked.stream
        AND c.version = asked.version AND at BETWEEN 0 AND 253402300799999),
    EXISTS (SELECT 1 FROM heads h WHERE h.stream = asked.stream AND h.version >= asked.version)
FROM asked
"""


class Place(NamedTuple):
    """The last commit that a reader has."""

    version: int
    at: int | None = None
    """None if it is not known."""


def find(connection: Connection, places: Mapping[str, Place]) -> dict[str, Place]:
    """The places that are in this store's history, with their times.

    A commit that is missing below its stream's head counts as present. Either a lossy repair gave
    it up, and the next commit holds the whole state, or the next read reports the damage.
    """
    found = {stream: Place(0) for stream, place in places.items() if place.version == 0}
    pairs = [(stream, place.version) for stream, place in places.items() if place.version]
    for stream, at, is_reached in driver.execute_for(connection, _TIMES, pairs):
        place = places[stream]
        if at is None and is_reached:
            if _agrees_with_archives(connection, stream, place):
                found[stream] = place
        elif at is not None and place.at in (None, at):
            found[stream] = Place(place.version, at)
    return found


def _agrees_with_archives(connection: Connection, stream: str, place: Place) -> bool:
    """False also if the archive cannot be read, so that its reader starts from the whole state."""
    if place.at is None or place.version > index.last_version(connection, stream):
        return True
    try:
        head = reading.head_at(connection, stream, place.version)
    except (Damaged, Unreachable):
        return False
    return head.version != place.version or head.at == place.at


def is_damaged(connection: Connection, stream: str, version: int) -> bool:
    """Whether the stream reaches that version with a commit whose time cannot be believed."""
    if not find(connection, {stream: Place(version)}):
        return False
    try:
        log.read(connection, stream, version - 1, 1)
    except Damaged:
        return True
    return False

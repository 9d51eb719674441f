"""What the readers of one stream ask of its archives, when `commits` does not have the answer.

An archive is opened only if its row cannot tell, so a room goes on while its bucket is down.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from persistence.archive import index, opening
from persistence.archive.index import Archive
from persistence.errors import Damaged, Unreachable
from persistence.streams.periods import Period
from persistence.streams.rows import Head, Row


class Mark(NamedTuple):
    """What is known of a commit without checking its hash."""

    id: int
    version: int
    t: int | None


def rows_after(connection: Connection, archive: Archive, version: int) -> Iterator[tuple[int, Row]]:
    """As they were stored, each with its id."""
    found = opening.unpacked(connection, archive)
    with opening.blaming(archive):
        for number in range(bisect_right(found.versions, version), len(found.versions)):
            yield found.as_stored(number)[1:]


def head_at(connection: Connection, stream: str, version: int) -> Head:
    """The last archived commit up to this version."""
    if (archive := index.last_begun(connection, stream, version)) is None:
        return Head()
    if archive.last_version <= version:
        return archive.head
    found = opening.unpacked(connection, archive)
    with opening.blaming(archive):
        return found.row(bisect_right(found.versions, version) - 1).head


def backwards(
    connection: Connection, stream: str, last: int, before_id: int = 2**63 - 1
) -> Iterator[Mark]:
    """The archived commits up to a version, newest first.

    An archive that cannot be read gives one mark with a `t` of 0, so that whoever looks for the
    starts of matches reads that commit, learns why, and can still go on to earlier archives.
    """
    while archive := index.last_begun(connection, stream, last):
        if archive.first_id < before_id:
            try:
                found = opening.unpacked(connection, archive)
            except (Damaged, Unreachable):
                yield Mark(archive.first_id, archive.first_version, 0)
            else:
                for number in reversed(range(bisect_right(found.versions, last))):
                    if found.ids[number] < before_id:
                        yield Mark(found.ids[number], found.versions[number], found.ts[number])
        last = archive.first_version - 1


def within(
    connection: Connection, stream: str, period: Period, after: int, last: int, *, newest: bool
) -> int | None:
    """The oldest or the newest version in the range whose time is in the period."""
    archives = index.of_stream(connection, stream, after)
    for archive in reversed(archives) if newest else archives:
        if archive.first_version <= last and period.overlaps(archive.period):
            found = opening.unpacked(connection, archive)
            timed = zip(found.versions, found.ats, strict=True)
            if versions := [v for v, at in timed if after < v <= last and period.holds(at)]:
                return versions[-1 if newest else 0]
    return None

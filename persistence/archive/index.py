"""The table `archives`: which ranges of which streams are archived, and where."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, bindparam, select

from persistence.db import driver
from persistence.db.schema import archives, is_present
from persistence.streams.periods import Period
from persistence.streams.rows import Head


class Archive(NamedTuple):
    """A row of `archives`, without its blob."""

    stream: str
    last_version: int
    first_version: int
    commits: int
    first_txid: int
    first_id: int
    last_txid: int
    last_id: int
    earliest: int
    latest: int
    at: int
    hash: bytes
    checksum: bytes
    size: int
    location: str | None

    @property
    def head(self) -> Head:
        return Head(self.last_version, self.hash, self.at)

    @property
    def period(self) -> Period:
        return Period(self.earliest, self.latest)


ALL = select(*archives.c[Archive._fields])

_version = bindparam("version", type_=BigInteger)
_OF_STREAM = ALL.where(archives.c.stream == bindparam("stream"))
_AFTER = _OF_STREAM.where(archives.c.last_version > _version).order_by(archives.c.last_version)
_NEXT = _AFTER.limit(1)
_BEGUN = (
    _OF_STREAM.where(archives.c.first_version <= _version)
    .order_by(archives.c.first_version.desc())
    .limit(1)
)
_ANY_VERSION = 2**63 - 1
# Every actor's start runs these two.
_LAST_VERSION = "SELECT max(last_version) FROM archives WHERE stream = ?"
_TIMES = "SELECT min(earliest), max(latest) FROM archives WHERE stream = ? AND last_version > ?"


def found(connection: Connection, query: Select[Any], **values: object) -> list[Archive]:
    """Runs a query that was built on `ALL`. An older store has no such table, and so none."""
    if not is_present(connection, archives):
        return []
    return list(map(Archive._make, connection.execute(query, values)))


def of_stream(connection: Connection, stream: str, after: int = 0) -> list[Archive]:
    """Those with a commit after this version, oldest first."""
    return found(connection, _AFTER, stream=stream, version=after)


def next_after(connection: Connection, stream: str, version: int) -> Archive | None:
    """The first with a commit after this version."""
    return next(iter(found(connection, _NEXT, stream=stream, version=version)), None)


def last_begun(connection: Connection, stream: str, by: int = _ANY_VERSION) -> Archive | None:
    """The last that begins at or before this version."""
    return next(iter(found(connection, _BEGUN, stream=stream, version=by)), None)


def last_version(connection: Connection, stream: str) -> int:
    """0 if nothing of the stream is archived."""
    if not is_present(connection, archives):
        return 0
    [(version,)] = driver.execute(connection, _LAST_VERSION, (stream,))
    return version if isinstance(version, int) else 0


def archived_among(connection: Connection, streams: Collection[str]) -> set[str]:
    if not is_present(connection, archives):
        return set()
    query = select(archives.c.stream).where(archives.c.stream.in_(streams)).distinct()
    return set(connection.scalars(query))


def extreme_times(connection: Connection, stream: str, after: int) -> list[int]:
    """The earliest and the latest time in the archives with a commit after this version."""
    if not is_present(connection, archives):
        return []
    [times] = driver.execute(connection, _TIMES, (stream, after))
    return [at for at in times if isinstance(at, int)]


def row_of(archive: Archive) -> ColumnElement[bool]:
    return (archives.c.stream == archive.stream) & (archives.c.last_version == archive.last_version)

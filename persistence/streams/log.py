"""Appends to a stream, and reads it back with every hash checked."""

from collections.abc import Collection, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from events.base import Commit
from persistence.accounts import personal
from persistence.apps import app_of
from persistence.archive import commands, index, reading
from persistence.db import driver
from persistence.db.changes import Change, Statement, Verb, inserts, upserts
from persistence.db.schema import commits, heads
from persistence.errors import Damaged
from persistence.streams import columns
from persistence.streams.periods import ALWAYS, Period
from persistence.streams.rows import COLUMNS, Cause, Head, Row, as_row, unseal, unseal_columns
from rules.text import worded

PAGE = 1000
SHORT_PAGE = 200
NO_END = 2**63 - 1

_CAREFUL_PAGE = 32

_insert_commit = inserts(commits, *Row._fields)
_move_head = upserts(heads)
# If the parent is not the head, the new hash is null, and the table's own constraint refuses it.
_advance_head = Statement(
    Verb.UPSERT,
    heads,
    ("stream", "version", "hash", "version", "hash"),
    """WITH given (stream, version, hash, parent_version, parent_hash) AS ({rows})
    INSERT INTO heads (stream, version, hash)
    SELECT stream, version, CASE WHEN coalesce(
        (SELECT version = parent_version AND hash = parent_hash
         FROM heads WHERE stream = given.stream),
        parent_version = 0
    ) THEN hash END FROM given WHERE true
    ON CONFLICT (stream) DO UPDATE SET version = excluded.version, hash = excluded.hash""",
    # For the above SQLite makes a temporary table, which a lone commit can do without.
    """INSERT OR FAIL INTO heads (stream, version, hash) VALUES (?1, ?2, CASE WHEN coalesce(
        (SELECT version = ?4 AND hash = ?5 FROM heads WHERE stream = ?1), ?4 = 0
    ) THEN ?3 END)
    ON CONFLICT (stream) DO UPDATE SET version = excluded.version, hash = excluded.hash""",
)

_in_stream = commits.c.stream == bindparam("stream")
_HEAD = "SELECT version, hash FROM heads WHERE stream = ?"
_HEAD_AT = (
    select(commits.c.version, commits.c.hash, commits.c.at)
    .where(_in_stream, commits.c.version <= bindparam("version"))
    .order_by(commits.c.version.desc())
    .limit(1)
)
_ROWS = (
    select(commits.c.id, *COLUMNS)
    .where(_in_stream, commits.c.version > bindparam("after"))
    .order_by(commits.c.version)
    .limit(bindparam("limit"))
)
# The casts are for SQLite, which lets damage put any type into a column.
_TIMED = "FROM commits WHERE stream = ? AND version > ? AND version <= ? AND at BETWEEN ? AND ?"
_FIRST_TIMED = f"SELECT CAST(version AS BIGINT) AS found {_TIMED} ORDER BY version LIMIT 1"
_LAST_TIMED = f"SELECT CAST(version AS BIGINT) AS found {_TIMED} ORDER BY version DESC LIMIT 1"
_EXTREME_TIMES = f"SELECT CAST(min(at) AS BIGINT), CAST(max(at) AS BIGINT) {_TIMED}"
# The stream's head, and the first commit after a version if there is one.
_END = (
    "SELECT version, hash FROM heads WHERE stream = ? UNION ALL SELECT * FROM (SELECT version, "
    "hash FROM commits WHERE stream = ? AND version > ? ORDER BY version LIMIT 1) AS later"
)
_COMMAND = select(commits.c.stream, commits.c.version, commits.c.digest).where(
    commits.c.caller == bindparam("caller"), commits.c.command_id == bindparam("command_id")
)


class Entry(NamedTuple):
    id: int
    """The order in which commits were written, across streams and whatever the clocks said."""
    row: Row
    commit: Commit


_as_entry = partial(tuple.__new__, Entry)


class Receipt(NamedTuple):
    """Where a command took effect."""

    stream: str
    version: int
    same_body: bool


def append(row: Row, parent: Head | None = None) -> list[Change]:
    """With a `parent`, the database refuses the row unless that is the stream's head."""
    if parent is None:
        return [(_insert_commit, row), move_head(row.stream, row)]
    step = (row.stream, row.version, row.hash, parent.version, parent.hash)
    return [(_insert_commit, row), (_advance_head, step)]


def move_head(stream: str, head: Head | Row) -> Change:
    return _move_head, (stream, head.version, head.hash)


def head_at(connection: Connection, stream: str, version: int) -> Head:
    """For a version that a lossy repair gave up, this is the last commit before the gap."""
    if version == 0:
        return Head()
    found = connection.execute(_HEAD_AT, {"stream": stream, "version": version}).first()
    head = Head(*found or ())
    if head.version != version:
        archived = reading.head_at(connection, stream, version)
        head = archived if archived.version > head.version else head
    if head.version != version and next(walk(connection, stream, head, 1), None) is None:
        raise Damaged(stream, version, worded("the commit is missing"))
    return head


def recorded_head(connection: Connection, stream: str) -> Head | None:
    """The stream's row in `heads`, not checked against its commits. It holds no time."""
    found = driver.execute(connection, _HEAD, [stream])
    return Head(*found[0]) if found else None


def walk(connection: Connection, stream: str, after: Head, page: int = PAGE) -> Iterator[Entry]:
    """Every commit after `after`, in bounded memory. At the end, the stream's head must agree."""
    codec = app_of(connection).codec
    for id, row in _rows_after(connection, stream, after.version, page):
        yield _as_entry((id, row, unseal(row, after, codec)))
        after = row.head
    version, link, _ = recorded_head(connection, stream) or Head()
    if after.version and not link:
        raise Damaged(stream, after.version, worded("the stream's head is missing"))
    if isinstance(version, int) and version > after.version and link != after.hash:
        raise Damaged(
            stream,
            after.version + 1,
            worded("the commits up to {version:n} are lost", version=version),
        )
    if (version, link) != (after.version, after.hash):
        raise Damaged(
            stream, after.version, worded("the stream's head does not match its last commit")
        )


def _rows_after(
    connection: Connection, stream: str, version: int, page: int
) -> Iterator[tuple[int, Row]]:
    """Unchecked, each with its id. Archives are asked only for what `commits` lacks."""
    while True:
        rows = connection.execute(_ROWS, {"stream": stream, "after": version, "limit": page}).all()
        archive = None if rows else index.next_after(connection, stream, version)
        for found in rows:
            row = as_row(found[1:])
            is_next = row.version == version + 1
            if not is_next and (archive := index.next_after(connection, stream, version)):
                break
            yield found[0], row
            version = row.version
        if archive is not None:
            yield from reading.rows_after(connection, archive, version)
            version = archive.last_version
        elif len(rows) < page:
            return


def walk_from(
    connection: Connection, stream: str, version: int, page: int = SHORT_PAGE
) -> Iterator[Entry]:
    """Every commit from `version` on, for a reader that may well stop before the end."""
    return walk(connection, stream, head_at(connection, stream, version - 1), page)


def stretches(
    connection: Connection, stream: str, after: Head, version: int, at: int
) -> Iterator[tuple[list[Commit], Head]]:
    """A faster `walk` up to a version and a time. It yields batches of commits, each with its head.
    The connection is busy until it has ended or is closed.

    A wrong clock can make times go backwards, so it ends at the last commit whose time is at most
    `at`, even if an earlier commit has a later time.
    """
    last = version
    if at != NO_END:
        by_then = Period(ALWAYS.earliest, at)
        last = last_within(connection, stream, by_then, after.version, version) or after.version
    for found, head in _stretches(connection, stream, after, last):
        yield found, head
        after = head
    if last < version:  # Check the next commit, since a damaged time could fake the end.
        next(walk(connection, stream, after, page=1), None)


def first_within(
    connection: Connection, stream: str, period: Period, after: int = 0, last: int = NO_END
) -> int | None:
    """The first of these versions whose time is in the period. It checks no hash."""
    found = driver.execute(connection, _FIRST_TIMED, (stream, after, last, *period))
    first = found[0][0] if found else None
    return reading.within(connection, stream, period, after, first or last, newest=False) or first


def last_within(
    connection: Connection, stream: str, period: Period, after: int = 0, last: int = NO_END
) -> int | None:
    """The last of these versions whose time is in the period. It checks no hash."""
    found = driver.execute(connection, _LAST_TIMED, (stream, after, last, *period))
    latest = found[0][0] if found else None
    return reading.within(connection, stream, period, latest or after, last, newest=True) or latest


def extreme_times(connection: Connection, stream: str, after: int) -> list[int]:
    """The earliest and the latest times after a version, which must not be within an archive."""
    [found] = driver.execute(connection, _EXTREME_TIMES, (stream, after, NO_END, *ALWAYS))
    return [at for at in found if at is not None] + index.extreme_times(connection, stream, after)


def _stretches(
    connection: Connection, stream: str, after: Head, version: int
) -> Iterator[tuple[list[Commit], Head]]:
    codec = app_of(connection).codec
    with closing(columns.pages(connection, stream, after.version, version)) as pages:
        for stored in pages:
            if not (found := stored and unseal_columns(stream, stored, after, codec)):
                break
            after = as_row((stream, *(column[-1] for column in stored))).head
            yield found, after
            if len(found) < columns.PAGE:
                break
    if after.version >= version:
        return
    end = driver.execute(connection, _END, (stream, stream, after.version))
    if end == ([after[:2]] if after.version else []):
        return
    # Next comes a gap that a repair left, or damage.
    for _, row, commit in walk(connection, stream, after, page=_CAREFUL_PAGE):
        if row.version > version:
            return
        yield [commit], row.head
        if row.version == version:
            return


def read(connection: Connection, stream: str, after: int, limit: int = PAGE) -> list[Commit]:
    """At most `limit` commits, from the one after version `after`.

    Versions rise by one: each that a lossy repair gave up reads as a commit with no events.
    """

    def without_gaps(version: int) -> Iterator[Commit]:
        for _, _, commit in walk(connection, stream, head_at(connection, stream, version), limit):
            for lost in range(version + 1, commit.version):
                yield Commit(stream, lost, commit.at, None, ())
            yield commit
            version = commit.version

    return list(islice(without_gaps(after), limit))


def versions_of(connection: Connection, streams: Collection[str]) -> dict[str, int]:
    query = select(heads.c.stream, heads.c.version).where(heads.c.stream.in_(streams))
    return dict(connection.execute(query).all())


def find_command(connection: Connection, cause: Cause) -> Receipt | None:
    where = {"caller": cause.caller, "command_id": cause.command_id}
    found = connection.execute(_COMMAND, where).first() or _archived_command(connection, cause)
    if found is None:
        return None
    stream, version, digest = found
    # If the command's personal text has been erased, only the digest can be compared.
    same_text = personal.of_commit(connection, stream, version) in ({}, cause.personal)
    return Receipt(stream, version, digest == cause.digest and same_text)


def _archived_command(connection: Connection, cause: Cause) -> tuple[str, int, bytes | None] | None:
    if not (found := commands.find(connection, cause.command_id, cause.caller)):
        return None
    _, _, stream, version = found[0]
    # If a lossy repair gave up the commit, its id stays taken, and no body is the same.
    entry = next(walk_from(connection, stream, version, page=1), None)
    return stream, version, entry.row.digest if entry and entry.row.version == version else None

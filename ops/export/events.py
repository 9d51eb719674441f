"""Appends the events since the last export, a row for each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from actors.runtime.world import wall_clock_ms
from events.times import to_iso
from ops.analytics import parquet
from ops.analytics.parquet import INTEGER, TEXT, TIME
from ops.export.folder import EVENTS, Folder
from persistence.db.database import Database
from persistence.event_feed import pages
from persistence.event_feed.pages import FeedCommit, Filter

COMMITS_PER_READ = 10_000
BYTES_PER_PART = 64 * 2**20
"""Rows are held in memory until there are this many bytes of them, or the log ends."""

SCHEMA = parquet.new_schema(
    {
        "commit_id": TEXT,
        "stream": TEXT,
        "kind": TEXT,
        "stream_id": TEXT,
        "version": INTEGER,
        "number": INTEGER,
        "at": TIME,
        "t": INTEGER,
        "content_version": TEXT,
        "caller": TEXT,
        "type": TEXT,
        "data": TEXT,
        "problem": TEXT,
    }
)


def export(database: Database, folder: Folder) -> Iterator[list[FeedCommit]]:
    """Yields the commits as they are read. All are on disk once it ends."""
    yield _fill_in(database, folder)
    cursor, more, damaged = folder.state.cursor, True, set(folder.state.damaged)
    while more:
        days, size = defaultdict[str, list[Any]](list), 0
        while more and size < BYTES_PER_PART:
            with database.reading() as connection:
                page = pages.read(connection, cursor, Filter(), COMMITS_PER_READ)
            size += _add(days, page.commits)
            damaged.update(commit.stream for commit in page.commits if commit.at is None)
            cursor, more = page.next, page.more
            yield page.commits
        _write(folder, days, cursor=cursor, damaged=frozenset(damaged))


def _fill_in(database: Database, folder: Folder) -> list[FeedCommit]:
    """Adds the commits that were damaged in an earlier run, and have been repaired since."""
    cursor, damaged = folder.state.cursor, folder.state.damaged
    with database.reading() as connection:
        pages.cursor_at(connection, cursor)  # A cursor that is refused must change nothing.
        repaired = {stream for stream in damaged if pages.is_sound(connection, stream)}
    if not (repaired and cursor):
        return []
    parts = (folder.root / EVENTS).glob("*/*.parquet")
    have = {id for part in parts for id in parquet.values(part, "commit_id", stream=repaired)}
    again = pages.read_again(database, repaired, cursor)
    missing = [commit for commit in again if commit.events and commit.id not in have]
    _add(days := defaultdict[str, list[Any]](list), missing)
    _write(folder, days, damaged=damaged - repaired)
    return missing


def _add(days: defaultdict[str, list[Any]], commits: list[FeedCommit]) -> int:
    """Returns how many bytes that takes."""
    size = 0
    for day, rows in _by_day(commits).items():
        days[day].append(parquet.table_of(SCHEMA, rows))
        size += days[day][-1].nbytes
    return size


def _write(folder: Folder, days: dict[str, list[Any]], **state: Any) -> None:
    parts = folder.state.parts + bool(days)
    for day, tables in days.items():
        parquet.write(draft := folder.draft(), SCHEMA, tables)
        folder.put(draft, f"{EVENTS}/day={day}/part-{parts:06}.parquet")
    folder.commit(parts=parts, **state)


def _by_day(commits: list[FeedCommit]) -> dict[str, list[tuple[object, ...]]]:
    """A damaged commit has no time, so it goes with the day on which it was found."""
    days, today = defaultdict[str, list[tuple[object, ...]]](list), to_iso(wall_clock_ms())
    for commit in commits:
        days[(commit.at or today)[:10]] += _rows_of(commit)
    return {day: rows for day, rows in days.items() if rows}


def _rows_of(commit: FeedCommit) -> Iterator[tuple[object, ...]]:
    kind, _, stream_id = commit.stream.partition("-")
    where = commit.id, commit.stream, kind, stream_id, commit.version
    when = commit.at, commit.t, commit.content_version, commit.caller
    problem = commit.problem and f"{commit.problem.cause}: {commit.problem.message}"
    for number, event in enumerate(commit.events, 1):
        yield *where, number, *when, event["type"], msgspec.json.encode(event).decode(), problem
    if problem and not commit.events:
        yield *where, None, *when, None, None, problem

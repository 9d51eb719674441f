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
from persistence.event_feed.pages import FeedCommit, Filter, Page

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


def export(database: Database, folder: Folder) -> Iterator[Page]:
    """Yields each page as it is read. All are on disk once it ends."""
    cursor, more = folder.state.cursor, True
    while more:
        days, size = defaultdict[str, list[Any]](list), 0
        while more and size < BYTES_PER_PART:
            with database.reading() as connection:
                page = pages.read(connection, cursor, Filter(), COMMITS_PER_READ)
            for day, rows in _by_day(page.commits).items():
                days[day].append(parquet.table_of(SCHEMA, rows))
                size += days[day][-1].nbytes
            cursor, more = page.next, page.more
            yield page
        parts = folder.state.parts + bool(days)
        for day, tables in days.items():
            parquet.write(draft := folder.draft(), SCHEMA, tables)
            folder.put(draft, f"{EVENTS}/day={day}/part-{parts:06}.parquet")
        folder.commit(cursor, parts)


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

"""One run of an export, for the command line, the staff API and the console alike."""

from collections.abc import Callable
from pathlib import Path

from events.base import Value
from ops.command_line.terminal import Failure
from ops.export.folder import opened
from persistence.db.database import Database
from persistence.event_feed.cursors import BadCursor
from persistence.projector.extracts import are_whole


class Exported(Value, frozen=True):
    commits: int
    events: int
    table_files: int | None
    """How many changed. Null if the tables were not asked for, or the projections are not whole."""
    damaged: list[str]
    """What is wrong with each commit that was exported without its events."""


def run(
    database: Database,
    directory: Path,
    *,
    with_tables: bool,
    progress: Callable[[int], object],
    before_tables: Callable[[], object] = lambda: None,
) -> Exported:
    """Raises `Failure`. `progress` gets the count of commits, and may raise to stop the run."""
    from ops.export import events, tables  # They need pyarrow, which is an extra.

    commits, count, damaged, files = 0, 0, [], None
    with opened(directory) as folder:
        try:
            for some in events.export(database, folder):
                commits += len(some)
                count += sum(len(commit.events) for commit in some)
                damaged += [
                    f"{commit.stream} at version {commit.version}: {commit.problem.message}"
                    for commit in some
                    if commit.problem and commit.problem.cause == "damage"
                ]
                progress(commits)
        except BadCursor as error:
            raise Failure(f"in {directory}, {error}; export into a new folder") from None
        with database.reading() as connection:
            with_tables = with_tables and are_whole(connection)
        if with_tables:
            before_tables()
            with database.reading() as connection:
                files = tables.export(connection, folder) if are_whole(connection) else None
    return Exported(commits, count, files, damaged)

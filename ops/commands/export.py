"""`sagwan export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ops.command_line.terminal import DEFAULT_DB, Db, Failure, Json, err, one_line, out, print_json

if TYPE_CHECKING:
    from ops.export.folder import Folder
    from persistence.db.database import Database

app = typer.Typer()

MOST_NAMED = 10
NOT_WHOLE = (
    "the tables were left as they are, since this store's projections are missing, of another "
    "release or being rebuilt; `sagwan rebuild` makes them"
)


@app.command()
def export(
    directory: Annotated[Path, Argument(metavar="DIR", file_okay=False)],
    no_tables: Annotated[
        bool, Option("--no-tables", envvar="SAGWAN_NO_TABLES", help="Only the new events.")
    ] = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Write events and tables as Parquet by day, going on from the last export to this folder."""
    import ops.analytics.parquet  # noqa: F401 (without pyarrow, fail before the folder is made)
    from ops.export.folder import opened
    from persistence.db.database import Access, Database
    from persistence.event_feed.cursors import BadCursor

    with Database(db, Access.READ) as database, opened(directory) as folder:
        try:
            commits, count, damaged = _export_events(database, folder)
        except BadCursor as error:
            raise Failure(f"in {directory}, {error}; export into a new folder") from None
        files = None if no_tables else _export_tables(database, folder)
    if as_json:
        print_json({"commits": commits, "events": count, "tableFiles": files})
    else:
        tables = "" if files is None else f" Files of tables changed: {files:,}."
        out.print(f"Exported to {directory}. New events: {count:,}.{tables}", soft_wrap=True)
    problems = []
    if damaged:
        named = "".join(f"\n  {one_line(each)}" for each in damaged[:MOST_NAMED])
        problems.append(f"damaged commits, exported without their events: {len(damaged):,}{named}")
        problems.append("After `sagwan repair`, an export into a new folder has them.")
    if files is None and not no_tables:
        problems.append(NOT_WHOLE)
    if problems:
        raise Failure("\n".join(problems))


def _export_events(database: "Database", folder: "Folder") -> tuple[int, int, list[str]]:
    """How many commits and events there were, and what is wrong with each that is damaged."""
    from ops.command_line.progress import progress_bar
    from ops.export import events

    commits, count, damaged = 0, 0, []
    with progress_bar("Events") as progress:
        for page in events.export(database, folder):
            commits += len(page.commits)
            count += sum(len(commit.events) for commit in page.commits)
            damaged += [
                f"{commit.stream} at version {commit.version}: {commit.problem.message}"
                for commit in page.commits
                if commit.problem and commit.problem.cause == "damage"
            ]
            progress(commits, 0)
    return commits, count, damaged


def _export_tables(database: "Database", folder: "Folder") -> int | None:
    from ops.analytics.freshness import describe
    from ops.commands.query import once_current
    from ops.export import tables
    from persistence.projector.extracts import are_whole

    with database.reading() as connection:
        if not are_whole(connection):
            return None
    err.print(describe(once_current(database)).en, style="dim", soft_wrap=True)
    with database.reading() as connection:
        return tables.export(connection, folder) if are_whole(connection) else None

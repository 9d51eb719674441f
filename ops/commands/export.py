"""`sagwan export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import Failure, err, one_line, print_result

app = typer.Typer()

MOST_NAMED = 10
NOT_WHOLE = (
    "the tables were left as they are, since this store's projections are missing, of another "
    "release or being rebuilt; `sagwan rebuild` makes them"
)


@app.command()
def export(
    directory: Annotated[Path, Argument(metavar="DIR", file_okay=False)],
    no_tables: Annotated[bool, setting("--no-tables", "Only the new events.")] = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Write events and tables as Parquet by day, going on from the last export to this folder."""
    import ops.analytics.parquet  # noqa: F401 (without pyarrow, fail before anything else)
    from ops.analytics.freshness import describe
    from ops.command_line.progress import progress_bar
    from ops.commands.query import once_current
    from ops.export.running import run
    from persistence.db.database import Access, Database

    def say_how_current() -> None:
        err.print(describe(once_current(database)).en, style="dim", soft_wrap=True)

    with Database(db, Access.READ) as database, progress_bar("Events") as bar:
        done = run(
            database,
            directory,
            with_tables=not no_tables,
            progress=lambda commits: bar(commits, 0),
            before_tables=say_how_current,
        )
    files, damaged = done.table_files, done.damaged
    tables = "" if files is None else f" Files of tables changed: {files:,}."
    print_result(as_json, done, f"Exported to {directory}. New events: {done.events:,}.{tables}")
    problems = []
    if damaged:
        named = "".join(f"\n  {one_line(each)}" for each in damaged[:MOST_NAMED])
        problems.append(f"damaged commits, exported without their events: {len(damaged):,}{named}")
        problems.append("After `sagwan repair`, the next export adds them.")
    if files is None and not no_tables:
        problems.append(NOT_WHOLE)
    if problems:
        raise Failure("\n".join(problems))

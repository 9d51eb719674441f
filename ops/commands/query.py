"""`sagwan query`."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, BadParameter

from ops.command_line.options import DEFAULT_DB, Db, Json, require_not_the_store, setting
from ops.command_line.terminal import Failure, err

if TYPE_CHECKING:
    from persistence.db.database import Database
    from persistence.projector.status import Status

app = typer.Typer()

MAX_ANSWER_BYTES = 250 * 10**6
CATCH_UP_MS = 2000
"""If a commit is still not projected after this long, assume that no projector is running."""
POLL_S = 0.05

_BY_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "json", ".parquet": "parquet"}


# SQL may open with a `--` comment.
@app.command(context_settings={"ignore_unknown_options": True})
def query(
    sql: Annotated[str, Argument(metavar="SQL", help="One SELECT; `-` reads standard input.")],
    format: Annotated[
        Literal["table", "csv", "json", "parquet"] | None,
        setting("--format", "A table, unless the file's name says otherwise."),
    ] = None,
    output: Annotated[
        Path | None, setting("--output", "Write to this file.", dir_okay=False)
    ] = None,
    max_rows: Annotated[
        int, setting("--max-rows", "More are cut off.", min=1, max=10**7)
    ] = 100_000,
    timeout: Annotated[float, setting("--timeout", "In seconds.", min=0.01, max=3600)] = 10,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    max_memory: Annotated[
        int, setting("--max-memory", "In MB, on SQLite.", min=8, max=10**6)
    ] = 256,
    timestamps: Annotated[
        bool,
        setting(
            "--timestamps",
            "In Parquet, write times and days as timestamps and dates, and not as text.",
        ),
    ] = False,
) -> None:
    """Run read-only SQL over the tables of the projections."""
    from ops.analytics.formats import encoded
    from ops.analytics.freshness import describe
    from persistence.backup.files import is_backup
    from persistence.db.database import Access, Database
    from persistence.query import Limits, run

    if as_json and format not in (None, "json") and output is None:
        raise BadParameter(f"--json cannot print {format}", param_hint="--format")
    by_name = _BY_SUFFIX.get(output.suffix.lower()) if output else None
    chosen = format or by_name or ("json" if as_json else "table")
    if chosen == "parquet" and output is None and sys.stdout.isatty():
        raise BadParameter("Parquet needs a file", param_hint="--output")
    if timestamps and chosen != "parquet":
        raise BadParameter("only Parquet has them", param_hint="--timestamps")
    require_not_the_store(output, db)

    with Database(db, Access.READ) as database:
        if is_backup(database):
            raise Failure(
                f"{db} is a backup, which holds no projections; "
                f"run `sagwan restore {db} --db new.db`, and query new.db"
            )
        freshness = once_current(database)
    limits = Limits(timeout, max_rows, MAX_ANSWER_BYTES, max_memory * 10**6)
    answer = run(database.url, _standard_input() if sql == "-" else sql, limits)
    _deliver(encoded(answer, chosen, database.app, timestamps=timestamps), output)

    rows = f"{len(answer.rows):,} row{'s' * (len(answer.rows) != 1)}"
    err.print(f"{rows}. {describe(freshness).en}", style="dim", soft_wrap=True)
    if answer.truncated:
        raise Failure(f"the answer was cut off at its limit of {rows}; --max-rows raises it")


def once_current(database: "Database") -> "Status":
    """Gives a server a moment to project what was played before a command was run."""
    from actors.runtime.world import wall_clock_ms
    from persistence.projector.ledger import read_progress
    from persistence.projector.status import status
    from persistence.streams import tail

    deadline = time.monotonic() + CATCH_UP_MS / 1000
    with database.reading() as connection:
        goal = tail.newest(connection)
    while True:
        with database.reading() as connection:
            now = status(connection, wall_clock_ms())
            is_current = read_progress(connection).position >= goal
        if is_current or now.behind_ms > CATCH_UP_MS or time.monotonic() > deadline:
            return now
        time.sleep(POLL_S)


def _standard_input() -> str:
    from ops.files.text import decode

    return decode(sys.stdin.buffer.read())


def _deliver(data: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        output.write_bytes(data)
    except OSError as error:
        raise Failure(f"cannot write {output}: {error.strerror}") from None

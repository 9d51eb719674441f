"""`sagwan correct-many` and `sagwan job`."""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer
from typer import Argument

from ops.command_line.correcting import (
    DryRun,
    Fields,
    Hours,
    Once,
    Reason,
    Ticket,
    To,
    Yes,
    ask,
    correction,
)
from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import print_json

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="job", help="Look at the jobs of correct-many, stop one, or resume one.")

JobId = Annotated[str, Argument(metavar="JOB", help="Its id.")]


@app.command("correct-many")
def correct_many(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE", help="One id a line, or a table with a header. - reads the input."
        ),
    ],
    action: Annotated[
        str, Argument(metavar="ACTION", help="Any correction, such as ban or send-mail.")
    ],
    reason: Reason,
    fields: Fields = None,
    xp: Annotated[int | None, setting("--xp", "The same as xp:=NUMBER.", min=1)] = None,
    hours: Hours = None,
    to: To = None,
    query: Annotated[bool, setting("--query", "FILE holds SQL that finds the ids.")] = False,
    ticket: Ticket = None,
    once: Once = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Correct many players, as one job. Shows a preview, and asks first."""
    from ops.jobs import terminal
    from ops.staff.client import post, with_client

    figures = {name: value for name, value in {"xp": xp, "hours": hours}.items() if value}
    body = terminal.proposal(file, correction(action, fields, to) | figures, is_query=query)
    body |= {"reason": reason, "ticket": ticket}
    if dry_run or not yes:
        preview = post(db, f"{terminal.JOBS}/previews", body)
        print_json(preview) if as_json else terminal.show_preview(preview)
        if dry_run:
            return
        ask("Do it?", as_json)
        body |= {"ids": preview["ids"], "query": None}
    # Without --yes, the preview has warned.
    with_client(db, lambda api: terminal.start(api, body, once, as_json, warns=yes))


@group.command("list")
def newest(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """List the newest 50 jobs."""
    from ops.jobs import terminal
    from ops.staff.client import get

    for job in get(db, terminal.JOBS)["jobs"]:
        terminal.show_job(job, as_json)


@group.command()
def show(job: JobId, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Show how far a job has come."""
    from ops.jobs import terminal
    from ops.staff.client import get

    terminal.show_job(get(db, _path_of(job)), as_json)


@group.command()
def results(job: JobId, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Print a job's result for each id, as CSV."""
    from ops.jobs import terminal
    from ops.serving import loops
    from ops.staff.client import download, with_client

    if as_json:
        with_client(db, lambda api: terminal.print_outcomes(api, _path_of(job)))
    else:
        loops.run(download(db, f"{_path_of(job)}/results.csv", sys.stdout.buffer))


@group.command()
def stop(job: JobId, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Stop a job. What it has done stays done."""
    from ops.jobs import terminal
    from ops.staff.client import with_client

    terminal.show_job(with_client(db, lambda api: terminal.stop(api, _path_of(job))), as_json)


@group.command()
def resume(job: JobId, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Go on with a job to its end, and try its failed ids again."""
    from ops.jobs import terminal
    from ops.staff.client import with_client

    with_client(db, lambda api: terminal.see_through(api, _path_of(job), as_json))


def _path_of(job: str) -> str:
    return f"/v1/staff/jobs/{quote(job, safe='')}"

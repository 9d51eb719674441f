"""`sagwan verify`."""

import typer

from ops.terminal import DEFAULT_DB, Db, Json, out, print_json

app = typer.Typer()


@app.command()
def verify(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Check the log, heads, snapshots and projections. It changes nothing."""
    from ops.progress import progress_bar
    from persistence import verify as checks
    from persistence.database import Access, Database

    count = 0
    with Database(db, Access.READ) as database, progress_bar("Verifying") as progress:
        for finding in checks.verify(database, progress):
            count += 1
            if as_json:
                print_json(finding)
            else:
                out.print(f"{finding.stream} at version {finding.version}: {finding.problem}")
    if not as_json:
        out.print(f"Findings: {count:,}. Run `sagwan repair`." if count else "No damage found.")
    raise typer.Exit(1 if count else 0)

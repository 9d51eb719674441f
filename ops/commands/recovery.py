"""`sagwan verify`, `repair`, `backup` and `restore`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text
from typer import Argument

from ops.command_line.options import DEFAULT_DB, Db, Json, setting
from ops.command_line.terminal import Failure, err, out, print_result

if TYPE_CHECKING:
    from ops.staff.repair import Outcome
    from persistence.integrity.verify import Finding

app = typer.Typer()

File = Annotated[Path, Argument(metavar="FILE")]

_FINDINGS_PER_REQUEST = 50
_MOST_NAMED = 10
_STYLES = {"repaired": "green", "recovered": "yellow", "remains": "red"}


@app.command()
def verify(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Check the log, heads, snapshots and projections. It changes nothing."""
    from ops.command_line.progress import progress_bar
    from persistence.backup import files
    from persistence.db.database import Access, Database
    from persistence.integrity import verify as checks

    count, is_damaged = 0, False
    with Database(db, Access.READ) as database, progress_bar("Verifying") as progress:
        for finding in checks.verify(database, progress):
            count, is_damaged = count + 1, is_damaged or finding.part != "release"
            print_result(as_json, finding, _named(finding))
    advice = "Run `sagwan repair`."
    if files.is_backup(database):
        files.require_intact(Path(database.name))
        advice = "Use another backup, or run `sagwan repair` on a copy of this one."
    if not is_damaged:
        advice = "None is damage: verify again with a newer release of Sagwan or the app."
    if not as_json:
        out.print(f"\nFindings: {count:,}. {advice}" if count else "No damage found.")
    raise typer.Exit(1 if count else 0)


@app.command()
def repair(
    source: Annotated[
        Path | None, setting("--from", "A backup of this store.", metavar="FILE")
    ] = None,
    accept_loss: Annotated[
        list[str] | None,
        setting(
            "--accept-loss",
            "Let this stream, or `all`, go on from its last good state. Repeatable.",
            metavar="STREAM",
        ),
    ] = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Mend what can be mended with no loss, quarantine the rest, and say what that would lose."""
    from ops.command_line.progress import progress_bar
    from ops.serving import loops
    from persistence.backup import files
    from persistence.db.database import Access, Database
    from persistence.integrity import verify as checks

    with Database(db, Access.READ) as database:
        if source is not None:
            with files.opened_for(database, source):
                source = source.resolve()
        unguarded = checks.verify_guards(database)
    order: dict[str, object] = {"backup": source and str(source), "acceptLoss": accept_loss or ()}
    # These come first: without its index, each read of a stream would scan the whole log.
    results = loops.run(_mend(db, unguarded, order, as_json))
    # The search runs here, so that a live server spends its time only on what is damaged.
    with Database(db, Access.READ) as database, progress_bar("Verifying") as progress:
        findings = list(checks.verify_data(database, progress))
    results += loops.run(_mend(db, findings, order, as_json))
    if not as_json:
        out.print(_verdict(results), soft_wrap=True)
    raise typer.Exit(1 if results["remains"] or results["newer"] else 0)


@app.command()
def backup(
    file: File,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
    no_outside_archives: Annotated[
        bool,
        setting("--no-outside-archives", "Only note where the archives in a folder or bucket are."),
    ] = False,
) -> None:
    """Copy one moment of the store to a new file, while the game goes on."""
    from rich.filesize import decimal

    from ops.command_line.progress import progress_bar
    from persistence.backup.files import back_up
    from persistence.errors import Unreachable

    try:
        with progress_bar("Copying") as progress:
            lacking = back_up(db, file, progress, outside_archives=not no_outside_archives)
    except Unreachable as error:
        raise Failure(f"{error}; --no-outside-archives backs up all but those") from None
    size = file.stat().st_size
    print_result(
        as_json, {"file": str(file), "bytes": size}, f"Backed up to {file} ({decimal(size)})."
    )
    if lacking:
        named = "".join(
            f"\n  {damage.stream}: {damage.problem}" for damage in lacking[:_MOST_NAMED]
        )
        raise Failure(f"archives that the backup lacks: {len(lacking):,}{named}")


@app.command()
def restore(file: File, db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Check a backup, and load it into an empty SQLite or PostgreSQL store."""
    from ops.command_line.progress import progress_bar
    from ops.serving import logs, loops
    from persistence.backup.restore import restore as load
    from persistence.db.database import Access, Database
    from persistence.projector.running import catch_up
    from persistence.webhooks import records

    logs.configure_for_command()
    with progress_bar("Restoring") as progress:
        commits = load(file, db, progress)
    with Database(db, Access.WRITE) as database, progress_bar("Filling the projections"):
        loops.run(catch_up(database, rebuild=True))
        with database.reading() as connection:
            paused = ", ".join(webhook.name for webhook in records.listed(connection))
    print_result(
        as_json,
        {"file": str(file), "commits": commits},
        f"Restored {commits:,} commits into {database.name}.",
    )
    if paused:
        err.print(f"Webhooks wait for `sagwan webhook resume`: {paused}", soft_wrap=True)


async def _mend(
    db: str, findings: "list[Finding]", order: dict[str, object], as_json: bool
) -> Counter[str]:
    import msgspec

    from ops.staff.client import staff_client
    from ops.staff.repair import NEEDS_NEWER_RELEASE, Outcome

    results: Counter[str] = Counter()
    if not findings:
        return results
    async with staff_client(db) as client:
        for start in range(0, len(findings), _FINDINGS_PER_REQUEST):
            some = findings[start : start + _FINDINGS_PER_REQUEST]
            reply = await client.post("/v1/staff/repairs", order | {"findings": some})
            for outcome in msgspec.convert(reply["outcomes"], list[Outcome]):
                results["newer" if outcome.detail == NEEDS_NEWER_RELEASE else outcome.result] += 1
                done = Text(f"\n  {outcome.result}: ", _STYLES[outcome.result])
                print_result(as_json, outcome, Text.assemble(_named(outcome), done, outcome.detail))
    return results


def _named(finding: "Finding | Outcome") -> str:
    where = f" at version {finding.version}" if finding.version else ""
    return f"{finding.stream}{where}: {finding.problem}".removeprefix(": ")


def _verdict(results: Counter[str]) -> str:
    if results["remains"]:
        return (
            "\nDamage remains. `sagwan repair --from BACKUP` puts back what a backup holds. "
            "Failing that, `--accept-loss STREAM` goes on with the loss named above."
        )
    if results["newer"]:
        return "\nOnly a newer release can check the streams that were left as they are."
    return "\nNo damage remains." if results else "No damage found."

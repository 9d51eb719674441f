"""`sagwan archive`."""

from collections import Counter
from typing import Annotated

import typer

from ops.command_line.options import (
    ARCHIVE_AGE,
    DEFAULT_DB,
    ArchiveTo,
    Db,
    Json,
    duration_ms,
    setting,
)
from ops.command_line.terminal import Failure, out, print_json

app = typer.Typer()

_COUNTS = ("archives", "commits", "bytes", "moved")


@app.command()
def archive(
    older_than: Annotated[
        str,
        setting(
            "--older-than",
            "How long ago it must have ended, such as 12h. 0s takes all that has ended.",
            metavar="DURATION",
        ),
    ] = ARCHIVE_AGE,
    archive_to: ArchiveTo = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Pack ended matches, closed rooms and other ended streams. The game carries on."""
    from rich.filesize import decimal

    from ops.serving import loops

    order: dict[str, object] = {
        "olderThanMs": duration_ms(older_than, "--older-than"),
        "to": archive_to,
    }
    done, skipped, stopped = loops.run(_archive(db, order))
    if as_json:
        print_json(
            {name: done[name] for name in _COUNTS} | {"skipped": skipped, "stopped": stopped}
        )
    else:
        made = f"{done['archives']:,} archive{'s' * (done['archives'] != 1)}"
        out.print(f"Packed {done['commits']:,} commits into {made} ({decimal(done['bytes'])}).")
        if done["moved"]:
            out.print(f"Moved {done['moved']:,} older ones to {archive_to}.", soft_wrap=True)
        for stream, problem in skipped.items():
            out.print(f"Left {stream}: {problem}", soft_wrap=True)
    if stopped:
        raise Failure(f"archiving has stopped, and nothing is lost: {stopped}")
    if skipped:
        raise Failure(f"streams left as they are: {len(skipped):,}. Run `sagwan verify`")


async def _archive(
    db: str, order: dict[str, object]
) -> tuple[Counter[str], dict[str, str], str | None]:
    """The counts, the streams that were skipped, and why it stopped early if it did."""
    from ops.command_line.progress import progress_bar
    from ops.staff.client import staff_client

    done, skipped, after = Counter[str](), dict[str, str](), None
    async with staff_client(db) as api:
        with progress_bar("Archiving"):
            while True:
                step = await api.post("/v1/staff/archive", order | {"after": after})
                done.update({name: step.get(name, 0) for name in _COUNTS})
                skipped |= step.get("skipped", {})
                if (after := step.get("next")) is None:
                    return done, skipped, step.get("stopped")

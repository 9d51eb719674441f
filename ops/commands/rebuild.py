"""`sagwan rebuild`."""

import asyncio
from typing import Any

import typer

from ops.command_line.options import DEFAULT_DB, Db, Json
from ops.command_line.terminal import Failure, print_result

app = typer.Typer()

POLL_S = 0.1
STALL_S = 300


@app.command()
def rebuild(db: Db = DEFAULT_DB, as_json: Json = False) -> None:
    """Fold every projection afresh from the log, and make missing caches. The game carries on."""
    from ops.serving import loops

    done = loops.run(_rebuild(db))
    print_result(
        as_json,
        {"commits": done["rebuilt"], "leftOut": done["leftOut"]},
        f"Rebuilt the projections from {done['rebuilt']:,} commits.",
    )
    if done["leftOut"]:
        raise Failure(
            f"streams left out: {done['leftOut']:,}. To see which and why, run "
            '`sagwan query "SELECT * FROM projection_problems"`'
        )


async def _rebuild(db: str) -> Any:
    from ops.command_line.progress import progress_bar
    from ops.staff.client import staff_client

    clock = asyncio.get_running_loop().time
    async with staff_client(db) as api:
        with progress_bar("Rebuilding") as progress:
            status = await api.post("/v1/staff/projections/rebuild?caches=true")
            moved_at = clock()
            while status["rebuilding"] or status["waiting"]:
                await asyncio.sleep(POLL_S)
                before, status = status["rebuilt"], await api.get("/v1/staff/projections")
                progress(status["rebuilt"], status["toRebuild"])
                if status["rebuilt"] != before:
                    moved_at = clock()
                elif clock() > moved_at + STALL_S:
                    raise Failure("the rebuild has stalled; the server's log says why")
    return status

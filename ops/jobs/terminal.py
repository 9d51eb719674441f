"""Jobs from the command line. With no server, the command runs its job itself."""

import asyncio
import secrets
import sys
from pathlib import Path
from typing import Any

import typer

from gateway.http import Refused
from ops.command_line.correcting import show_effect
from ops.command_line.progress import progress_bar
from ops.command_line.terminal import Failure, err, one_line, out, print_json, print_result, warn
from ops.files.text import Unreadable, decode, read_bytes
from ops.jobs.actions import action_of
from ops.jobs.lists import ids_in
from ops.staff.client import ApiError, StaffClient
from persistence.apps import chosen_app

Json = dict[str, Any]

JOBS = "/v1/staff/jobs"
POLL_S = 0.2
REFUSALS_SHOWN = 20

_AT_WORK = ("running", "stopping")


def proposal(file: Path, correction: Json, *, is_query: bool) -> Json:
    try:
        columns = action_of(chosen_app(), correction).id_columns
        data = sys.stdin.buffer.read() if str(file) == "-" else read_bytes(file)
        chosen = {"query": decode(data)} if is_query else {"ids": ids_in(data, columns)}
    except Refused as refused:
        problem = str(refused).removeprefix("Bad message: ")
        hint = "; a number is given as FIELD:=5" if "got `str`" in problem else ""
        raise typer.BadParameter(problem + hint) from None
    except Unreadable as error:
        raise Failure(f"{file}: {error}") from None
    return {"correction": correction, **chosen}


async def start(
    client: StaffClient, body: Json, once: str | None, as_json: bool, *, warns: bool
) -> None:
    """The same command again goes on with its job, if that was cut short."""
    id = once or secrets.token_hex(8)
    try:
        job = await client.post(JOBS, body | {"id": id})
    except ApiError as error:
        if error.code == "UNAVAILABLE":
            raise Failure(f"{error} To try again safely, add --id {id}") from None
        if error.code != "JOB_UNFINISHED" or once:
            raise
        recent = (await client.get(JOBS))["jobs"]
        if (job := next((one for one in recent if one["id"] in str(error)), None)) is None:
            raise
        err.print(f"Job {job['id']} does the same and is not finished, so it goes on.")
    for warning in job.get("warnings", ()) if warns else ():
        warn(f"Warning: {one_line(warning)}")
    await see_through(client, f"{JOBS}/{job['id']}", as_json)


async def stop(client: StaffClient, path: str) -> Json:
    """Returns the job once it has stopped."""
    return await _follow(client, await client.post(f"{path}/stop"))


async def print_outcomes(client: StaffClient, path: str) -> None:
    """A line of JSON for each id."""
    after = 0
    while after is not None:
        page = await client.get(f"{path}/results?after={after}")
        for result in page["results"]:
            print_json(result)
        after = page["next"]


def show_preview(preview: Json) -> None:
    for sample in preview["samples"]:
        show_effect(sample["effect"], f"For example, {one_line(sample['stream'])}")
        out.print()
    _show_refusals(preview["refused"], len(preview["refused"]), "--dry-run --json lists all")
    for warning in preview["warnings"]:
        out.print(one_line(warning), style="yellow", soft_wrap=True)
    counts = _counted(preview["counts"]).replace("corrected", "would be corrected")
    out.print(f"Preview of {len(preview['ids']):,} listed: {counts}.", style="bold")


def show_job(job: Json, as_json: bool) -> None:
    what = f"{job['correction']['kind']} by {job['staff']} at {job['at']}"
    counts = f"{job['listed']:,} listed, {_counted(job['counts'])}"
    print_result(as_json, job, one_line(f"Job {job['id']} is {job['state']}: {counts} ({what})"))


async def see_through(client: StaffClient, path: str, as_json: bool) -> None:
    """Ends the command with status 1 unless the job is done, and nobody was refused."""
    if (job := await client.get(path))["state"] == "stopping":
        await stop(client, path)
    job = await client.post(f"{path}/resume")
    if not as_json:
        err.print(f"Following job {job['id']}. Ctrl-C stops it.")
    try:
        job = await _follow(client, job)
    except asyncio.CancelledError:
        job = await stop(client, path)
    missed = job["counts"]["refused"] + job["counts"]["failed"]
    if as_json:
        await print_outcomes(client, path)
    elif missed:
        pages = [await client.get(f"{path}/results?outcome={one}") for one in ("failed", "refused")]
        shown = [result for page in pages for result in page["results"]]
        _show_refusals(shown, missed, f"`sagwan job results {job['id']}` lists all")
    show_job(job, as_json)
    if job["state"] != "done" or job["counts"]["failed"]:
        raise Failure(f"the job is not finished; `sagwan job resume {job['id']}` goes on with it")
    raise typer.Exit(1 if missed else 0)


async def _follow(client: StaffClient, job: Json) -> Json:
    with progress_bar("Correcting") as show:
        while job["state"] in _AT_WORK:
            show(sum(job["counts"].values()), job["listed"])
            await asyncio.sleep(POLL_S)
            try:
                job = await client.get(f"{JOBS}/{job['id']}")
            except ApiError as error:
                again = f"`sagwan job resume {job['id']}` follows it"
                raise Failure(f"{error}\nThe job goes on with the server; {again}") from None
    return job


def _show_refusals(results: list[Json], total: int, hint: str) -> None:
    for one in results[:REFUSALS_SHOWN]:
        line = f"{one['outcome']} {one_line(one['id'])}: {one_line(one['message'])}"
        out.print(line, style="red", soft_wrap=True)
    if total > REFUSALS_SHOWN:
        out.print(f"and {total - REFUSALS_SHOWN:,} more: {hint}", soft_wrap=True)


def _counted(counts: dict[str, int]) -> str:
    shown = (name for name in counts if counts[name] or name in ("corrected", "refused"))
    return ", ".join(f"{counts[name]:,} {name}" for name in shown)

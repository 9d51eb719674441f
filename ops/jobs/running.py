"""Runs the jobs that are due on this node.

Each correction has a command id made of its job and its number, so the log takes it only once,
whichever node sends it and however often. A job that is cut short goes on with the ids that have no
result.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, cast

import structlog
from aiohttp import web
from msgspec.structs import replace

from events.streams import kind_of
from gateway.http import Refused
from ops.jobs.actions import Action, Target, action_of
from ops.jobs.batches import BATCH, Batches
from ops.staff.calls import Call, StaffServices
from ops.staff.correcting import Request, corrector_of
from ops.staff.roles import Staff
from persistence.db.changes import Change
from persistence.db.database import Connection
from persistence.errors import StoreError
from persistence.jobs import jobs, results
from persistence.jobs.jobs import Job
from persistence.jobs.results import Result
from persistence.streams import log
from persistence.streams.rows import Cause
from persistence.tasks import stop, wait_at_most

TRIES = 15
"""For an id that is `UNAVAILABLE`, a sweep apart. They outlast a failover."""
RESULTS_PER_READ = 2000

logger = structlog.get_logger()


@asynccontextmanager
async def running_jobs(shared: StaffServices, *, only_own: bool = False) -> AsyncIterator[None]:
    """With `only_own`, which is for a command, only those that its requests start or stop."""
    runner = _Runner(shared, only_own)
    shared.wake_job = runner.wake
    watching = asyncio.create_task(runner.watch())
    try:
        yield
    finally:
        await stop(watching, *runner.tasks.values())


class _Runner:
    def __init__(self, shared: StaffServices, only_own: bool) -> None:
        self._shared, self._world = shared, shared.node.world
        self._own: set[str] | None = set() if only_own else None
        self._woken = asyncio.Event()
        self.tasks: dict[str, asyncio.Task[None]] = {}

    def wake(self, job_id: str) -> None:
        if self._own is not None:
            self._own.add(job_id)
        self._woken.set()

    async def watch(self) -> None:
        while True:
            self._woken.clear()
            try:
                for id in await self._world.database.read(jobs.active):
                    if id not in self.tasks and self._is_ours(id):
                        self.tasks[id] = asyncio.create_task(self._run(id))
            except Exception as error:  # The upkeep reports a store that is down.
                logger.debug("cannot look for jobs", error=str(error))
            await wait_at_most(self._world.timings.sweep_s, self._woken.wait())

    def _is_ours(self, id: str) -> bool:
        """In a cluster a job belongs to a partition, as a stream does."""
        is_wanted = self._own is None or id in self._own
        return is_wanted and self._shared.node.directory.owns(f"job-{id}")

    async def _run(self, id: str) -> None:
        try:
            await self._work_on(await self._job(id))
        except Exception as error:
            bug = None if isinstance(error, StoreError) else error
            logger.warning("a job is held up", job=id, error=str(error), exc_info=bug)
        finally:
            del self.tasks[id]

    async def _work_on(self, job: Job) -> None:
        database = self._world.database
        try:
            action = action_of(self._world.app, job.correction)
        except Refused as refused:  # A deploy has changed the correction. Staff can still stop it.
            await database.write(jobs.end, job.id, job.correction)
            raise StoreError(str(refused)) from None
        ids, settled = await database.read(jobs.ids_of, job.id), await self._settled(job)
        batches, known = Batches(self._shared, action, ids, settled), {r.number for r in settled}
        left = [number for number in range(1, len(ids) + 1) if number not in known]
        for start in range(0, len(left), BATCH):
            if unsettled := await self._settle(job.id, batches, left[start : start + BATCH]):
                # Some may have been corrected just before a kill.
                found = await database.read(
                    _with_receipts, job, await batches.take(unsettled, _skip)
                )
                await database.write(results.record, job.id, [r for r in found if r.version])
                break
        await database.write(jobs.end, job.id, action.without_text())

    async def _settle(self, id: str, batches: Batches, numbers: list[int]) -> list[int]:
        """Gives each its result. Returns those that have none, if this node must stop first."""
        node, database, tries = self._shared.node, self._world.database, count(1)
        while (job := await self._job(id)).state == "running" and self._is_ours(id):
            act = partial(self._correct, job, action_of(self._world.app, job.correction))
            found = await database.read(_with_receipts, job, await batches.take(numbers, act))
            # A job waits for as long as the store is down, or a deploy is under way.
            is_sound = node.upkeep.store_is_up and not self._world.writer.withheld
            if is_sound and next(tries) >= TRIES:
                numbers = []
            else:
                numbers = [one.number for one in found if one.outcome == "failed"]
            await database.write(results.record, id, [r for r in found if r.number not in numbers])
            if not numbers:
                break
            await asyncio.sleep(self._world.timings.sweep_s)
        return numbers

    async def _correct(self, job: Job, action: Action, number: int, target: Target) -> int | None:
        call = _JobCall(cast(web.Request, None), self._shared, _staff_of(job), job.id)
        correction = action.correction(target.player_id)
        request = Request(
            kind=action.kind,
            id=_command_id(job, number),
            reason=job.reason or f"Job {job.id}",
            ticket=job.ticket,
        )
        corrector = corrector_of(self._world.app.features[kind_of(target.stream)])
        done = await corrector.apply(call, target.stream, correction, request)
        return done.commit.version if done.commit else None

    async def _job(self, id: str) -> Job:
        if (job := await self._world.database.read(jobs.get, id)) is None:
            raise StoreError("the store has gone back to before the job")
        return job

    async def _settled(self, job: Job) -> list[Result]:
        found: list[Result] = []
        read, after = self._world.database.read, 0
        while page := await read(results.page, job.id, RESULTS_PER_READ, after):
            found += page
            after = page[-1].number
        return found


@dataclass(frozen=True)
class _JobCall(Call):
    """It has no request: a job acts for whoever made it, long after theirs has ended."""

    job_id: str

    def audit(self, action: str, details: Mapping[str, object] | None = None, **of: Any) -> Change:
        return super().audit(action, {"bulkJob": self.job_id, **(details or {})}, **of)


async def _skip(_number: int, _target: Target) -> None:
    pass


def _staff_of(job: Job) -> Staff:
    return Staff(job.staff, frozenset({"support"}))


def _command_id(job: Job, number: int) -> str:
    return f"job {job.id} {number}"


def _with_receipts(connection: Connection, job: Job, found: Sequence[Result]) -> list[Result]:
    """The log has the last word: an earlier try may be why there is nothing left to correct."""

    def checked(result: Result) -> Result:
        if result.version or result.outcome == "duplicate":
            return result
        cause = Cause(_staff_of(job).caller, _command_id(job, result.number))
        if (receipt := log.find_command(connection, cause)) is None:
            return result
        where = {"stream": receipt.stream, "version": receipt.version}
        return replace(result, outcome="corrected", refusal=None, **where)

    return list(map(checked, found))

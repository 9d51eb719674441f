"""Takes a list through a correction, or its preview, a few ids at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from functools import partial

import structlog

from actors.runtime.messages import QUARANTINED, UNAVAILABLE
from gateway.http import Refused
from ops.jobs.actions import Action, Target
from ops.staff.calls import StaffServices
from persistence.errors import Damaged, StoreError
from persistence.jobs.results import Result
from rules.refusal import Refusal

BATCH = 50
"""This many ids have their results written together."""
AT_ONCE = {"sqlite": 6, "postgresql": 16}
"""More would fill the loop and the readers' queue, where a tick or a player would wait for them.
On PostgreSQL most of them are waiting for the database."""
REST_S = 0.05
MOST_RESTS = 3
"""In a row, so that a job ends however late the ticks are."""

Act = Callable[[int, Target], Awaitable[int | None]]
"""From an id's number and target to the version of its commit, or None for no change."""

logger = structlog.get_logger()


class Batches:
    def __init__(
        self,
        shared: StaffServices,
        action: Action,
        ids: Sequence[str],
        settled: Iterable[Result] = (),
    ) -> None:
        self._shared, self._action, self._ids = shared, action, ids
        self._at_once = asyncio.Semaphore(
            AT_ONCE[shared.node.world.database.url.get_backend_name()]
        )
        self._first: dict[Hashable, int] = {
            action.key_of(Target(one.stream, one.player_id)): one.number
            for one in settled
            if one.stream and one.outcome != "duplicate"
        }

    async def take(self, numbers: Sequence[int], act: Act) -> list[Result]:
        """Then it rests, for longer while this node's matches are behind."""
        world, now = self._shared.node.world, asyncio.get_running_loop().time
        async with self._shared.bulk_turn:
            ids = [self._ids[number - 1] for number in numbers]
            targets = await world.database.read(self._action.targets_of, ids)
            results = await asyncio.gather(*map(partial(self._result, act), numbers, targets))
            for _ in range(MOST_RESTS):
                if not world.admission.overload.is_behind(now()):
                    break
                await asyncio.sleep(REST_S)
        return results

    async def _result(self, act: Act, number: int, target: Target | Refusal) -> Result:
        id = self._ids[number - 1]
        if isinstance(target, Refusal):
            return Result(number, id, "refused", refusal=target)
        if self._first.setdefault(self._action.key_of(target), number) != number:
            return Result(number, id, "duplicate", *target)
        try:
            async with self._at_once:
                version = await act(number, target)
        except Exception as error:
            why = _reason_for(error, target)
            return Result(number, id, "failed" if why.retryable else "refused", *target, None, why)
        return Result(number, id, "corrected" if version else "unchanged", *target, version)


def _reason_for(error: Exception, target: Target) -> Refusal:
    if isinstance(error, Refused):
        return error.reason
    if not isinstance(error, StoreError):
        logger.error("a correction failed", stream=target.stream, exc_info=error)
    return QUARANTINED if isinstance(error, Damaged) else UNAVAILABLE

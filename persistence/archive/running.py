"""Archives in the background of a server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from prometheus_client import Gauge

from persistence.archive.archiver import Archiver
from persistence.streams import tail
from persistence.streams.tail import Position
from persistence.tasks import in_background

LONGEST_PAUSE_S = 600
AFRESH_S = 86_400
"""This often a run begins at the log's start, for streams that were skipped."""

logger = structlog.get_logger()

_STOPPED = Gauge("sagwan_archiving_stopped", "1 while archiving cannot go on")
_SKIPPED = Gauge("sagwan_archiving_skipped_streams", "Streams that archiving has had to leave")


@asynccontextmanager
async def archiving(archiver: Archiver, every_s: float) -> AsyncIterator[None]:
    """Leaving stops it wherever it is, which is as safe as a kill.

    Runs are a tenth of the age of what they archive apart, but at least `every_s`.
    """
    pause_s = min(max(archiver.older_than_ms / 10_000, every_s), LONGEST_PAUSE_S)
    async with in_background(_Runner(archiver).run(every_s, pause_s)):
        yield


class _Runner:
    def __init__(self, archiver: Archiver) -> None:
        self._archiver, self._passed = archiver, tail.START
        self._skipped: set[str] = set()
        self._is_stopped = False

    async def run(self, first_pause_s: float, pause_s: float) -> None:
        clock = asyncio.get_running_loop().time
        afresh_at = clock() + AFRESH_S
        await asyncio.sleep(first_pause_s)
        while True:
            if self._archiver.has_gained_streams() or clock() >= afresh_at:
                afresh_at, self._passed, self._skipped = clock() + AFRESH_S, tail.START, set()
            try:
                self._note(await self._run_once())
            except Exception as error:  # Whatever goes wrong here, play goes on.
                self._note(repr(error), error)
            await asyncio.sleep(pause_s)

    async def _run_once(self) -> str | None:
        """Returns why it had to stop, if it did."""
        after: Position | None = self._passed
        while after is not None:
            step = await self._archiver.step(after)
            if after == self._passed:
                self._passed = step.passed
            if step.archives or step.moved:
                done = {"commits": step.commits, "bytes": step.bytes, "moved": step.moved}
                logger.info("archived", archives=step.archives, **done)
            for stream in sorted(step.skipped.keys() - self._skipped):
                logger.warning("stream not archived", stream=stream, problem=step.skipped[stream])
            self._skipped.update(step.skipped)
            _SKIPPED.set(len(self._skipped))
            if step.stopped:
                return step.stopped
            after = step.next
        return None

    def _note(self, problem: str | None, bug: Exception | None = None) -> None:
        if problem and not self._is_stopped:
            logger.warning("archiving has stopped for now", problem=problem, exc_info=bug)
        elif self._is_stopped and not problem:
            logger.info("archiving goes on")
        self._is_stopped = problem is not None
        _STOPPED.set(self._is_stopped)

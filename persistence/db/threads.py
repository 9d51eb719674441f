"""Runs blocking jobs off the event loop.

`run_in_executor` passes each job through two futures and several locks, which measurably slows a
single commit.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


class Threads:
    """Jobs begin in the order given. One that is cancelled before it begins is skipped."""

    def __init__(self, count: int, name: str) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], asyncio.Future[Any]] | None] = (
            SimpleQueue()
        )
        self._threads = [Thread(target=self._serve, name=name, daemon=True) for _ in range(count)]
        self._closed = False
        for thread in self._threads:
            thread.start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        if self._closed:
            raise RuntimeError("the store is closed")
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((job, done))
        return done

    def close(self) -> None:
        """Waits for the jobs that were given."""
        self._closed = True
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        while self._do_next():
            pass

    def _do_next(self) -> bool:
        """A function of its own, so that an idle thread does not hold on to its last result."""
        if (given := self._jobs.get()) is None:
            return False
        job, done = given
        if not done.cancelled():
            outcome: tuple[object, BaseException | None]
            try:
                outcome = job(), None
            except BaseException as error:
                outcome = None, error
            with suppress(RuntimeError):  # The loop has closed.
                done.get_loop().call_soon_threadsafe(_settle, done, *outcome)
        return True


def _settle(done: asyncio.Future[Any], result: object, error: BaseException | None) -> None:
    if done.cancelled():
        return
    if error is None:
        done.set_result(result)
    else:
        done.set_exception(error)

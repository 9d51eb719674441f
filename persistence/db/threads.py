"""Runs blocking jobs off the event loop.

`run_in_executor` passes each job through two futures and several locks, which measurably slows a
single commit.
"""

import asyncio
import os
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar
from weakref import WeakValueDictionary, finalize

T = TypeVar("T")

_Outcome = tuple[asyncio.Future[Any], object, BaseException | None]
"""A job's future, and what the job returned or raised."""
_Job = tuple[Callable[[], Any], asyncio.Future[Any], "_Outcomes"]


class Threads:
    """Jobs begin in the order given. One that is cancelled before it begins is skipped."""

    def __init__(self, count: int, name: str) -> None:
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._threads = [Thread(target=self._serve, name=name, daemon=True) for _ in range(count)]
        self._closed = False
        for thread in self._threads:
            thread.start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        if self._closed:
            raise RuntimeError("the store is closed")
        loop = asyncio.get_running_loop()
        done: asyncio.Future[T] = loop.create_future()
        self._jobs.put((job, done, _OUTCOMES.get(id(loop)) or _Outcomes(loop)))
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
        job, done, outcomes = given
        if not done.cancelled():
            try:
                outcome: _Outcome = done, job(), None
            except StopIteration as error:  # A future refuses it.
                outcome = done, None, RuntimeError(f"a job raised {error!r}")
            except BaseException as error:
                outcome = done, None, error
            outcomes.put(outcome)
        return True


class _Outcomes:
    """Hands outcomes to one loop. It lives until that is closed.

    `call_soon_threadsafe` wakes the loop while it holds the GIL, so the loop must wait again at
    once. A write to a pipe lets go of the GIL first, which saves a lone commit 3%.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self._queue, self._is_woken = loop, deque[_Outcome](), False
        if sys.platform != "win32":  # Its loop cannot watch a pipe.
            self._reading_end, self._writing_end = ends = os.pipe()
            for end in ends:
                finalize(self, os.close, end).atexit = False  # The loop may still be in use then.
            loop.add_reader(self._reading_end, self._read)
        _OUTCOMES[id(loop)] = self

    def put(self, outcome: _Outcome) -> None:
        self._queue.append(outcome)
        if self._is_woken:
            return
        self._is_woken = True
        if sys.platform == "win32":
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._settle)
        else:
            os.write(self._writing_end, b"!")

    def _read(self) -> None:
        os.read(self._reading_end, 1)
        self._settle()

    def _settle(self) -> None:
        self._is_woken = False  # First, so that an outcome which this misses wakes the loop again.
        while self._queue:
            done, result, error = self._queue.popleft()
            if done.cancelled():
                continue
            if error is None:
                done.set_result(result)
            else:
                done.set_exception(error)


_OUTCOMES: WeakValueDictionary[int, _Outcomes] = WeakValueDictionary()
"""By the loop's id, so that a loop which is dropped without being closed is freed too."""

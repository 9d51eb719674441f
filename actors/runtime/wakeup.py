"""Wakes one waiting task, for a third of the cost of an `asyncio.Event`."""

import asyncio


class Wakeup:
    """A wake-up is lost if no task is waiting, so check for work before you wait."""

    def __init__(self) -> None:
        self.new_future = asyncio.get_running_loop().create_future
        self._waiter: asyncio.Future[None] | None = None

    def wait(self) -> asyncio.Future[None]:
        self._waiter = self.new_future()
        return self._waiter

    def notify(self) -> None:
        if (waiter := self._waiter) is not None:
            self._waiter = None
            if not waiter.cancelled():
                waiter.set_result(None)

"""Ends the waits for actors that take too long."""

import asyncio
from typing import Any

from actors.runtime.loop_actor import LoopFuture

_RESOLUTION_S = 0.001
"""The resolution of the loop's timers, which may fire that much early."""


class Deadlines:
    """All waits are equally long, so they end in the order they began, and one timer will do."""

    def __init__(self, wait_s: float, otherwise: object) -> None:
        self._wait_s, self._otherwise = wait_s, otherwise
        self._loop = asyncio.get_running_loop()
        self._ends_at: dict[LoopFuture[Any], float] = {}
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, reply: LoopFuture[Any]) -> None:
        self._ends_at[reply] = self._loop.time() + self._wait_s
        if self._timer is None:
            self._timer = self._loop.call_later(self._wait_s, self._ring)

    def forget(self, reply: LoopFuture[Any]) -> None:
        del self._ends_at[reply]

    def _ring(self) -> None:
        self._timer, now = None, self._loop.time()
        for reply, ends_at in self._ends_at.items():
            if ends_at > now + _RESOLUTION_S:
                self._timer = self._loop.call_at(ends_at, self._ring)
                return
            reply.set(self._otherwise)

"""Gathers what is said to each client into one write."""

import asyncio
from collections.abc import Callable


class Flusher:
    """Calls each function two turns of the loop later, so that an ack leaves with its events.

    All links share the two callbacks, which cost as much as the rest of a write.
    """

    def __init__(self) -> None:
        self._due: list[Callable[[], None]] = []

    def soon(self, flush: Callable[[], None]) -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self._close_batch)
        self._due.append(flush)

    def _close_batch(self) -> None:
        batch, self._due = self._due, []
        asyncio.get_running_loop().call_soon(_call_each, batch)


def _call_each(batch: list[Callable[[], None]]) -> None:
    for flush in batch:
        flush()

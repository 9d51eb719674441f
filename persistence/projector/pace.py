"""Shares the event loop with the game.

Folding runs on the loop because a thread would do worse: inflating a commit lets go of the GIL, and
beside a busy loop it takes a millisecond to get it back.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import islice
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

SLICE_S = 0.001
BUSY_SHARE = 0.5
"""On a busy loop a slice grows to this share of the game's turn, so that projections keep up."""
_BETWEEN_LOOKS = 8


class Pace:
    def __init__(self, *, shared: bool, rest_s: float = 0) -> None:
        """`shared=False` never yields, for simulations: timed slices would differ on each run."""
        self._shared, self._rest_s = shared, rest_s

    async def slices(self, items: Iterable[T]) -> AsyncIterator[list[T]]:
        rest, deadline = iter(items), perf_counter() + SLICE_S
        while some := list(islice(rest, _BETWEEN_LOOKS)):
            yield some
            if self._shared and (paused := perf_counter()) > deadline:
                await asyncio.sleep(self._rest_s)
                now = perf_counter()
                deadline = now + max(SLICE_S, (now - paused) * BUSY_SHARE)

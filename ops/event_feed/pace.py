"""Spreads background work over time, so that it takes a bounded share of the loop."""

import asyncio


class Pace:
    def __init__(self, per_s: float) -> None:
        self._per_s, self._free_at = per_s, 0.0

    def spend(self, count: int) -> float:
        """Books this much work, and returns how long until its turn."""
        now = asyncio.get_running_loop().time()
        turn = max(now, self._free_at)
        self._free_at = turn + count / self._per_s
        return turn - now

"""When each room ticks.

Rooms tick in groups, so that many share a turn of the loop and a transaction. Each on its own time,
25 rooms would wake the process and sync the disk hundreds of times a second.
"""

from collections import Counter
from itertools import pairwise

from persistence.latencies import LatencyHistogram
from rules.room.mode import TICK_MS

TICK_S = TICK_MS / 1000
CATCH_UP_S = 0.25
"""A room that is further behind than this slows down, rather than race through the lost time."""
TIMER_SLACK_S = 0.001
"""uvloop counts in whole ms, so its timers can fire this much early."""
GROUP_SIZE = 16
"""The last room of a group waits for the others, which takes a few ms."""

TICK_LATENESS = LatencyHistogram("sagwan_tick_lateness_seconds", "How late each tick began")


class TickGroups:
    """One for each node. A group goes by its phase: how far into each `TICK_S` it ticks."""

    def __init__(self) -> None:
        self._sizes = Counter[float]()

    def join(self, now: float) -> float:
        """The fullest group that has room, or else a new one, as far from the others as can be."""
        with_room = (phase for phase, size in self._sizes.most_common() if size < GROUP_SIZE)
        if (phase := next(with_room, None)) is None:
            phase = self._middle_of_longest_gap() if self._sizes else now % TICK_S
        self._sizes[phase] += 1
        return phase

    def leave(self, phase: float) -> None:
        self._sizes -= Counter([phase])

    def _middle_of_longest_gap(self) -> float:
        phases = sorted(self._sizes)
        gaps = pairwise([*phases, phases[0] + TICK_S])
        gap_s, start = max((end - start, start) for start, end in gaps)
        return (start + round(gap_s / 2, 3)) % TICK_S


class Ticker:
    """One room's place in a group, while its match runs."""

    def __init__(self, groups: TickGroups) -> None:
        self._groups, self._phase = groups, 0.0
        self.next_at: float | None = None

    def start(self, now: float) -> None:
        if self.next_at is None:
            self._phase = self._groups.join(now)
            self.next_at = self._first_after(now)

    def stop(self) -> None:
        if self.next_at is not None:
            self._groups.leave(self._phase)
            self.next_at = None

    def take(self, now: float) -> float | None:
        """If a tick is due, plans the one after it, and returns how late this one is."""
        if self.next_at is None or (lateness_s := now - self.next_at) < -TIMER_SLACK_S:
            return None
        TICK_LATENESS.observe(max(0, lateness_s))
        self.next_at = self._first_after(now) if lateness_s > CATCH_UP_S else self.next_at + TICK_S
        return lateness_s

    def _first_after(self, now: float) -> float:
        return now + (TICK_S - (now % TICK_S - self._phase) % TICK_S)

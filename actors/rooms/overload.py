"""Tells an overloaded node from one that had a hiccup, by how late its ticks are."""

from collections import deque
from dataclasses import dataclass

LATE_S = 0.05
BEHIND_S = 0.02
"""Below the threshold for late, since a node whose ticks are late has already admitted too much."""
WINDOW_S = 5
FEWEST_TICKS = 20
FEWEST_LATE_SECONDS = 3
"""After one long stall, of the store or the process, all ticks are late, but only for a moment."""


@dataclass
class _Second:
    start: int
    ticks: int = 0
    behind: int = 0
    late: int = 0


class Overload:
    """Counts late ticks for each second of the loop's clock, and drops old seconds by itself."""

    def __init__(self) -> None:
        self._seconds: deque[_Second] = deque(maxlen=WINDOW_S + 1)

    def note_tick(self, now: float, lateness_s: float) -> None:
        if not self._seconds or self._seconds[-1].start != int(now):
            self._seconds.append(_Second(int(now)))
        second = self._seconds[-1]
        second.ticks += 1
        second.behind += lateness_s > BEHIND_S
        second.late += lateness_s > LATE_S

    def is_behind(self, now: float) -> bool:
        """Whether half of the latest ticks were behind, which may yet prove a hiccup."""
        if not self._seconds or self._seconds[-1].start < int(now) - 1:
            return False
        return 2 * self._seconds[-1].behind >= self._seconds[-1].ticks

    def is_present(self, now: float) -> bool:
        window = [second for second in self._seconds if 0 < int(now) - second.start <= WINDOW_S]
        ticks = sum(second.ticks for second in window)
        return (
            ticks >= FEWEST_TICKS
            and 2 * sum(second.late for second in window) >= ticks
            and sum(2 * second.late >= second.ticks for second in window) >= FEWEST_LATE_SECONDS
        )

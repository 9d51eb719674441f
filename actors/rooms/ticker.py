"""When each room ticks.

Rooms tick in groups, so that many share a turn of the loop and a transaction. Each on its own time,
25 rooms would wake the process and sync the disk hundreds of times a second.
"""

from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from persistence.latencies import LatencyHistogram
from rules.room.mode import TICK_MS

TICK_S = TICK_MS / 1000
CATCH_UP_S = 0.25
"""A room that is further behind than this slows down, rather than race through the lost time."""
TIMER_SLACK_S = 0.001
"""uvloop counts in whole ms, so its timers can fire this much early."""
GROUP_SIZE, SLOW_GROUP_SIZE = 32, 16
SLOW_GROUP_S = 0.005
"""A group is slow if its last room waits this long for the others, in each of its recent ticks."""
RECENT_TICKS = 100
"""They outlast a rush of logins, which holds up every tick but says nothing of the rooms."""

TICK_LATENESS = LatencyHistogram("sagwan_tick_lateness_seconds", "How late each tick began")


@dataclass(slots=True, eq=False)
class Group:
    phase: float
    """How far into each `TICK_S` it ticks."""
    size: int = 0
    due_at: float = -TICK_S
    began_at: float = 0
    waits_s: deque[float] = field(default_factory=lambda: deque([0], RECENT_TICKS))
    """For each tick, from the first room to the last. A stall before the first is left out."""

    @property
    def has_room(self) -> bool:
        is_slow = min(self.waits_s) >= SLOW_GROUP_S
        return self.size < (SLOW_GROUP_SIZE if is_slow else GROUP_SIZE)

    def note_tick(self, due_at: float, now: float) -> None:
        if due_at > self.due_at + TICK_S / 2:  # Its rooms' times differ by rounding.
            self.due_at, self.began_at = due_at, now
            self.waits_s.append(0)
        self.waits_s[-1] = now - self.began_at


class TickGroups:
    """One for each node."""

    def __init__(self) -> None:
        self._groups: list[Group] = []

    def join(self, now: float) -> Group:
        """The fullest group that has room, or else a new one, as far from the others as can be."""
        with_room = (group for group in self._groups if group.has_room)
        if (group := max(with_room, key=attrgetter("size"), default=None)) is None:
            group = Group(self._middle_of_longest_gap() if self._groups else now % TICK_S)
            self._groups.append(group)
        group.size += 1
        return group

    def leave(self, group: Group) -> None:
        group.size -= 1
        if not group.size:
            self._groups.remove(group)

    def _middle_of_longest_gap(self) -> float:
        phases = sorted(group.phase for group in self._groups)
        gaps = pairwise([*phases, phases[0] + TICK_S])
        gap_s, start = max((end - start, start) for start, end in gaps)
        return (start + round(gap_s / 2, 3)) % TICK_S


class Ticker:
    """One room's place in a group, while its match runs."""

    def __init__(self, groups: TickGroups) -> None:
        self._groups, self._group = groups, Group(0)
        self.next_at: float | None = None

    def start(self, now: float) -> None:
        if self.next_at is None:
            self._group = self._groups.join(now)
            self.next_at = self._first_after(now)

    def stop(self) -> None:
        if self.next_at is not None:
            self._groups.leave(self._group)
            self.next_at = None

    def take(self, now: float) -> float | None:
        """If a tick is due, plans the one after it, and returns how late this one is."""
        if self.next_at is None or (lateness_s := now - self.next_at) < -TIMER_SLACK_S:
            return None
        TICK_LATENESS.observe(max(0, lateness_s))
        self._group.note_tick(self.next_at, now)
        self.next_at = self._first_after(now) if lateness_s > CATCH_UP_S else self.next_at + TICK_S
        return lateness_s

    def _first_after(self, now: float) -> float:
        return now + (TICK_S - (now % TICK_S - self._group.phase) % TICK_S)

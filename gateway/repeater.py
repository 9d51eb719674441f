"""Calls a function of each connection at one interval."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GROUP_SIZE = 32

_Group = dict[Callable[[], None], None]


class Repeater:
    """Connections share a timer in groups, since waking the process costs more than the calls."""

    def __init__(self, every_s: float) -> None:
        self._every_s = every_s
        self._newest: _Group = {}

    @contextmanager
    def calling(self, act: Callable[[], None]) -> Iterator[None]:
        """The first call may come sooner than the interval."""
        if not 0 < len(self._newest) < GROUP_SIZE:
            self._newest = {}
            self._plan(self._newest)
        group = self._newest
        group[act] = None
        try:
            yield
        finally:
            del group[act]

    def _plan(self, group: _Group) -> None:
        asyncio.get_running_loop().call_later(self._every_s, self._ring, group)

    def _ring(self, group: _Group) -> None:
        if group:
            self._plan(group)
        for act in group:
            act()

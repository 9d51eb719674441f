"""Bounds how fast a password or token can be guessed."""

from collections import OrderedDict
from collections.abc import Callable

MAX_TRACKED = 100_000


class Guesses:
    """Allows each key `limit` wrong guesses, in a window that opens with the first of them."""

    def __init__(self, limit: int, window_s: int, now_ms: Callable[[], int]) -> None:
        self._limit, self._window_ms, self._now_ms = limit, window_s * 1000, now_ms
        self._windows: OrderedDict[str, tuple[int, int]] = OrderedDict()
        """When each key's window closes, and its count. The first to close comes first."""

    def spent(self, key: str) -> bool:
        now = self._now_ms()
        while self._windows:
            # One that closes too late was opened by a wrong clock, and would hold up all the rest.
            if 0 < next(iter(self._windows.values()))[0] - now <= self._window_ms:
                break
            self._windows.popitem(last=False)
        return self._windows.get(key, (0, 0))[1] >= self._limit

    def count(self, key: str) -> None:
        closes_at, count = self._windows.get(key, (self._now_ms() + self._window_ms, 0))
        self._windows[key] = closes_at, count + 1
        if len(self._windows) > MAX_TRACKED:
            self._windows.popitem(last=False)

    def pardon(self, key: str) -> None:
        """Takes back one count, for a guess that turned out to be right."""
        if key in self._windows:
            closes_at, count = self._windows[key]
            self._windows[key] = closes_at, count - 1

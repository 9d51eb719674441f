"""Bounds how fast a password, a token or a code can be guessed."""

from collections.abc import Callable

from cachetools import LRUCache

from rules.refusal import refusal

MAX_TRACKED = 100_000

TOO_MANY_CODES = refusal("RATE_LIMITED", "Too many wrong codes. Please try again in a minute.")


class Guesses:
    """Allows each key `limit` wrong guesses, in a window that opens with the first of them."""

    def __init__(self, limit: int, window_s: int, now_ms: Callable[[], int]) -> None:
        self._limit, self._window_ms, self._now_ms = limit, window_s * 1000, now_ms
        self._windows: LRUCache[str, tuple[int, int]] = LRUCache(MAX_TRACKED)
        """When each key's window opened, and its count."""

    def spent(self, key: str) -> bool:
        return self._window(key)[1] >= self._limit

    def count(self, key: str) -> None:
        opened_at, count = self._window(key)
        self._windows[key] = opened_at, count + 1

    def pardon(self, key: str) -> None:
        """Takes back one count, for a guess that turned out to be right."""
        opened_at, count = self._window(key)
        self._windows[key] = opened_at, max(0, count - 1)

    def _window(self, key: str) -> tuple[int, int]:
        """One that opens in the future was opened by a wrong clock, and counts as closed."""
        now = self._now_ms()
        opened_at, count = self._windows.get(key, (now, 0))
        return (opened_at, count) if 0 <= now - opened_at < self._window_ms else (now, 0)

"""What this process has just committed, so that the projector need not read it back."""

from events.base import Event
from persistence.streams.rows import Row

MAX_KEPT = 16_000

Written = tuple[bytes, Row, tuple[Event, ...]]
"""The hash that a row was chained to, the row, and its events."""


class Recent:
    """Only a cache. What it lacks, such as another node's commits, is read from the log."""

    def __init__(self) -> None:
        self._written: list[Written] = []
        self._limit = 0  # Nothing is kept until a projector has asked.

    @property
    def size(self) -> int:
        return len(self._written)

    def add(self, previous: bytes, row: Row, events: tuple[Event, ...]) -> None:
        """Call this once the row is on disk."""
        if len(self._written) < self._limit:
            self._written.append((previous, row, events))

    def take(self) -> list[Written]:
        taken, self._written, self._limit = self._written, [], MAX_KEPT
        return taken

    def stop_keeping(self) -> None:
        self._written, self._limit = [], 0

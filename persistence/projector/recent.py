"""What this process has just committed, so that the projector need not read it back."""

from collections import defaultdict

from events.base import Event
from persistence.rows import Row

MAX_KEPT = 16_000

Written = tuple[bytes, Row, tuple[Event, ...]]
"""The hash that a row was chained to, the row, and its events."""


class Recent:
    """Only a short cut. What it lacks, such as another node's commits, is read from the log."""

    def __init__(self) -> None:
        self._by_stream: defaultdict[str, list[Written]] = defaultdict(list)
        self._room_for = 0  # Nothing is kept until a projector has asked.

    def add(self, previous: bytes, row: Row, events: tuple[Event, ...]) -> None:
        """Call this once the row is on disk."""
        if self._room_for:
            self._room_for -= 1
            self._by_stream[row.stream].append((previous, row, events))

    def take(self) -> dict[str, list[Written]]:
        taken, self._by_stream, self._room_for = self._by_stream, defaultdict(list), MAX_KEPT
        return taken

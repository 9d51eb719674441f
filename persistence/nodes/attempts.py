"""The streams that a node has tried to append to, whatever came of it."""

from collections.abc import Iterable
from threading import Lock

MAX_STREAMS = 16_000


class Attempts:
    """The writing thread notes each before its transaction ends, so no commit is ever missing."""

    def __init__(self) -> None:
        self._versions: dict[str, int] | None = {}
        self._lock = Lock()

    def note(self, heads: Iterable[tuple[str, int]]) -> None:
        with self._lock:
            if (versions := self._versions) is None:
                return
            for stream, version in heads:
                if version > versions.get(stream, 0):
                    versions[stream] = version
            if len(versions) > MAX_STREAMS:
                self._versions = None

    def take(self) -> dict[str, int] | None:
        """Each stream's highest version since the last call, or None if there were too many."""
        with self._lock:
            taken, self._versions = self._versions, {}
        return taken

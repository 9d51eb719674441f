"""Tells listeners of each commit once it is on disk."""

from collections.abc import Callable

from events.base import Commit

Listener = Callable[[str, int, Commit | None], None]
"""Gets a stream, its newest version, and that commit if it is at hand.

It must not wait or raise. A listener that sees a gap fills it from the log.
"""


class Feed:
    def __init__(self) -> None:
        self._listeners: dict[str, tuple[Listener, ...]] = {}

    def subscribe(self, stream: str, listener: Listener) -> None:
        self._listeners[stream] = (*self._listeners.get(stream, ()), listener)

    def unsubscribe(self, stream: str, listener: Listener) -> None:
        others = tuple(other for other in self._listeners.pop(stream, ()) if other != listener)
        if others:
            self._listeners[stream] = others

    def topics(self) -> list[str]:
        """The topics that have a listener in this process."""
        return list(self._listeners)

    def publish(self, stream: str, version: int, commit: Commit | None) -> None:
        for listener in self._listeners.get(stream, ()):
            listener(stream, version, commit)

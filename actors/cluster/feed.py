"""A feed that reaches listeners on every node."""

from functools import partial

import msgspec

from actors.cluster.bus import Bus
from actors.cluster.serialization import pack, unpack
from actors.runtime.feed import Feed, Listener
from events.base import Commit
from events.codec import UnreadableEvents
from events.streams import kind_of, partition_by_name
from persistence.db.database import Database
from persistence.streams import log
from rules.features.app import App

STREAMS_PER_READ = 500
CHECKS_PER_REVIEW = 16
"""Each player is reviewed once in this many checks, which spreads the load."""


class ClusterFeed(Feed):
    def __init__(self, bus: Bus, app: App | None = None) -> None:
        super().__init__()
        self._bus, self._app = bus, app
        self._checks = 0

    def subscribe(self, stream: str, listener: Listener) -> None:
        if stream not in self._listeners:
            self._bus.subscribe(_subject(stream), partial(self._hear, stream))
        super().subscribe(stream, listener)

    def unsubscribe(self, stream: str, listener: Listener) -> None:
        was_followed = stream in self._listeners
        super().unsubscribe(stream, listener)
        if was_followed and stream not in self._listeners:
            self._bus.unsubscribe(_subject(stream))

    def publish(self, stream: str, version: int, commit: Commit | None) -> None:
        super().publish(stream, version, commit)
        self._bus.publish(
            _subject(stream), msgspec.msgpack.encode((version, pack(commit, self._app)))
        )

    async def check(self, database: Database) -> None:
        """Recovers from lost messages that no later message would reveal."""
        await self._check_heads(database)
        self._review_some_players()

    async def _check_heads(self, database: Database) -> None:
        """A lost message shows as a gap at the next commit. If none follows, only the log tells."""
        streams = [stream for stream in self._listeners if kind_of(stream) != "player"]
        for start in range(0, len(streams), STREAMS_PER_READ):
            some = streams[start : start + STREAMS_PER_READ]
            for stream, version in (await database.read(log.versions_of, some)).items():
                super().publish(stream, version, None)

    def _review_some_players(self) -> None:
        """A player's topic has no log to compare with, so their connection rechecks by itself."""
        self._checks += 1
        for topic in [topic for topic in self._listeners if kind_of(topic) == "player"]:
            if (partition_by_name(topic) + self._checks) % CHECKS_PER_REVIEW == 0:
                super().publish(topic, 0, None)

    def _hear(self, stream: str, message: bytes) -> None:
        version, packed = msgspec.msgpack.decode(message)
        try:
            commit = unpack(packed, self._app)
        except UnreadableEvents:  # From a newer release. The log tells its listeners so.
            commit = None
        super().publish(stream, version, commit)


def _subject(stream: str) -> str:
    """An id may hold dots and spaces, which mean something in a subject."""
    return f"feed.{stream.encode().hex()}"

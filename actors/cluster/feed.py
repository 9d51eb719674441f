"""A feed that reaches listeners on every node."""

from functools import partial

import msgspec

from actors.cluster.bus import Bus
from actors.cluster.parcels import pack, unpack
from actors.feed import Feed, Listener
from events.base import Commit
from persistence import log
from persistence.database import Database

STREAMS_PER_READ = 500


class ClusterFeed(Feed):
    def __init__(self, bus: Bus) -> None:
        super().__init__()
        self._bus = bus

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
        self._bus.publish(_subject(stream), msgspec.msgpack.encode((version, pack(commit))))

    async def check_heads(self, database: Database) -> None:
        """The next commit shows a gap. If the lost one was the last, only the log can."""
        streams = list(self._listeners)
        for start in range(0, len(streams), STREAMS_PER_READ):
            some = streams[start : start + STREAMS_PER_READ]
            for stream, version in (await database.read(log.versions_of, some)).items():
                super().publish(stream, version, None)

    def _hear(self, stream: str, message: bytes) -> None:
        version, parcel = msgspec.msgpack.decode(message)
        super().publish(stream, version, unpack(parcel))


def _subject(stream: str) -> str:
    """An imported hero's id may hold dots and spaces, which mean something in a subject."""
    return f"feed.{stream.encode().hex()}"

"""One connection's place in each stream that it follows.

Nothing is buffered. A commit that comes out of order only marks the cursor as behind, and the gap
is then filled from the log. That one path serves resuming, lost messages and unknown results.

The store can lose its latest commits, as when a lagging standby is promoted. While that may have
happened nothing is sent, since a client would apply new commits on top of ones that are gone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from actors.runtime.containment import contain
from actors.runtime.messages import Nudge
from events.base import Commit
from events.times import to_iso
from gateway.link import Link
from gateway.services import Services
from persistence.db.database import Connection
from persistence.errors import Damaged, StoreError, Unavailable
from persistence.streams import log, places
from persistence.streams.places import Place

COMMITS_PER_READ = 200


class Diverged(StoreError):
    """The connection is at a commit that the store does not have, so its client must resume."""

    def __init__(self, stream: str, version: int) -> None:
        super().__init__(f"the store has lost version {version} of {stream}")
        self.stream = stream


@dataclass(slots=True)
class _Cursor:
    sent: int
    newest: int
    held: bool
    at: int | None = None
    """The time of the commit `sent`. None until it has been sent or looked up."""

    @property
    def place(self) -> Place:
        return Place(self.sent, self.at)


class Cursors:
    def __init__(
        self,
        services: Services,
        link: Link,
        on_sent: Callable[[Commit], None],
        on_behind: Callable[[], None],
    ) -> None:
        self._world, self._frames, self._link = services.world, services.frames, link
        self._on_sent, self._on_behind = on_sent, on_behind
        self._directory = services.directory
        self._cursors: dict[str, _Cursor] = {}
        self._epoch = self._world.writer.epoch
        self._doubts = 0
        """How many times `doubt` has been called since the cursors were last checked."""
        self.cut_at: dict[str, Place] = {}
        """How far each stream had been sent when damage ended its feed."""

    def __contains__(self, stream: str) -> bool:
        return stream in self._cursors

    def has_sent(self, stream: str, version: int) -> bool:
        cursor = self._cursors.get(stream)
        return cursor is not None and cursor.sent >= version and not self._doubts

    def follow(self, stream: str, *, after: int = 0, held: bool = False) -> None:
        """Follow first and read the state second, so that no commit falls between the two."""
        if stream not in self._cursors:
            self._world.feed.subscribe(stream, self.offer)
        self._cursors[stream] = _Cursor(after, after, held)

    def unfollow(self, stream: str) -> None:
        if self._cursors.pop(stream, None) is not None:
            self._world.feed.unsubscribe(stream, self.offer)

    def unfollow_all(self) -> None:
        for stream in list(self._cursors):
            self.unfollow(stream)

    def place(self, stream: str, after: int, at: int | None = None) -> None:
        cursor = self._cursors[stream]
        cursor.sent, cursor.at = after, at

    def doubt(self) -> None:
        """Stops the feed until every cursor has been found in the log."""
        self._doubts += 1
        self._on_behind()

    async def times_of(self, versions: Mapping[str, int]) -> dict[str, str]:
        """For a message that sets the client's cursors to these versions. Raises `Diverged`."""
        found = {name: self._cursors[name].place for name in versions if name in self._cursors}
        unsure = [name for name, place in found.items() if place.at is None or self._doubts]
        found |= await self._check(unsure)
        return {
            stream: to_iso(at)
            for stream, (version, at) in found.items()
            if version == versions[stream] and at is not None
        }

    def hold(self, stream: str) -> None:
        if (cursor := self._cursors.get(stream)) is not None:
            cursor.held = True

    def release(self, stream: str) -> None:
        if (cursor := self._cursors.get(stream)) is not None:
            cursor.held = False
            if cursor.sent < cursor.newest:
                self._on_behind()

    @contextmanager
    def holding(self, stream: str) -> Iterator[None]:
        """Keeps the feed from running past a state that is being fetched."""
        self.hold(stream)
        try:
            yield
        finally:
            self.release(stream)

    def offer(self, stream: str, version: int, commit: Commit | None) -> None:
        cursor = self._cursors.get(stream)
        if cursor is None:
            return
        if self._epoch != self._world.writer.epoch:  # Upkeep may take a second to tell us.
            self._epoch = self._world.writer.epoch
            self.doubt()
        if version > cursor.newest:
            cursor.newest = version
        if version <= cursor.sent:
            # An old version is a late message or a sign of lost commits. Only the log can tell.
            if (version, commit.at if commit else cursor.at) != cursor.place:
                self.doubt()
        elif cursor.held:
            return
        elif commit is not None and version == cursor.sent + 1 and not self._doubts:
            self._send(cursor, commit)
        else:
            self._on_behind()

    async def send_through(self, stream: str, version: int | None) -> None:
        """Without a version, it sends all that the log has. Raises `Diverged`."""
        await self._settle_doubts()
        while (cursor := self._cursors.get(stream)) is not None:
            count = COMMITS_PER_READ if version is None else version - cursor.sent
            if count <= 0:
                return
            commits = await self._read(stream, cursor.place, min(count, COMMITS_PER_READ))
            if version is not None and not commits and stream in self._cursors:
                self._reject_state(stream, version)
            for commit in commits:
                await self._link.make_room()
                if self._cursors.get(stream) is cursor and commit.version == cursor.sent + 1:
                    self._send(cursor, commit)
            if version is None and len(commits) < count:
                return

    async def fill_gaps(self) -> None:
        await self._settle_doubts()
        for stream, cursor in list(self._cursors.items()):
            while stream in self._cursors and not cursor.held and cursor.sent < cursor.newest:
                cursor.newest = cursor.sent  # The store may have lost the commit that was offered.
                await self.send_through(stream, None)

    async def _settle_doubts(self) -> None:
        if doubts := self._doubts:
            try:
                await self._check(self._cursors)
            except Unavailable:  # After an outage, the first read finds its connection dead.
                await self._check(self._cursors)
            self._doubts -= doubts

    async def _check(self, streams: Iterable[str]) -> dict[str, Place]:
        """Finds the cursors in the log, in one read, and gives their times to those without."""
        asked = {name: self._cursors[name].place for name in streams if name in self._cursors}
        try:
            found = await self._world.database.read(_confirm, asked) if asked else {}
        except Diverged as error:
            if (place := asked[error.stream]).at is None:
                self._reject_state(error.stream, place.version)
            raise
        for stream, place in found.items():
            if (cursor := self._cursors.get(stream)) is not None and cursor.sent == place.version:
                cursor.at = place.at
        return found

    def _reject_state(self, stream: str, version: int) -> NoReturn:
        """For an actor whose state is ahead of the log. Every connection fails until it reloads."""
        self._directory.tell(stream, Nudge.RELOAD)
        raise Diverged(stream, version)

    async def _read(self, stream: str, after: Place, count: int) -> list[Commit]:
        def read(connection: Connection) -> list[Commit]:
            _confirm(connection, {stream: after})
            return log.read(connection, stream, after.version, count)

        try:
            return await self._world.database.read(read)
        except Damaged as damage:
            # Keep the connection, or one damaged stream would lock the player out.
            self.unfollow(stream)
            self.cut_at[stream] = after
            await contain(self._directory, damage)
            return []

    def _send(self, cursor: _Cursor, commit: Commit) -> None:
        cursor.sent, cursor.at = commit.version, commit.at
        self._link.send_frame(self._frames.of(commit))
        self._on_sent(commit)


def _confirm(connection: Connection, asked: Mapping[str, Place]) -> dict[str, Place]:
    """Raises `Diverged` for a place that the store lacks, unless that is due to damage.

    So a connection stays open through quarantine and repair.
    """
    found = places.find(connection, asked)
    for stream, place in asked.items():
        if stream not in found and not places.is_damaged(connection, stream, place.version):
            raise Diverged(stream, place.version)
    return found

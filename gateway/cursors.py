"""One connection's place in each stream that it follows.

Nothing is buffered. A commit that comes out of turn only marks the cursor as behind, and the gap is
then filled from the log. That one path serves resuming, lost messages and unknown results.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from actors.containment import contain
from events.base import Commit
from gateway.link import Link
from gateway.services import Services
from persistence import log
from persistence.errors import Damaged

COMMITS_PER_READ = 200


@dataclass(slots=True)
class _Cursor:
    sent: int
    newest: int
    held: bool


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
        self.cut_at: dict[str, int] = {}
        """How far each stream had been sent when damage ended its feed."""

    def __contains__(self, stream: str) -> bool:
        return stream in self._cursors

    def has_sent(self, stream: str, version: int) -> bool:
        cursor = self._cursors.get(stream)
        return cursor is not None and cursor.sent >= version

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

    def place(self, stream: str, after: int) -> None:
        self._cursors[stream].sent = after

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
        cursor.newest = max(cursor.newest, version)
        if cursor.held or version <= cursor.sent:
            return
        if commit is not None and version == cursor.sent + 1:
            self._send(cursor, commit)
        else:
            self._on_behind()

    async def send_through(self, stream: str, version: int | None) -> None:
        """Without a version, it sends all that the log has."""
        while (cursor := self._cursors.get(stream)) is not None:
            count = COMMITS_PER_READ if version is None else version - cursor.sent
            if count <= 0:
                return
            commits = await self._read(stream, cursor.sent, min(count, COMMITS_PER_READ))
            if version is not None and not commits and stream in self._cursors:
                raise LookupError(f"{stream} ends before version {version}")
            for commit in commits:
                await self._link.make_room()
                if self._cursors.get(stream) is cursor and commit.version == cursor.sent + 1:
                    self._send(cursor, commit)
            if version is None and len(commits) < count:
                return

    async def fill_gaps(self) -> None:
        for stream, cursor in list(self._cursors.items()):
            while stream in self._cursors and not cursor.held and cursor.sent < cursor.newest:
                await self.send_through(stream, cursor.newest)

    async def _read(self, stream: str, after: int, count: int) -> list[Commit]:
        try:
            return await self._world.database.read(log.read, stream, after, count)
        except Damaged as damage:
            # The connection goes on, or the player could never connect again.
            self.unfollow(stream)
            self.cut_at[stream] = after
            await contain(self._directory, damage)
            return []

    def _send(self, cursor: _Cursor, commit: Commit) -> None:
        cursor.sent = commit.version
        self._link.send_frame(self._frames.of(commit))
        self._on_sent(commit)

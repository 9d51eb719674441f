"""The companions of the matches in a player's room, as part of that player's feed."""

from collections.abc import Callable, Mapping

from actors.runtime.messages import Look, Seen
from actors.runtime.registry import Registry
from events.base import Commit
from events.match import MatchStarted
from events.streams import kind_of, match_id_of
from gateway.cursors import Cursors
from gateway.limits import MAX_CATCH_UP_MS
from persistence.db.database import Database
from persistence.errors import Damaged
from persistence.streams import log
from persistence.streams.replay import replay_of
from rules.room.state import Room


class CompanionFeed:
    """Follows a companion until the next match begins, so that its last commit is always sent.

    Its state is sent as of the version that the room's state records for it.
    """

    def __init__(
        self,
        cursors: Cursors,
        database: Database,
        on_behind: Callable[[], None],
        directory: Registry | None = None,
    ) -> None:
        self._cursors, self._database, self._on_behind = cursors, database, on_behind
        self._directory = directory
        self._rooms = database.app.rooms
        self._streams: list[str] = []
        """Oldest first."""

    async def resume(
        self, room: Room, resume: Mapping[str, int], room_after: int | None
    ) -> tuple[dict[str, int], bool]:
        """Where the newest companion's feed resumes, and whether the client needs its state.

        `room_after` is the version from which the room's feed resumes, if it does.
        """
        if (newest := self._rooms.companion_of(room)) is None:
            return {}, False
        stream, heard = newest
        if room_after is not None:
            for number in range(1, room.match_count):
                if (earlier := f"{kind_of(stream)}-{match_id_of(room.id, number)}") in resume:
                    self._follow(earlier, resume[earlier])
        will_see_start = room_after is not None and room_after < room.match_version
        start = resume.get(stream, 0 if will_see_start else None)
        can_resume = start is not None and await self._is_recent(room, stream, start, heard)
        after = start if start is not None and can_resume else heard
        self._follow(stream, after)
        return {stream: after}, not can_resume

    def notice(self, commit: Commit) -> None:
        """Sees each commit of the room as it is sent."""
        for event in commit.events:
            if type(event) is MatchStarted and (
                companion := self._rooms.modes[event.mode].companion
            ):
                if (stream := companion.stream(event.match_id)) not in self._cursors:
                    self._follow(stream, 0)
                self._on_behind()

    def hold(self) -> None:
        """Keeps the feed from running past a state that is being fetched, until `release`."""
        for stream in self._streams:
            self._cursors.hold(stream)

    async def send_through(self, room: Room) -> None:
        if (newest := self._rooms.companion_of(room)) is not None and newest[0] in self._streams:
            self._streams.sort(key=lambda stream: stream == newest[0])
            await self._finish_earlier()
            await self._cursors.send_through(*newest)

    async def state_of(self, room: Room) -> tuple[object, dict[str, int]]:
        """The companion's state for `game_state_sync`. None if it has not begun, or is damaged."""
        if (newest := self._rooms.companion_of(room)) is None:
            return None, {}
        await self.send_through(room)
        stream, heard = newest
        try:
            state = await self._state_at(room, stream, heard)
        except Damaged:
            return None, {}
        self._follow(stream, heard)
        return state, {stream: heard}

    async def release(self) -> None:
        """Sends what was committed during `hold`, and restarts the newest companion's feed."""
        await self._finish_earlier()
        for stream in self._streams[:1]:
            await self._cursors.send_through(stream, None)
            self._cursors.release(stream)

    def leave(self) -> None:
        while self._streams:
            self._cursors.unfollow(self._streams.pop())

    async def _state_at(self, room: Room, stream: str, version: int) -> object:
        """An actor on this node nearly always has it, which saves replaying up to 100 commits."""
        if room.running_match and self._directory and self._directory.owns(stream):
            seen = await self._directory.ask(stream, Look())
            if isinstance(seen, Seen) and seen.version == version:
                return seen.state
        return (await self._database.read(replay_of, stream, version=version)).state

    def _follow(self, stream: str, after: int) -> None:
        self._cursors.follow(stream, after=after, held=True)
        if stream not in self._streams:
            self._streams.append(stream)

    async def _finish_earlier(self) -> None:
        for stream in self._streams[:-1]:
            await self._cursors.send_through(stream, None)
            self._cursors.unfollow(stream)
            self._streams = [other for other in self._streams if other != stream]

    async def _is_recent(self, room: Room, stream: str, version: int, heard: int) -> bool:
        if version >= heard or room.running_match is None:
            return version <= heard
        try:
            missed = await self._database.read(log.read, stream, version, 1)
        except Damaged:
            return False
        return bool(missed) and room.t - (missed[0].t or 0) <= MAX_CATCH_UP_MS

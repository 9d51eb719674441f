"""Keeps a connected player up to date on the streams of one feature that they own or follow."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar

from actors.runtime.messages import Look, Seen
from events.base import Commit, Event
from events.streams import id_of
from gateway import outbound
from gateway.following import Following
from persistence.db.database import Connection
from persistence.errors import Unavailable
from persistence.integrity import quarantine
from persistence.storages import storages
from persistence.streams.places import Place
from persistence.streams.roles import Held
from rules.features.feature import Feature
from rules.refusal import Refusal
from rules.room.state import Room


class StreamFeed:
    """The client gets each commit, and after one or more of them the stream's view.

    A feature whose clients fold its events themselves overrides what is sent beside the commits.
    """

    welcome_fields: ClassVar[Mapping[str, Any]] = {}
    """The types of what `greet` adds to `welcome`, beside `views`."""
    sync_fields: ClassVar[Mapping[str, Any]] = {}
    """The types of what `sync` adds to `game_state_sync`."""
    messages: ClassVar[tuple[type[outbound.Message], ...]] = ()
    """The types of any other messages that it sends."""
    room_events: ClassVar[tuple[type[Event], ...]] = ()
    """The types that `on_room_commit` looks for."""

    def __init__(self, following: Following, feature: Feature) -> None:
        self.following, self.feature = following, feature
        self.services, self.cursors = following.services, following.cursors
        self.followed: dict[str, int] = {}
        """By stream, the first version that the player may see."""
        self._quarantined: set[str] = set()
        """The streams that the client has been told are quarantined."""
        self._changed: dict[str, None] = {}

    # What a feature may override.

    async def look(self, stream: str) -> Seen | Refusal:
        seen: Seen | Refusal = await self.services.directory.ask(stream, Look())
        return seen

    async def view(self, stream: str, state: Any, version: int) -> object:
        """The stream as the player may see it, also in an ack."""
        return await self.services.view(stream, state, version, self.following.player_id)

    async def greet(self, found: Mapping[str, Seen | None], welcome: dict[str, Any]) -> None:
        """Adds to the fields of `welcome`. A stream that is quarantined has None."""
        for stream, seen in found.items():
            welcome.setdefault("views", {})[stream] = await self._view(stream, seen)

    async def info(self, stream: str, seen: Seen | None, at: str | None) -> outbound.Message:
        """Tells of a stream's state or, with None, that its feed has ended."""
        version = seen.version if seen else 0
        return outbound.StreamInfo(stream, version, await self._view(stream, seen), at)

    async def farewell(self, stream: str) -> outbound.Message:
        """Tells that the player no longer follows a stream."""
        return await self.info(stream, None, None)

    def on_commit(self, commit: Commit) -> None:
        """Sees each commit of these streams as it is sent."""
        self._changed[commit.stream] = None
        self.following.add_chore(self._send_views)

    def on_room_commit(self, commit: Commit) -> None:
        """Sees each commit of the player's room that is new and holds any of `room_events`."""

    def on_content(self) -> None:
        """Other content has gone live, on which a view may depend."""
        self.refresh({*map(id_of, self.followed)})

    def sync(self, room: Room) -> dict[str, Any]:
        return {}

    async def show(self, commit: Commit, state: object) -> None:
        """For the commit of the player's own command, in a stream that is not followed yet."""
        if self._is_for_the_player(commit.stream, state):
            await self.review()  # The command may be a resend, and its state long out of date.

    # What no feature needs to override.

    def held(self, connection: Connection) -> list[Held]:
        storage = storages(self.services.world.app)[self.feature.name]
        return storage.streams_of(connection, self.following.player_id)

    async def hold_all(self, held: Iterable[Held]) -> dict[str, Seen | None]:
        """Follows the player's streams at `hello`, each paused until the caller sets its
        position."""
        self.followed = {one.stream: one.version for one in held if one.follows}
        found = await asyncio.gather(*map(self._hold, self.followed))
        by_stream = dict(zip(self.followed, found, strict=True))
        self._quarantined = {stream for stream, seen in by_stream.items() if seen is None}
        return by_stream

    async def review(self) -> None:
        """Compares what is followed with what should be, after a change of role or a repair."""
        database = self.services.world.database
        held, before = await database.read(self.held), self.followed
        self.followed = {one.stream: one.version for one in held if one.follows}
        for one in held:
            if not one.follows and one.stream in before:
                await self._let_go(one)
        damaged = (
            await database.read(quarantine.among, list(self.followed)) if self.followed else ()
        )
        for stream in self.followed:
            if stream in damaged and stream not in self._quarantined:
                self._quarantined.add(stream)
                self.following.link.send(await self.info(stream, None, None))
            elif stream not in damaged and (
                stream in self._quarantined or stream not in self.cursors
            ):
                await self._present(stream)

    def refresh(self, ids: Collection[str]) -> None:
        """Sends the views of these streams again, after text in them was erased."""
        for stream in self.followed:
            if id_of(stream) in ids:
                self._changed[stream] = None
                self.following.add_chore(self._send_views)

    async def seen(self, stream: str) -> Seen | None:
        """The stream's state, or None in quarantine. Raises `Unavailable` if no answer comes."""
        seen = await self.look(stream)
        if isinstance(seen, Refusal) and seen.retryable:
            raise Unavailable("an actor did not answer")
        return None if isinstance(seen, Refusal) or seen.state is None else seen

    async def _hold(self, stream: str) -> Seen | None:
        self.cursors.follow(stream, held=True)
        if (seen := await self.seen(stream)) is None:
            self.cursors.unfollow(stream)
        return seen

    async def _present(self, stream: str) -> None:
        cursors = self.cursors
        is_new = stream not in cursors
        seen = await (self._hold(stream) if is_new else self.seen(stream))
        if seen is None:
            cursors.unfollow(stream)
            return
        if is_new:
            start = seen.version if stream in self._quarantined else self.followed[stream] - 1
            cursors.place(stream, *cursors.cut_at.pop(stream, Place(start)))
        if not self._is_for_the_player(stream, seen.state):
            return  # The player has lost the role again. The next review ends the feed there.
        await cursors.send_through(stream, seen.version)
        if stream in cursors:
            self._quarantined.discard(stream)
            self._changed.pop(stream, None)
            times = await cursors.times_of({stream: seen.version})
            self.following.link.send(await self.info(stream, seen, times.get(stream)))
            cursors.release(stream)

    async def _let_go(self, held: Held) -> None:
        self.cursors.hold(held.stream)
        await self.cursors.send_through(held.stream, held.version)
        self.cursors.unfollow(held.stream)
        self._quarantined.discard(held.stream)
        self.following.link.send(await self.farewell(held.stream))

    async def _send_views(self) -> None:
        streams, self._changed = self._changed, {}
        for stream in streams:
            seen = await self.seen(stream) if stream in self.cursors else None
            if seen is None:
                continue
            if not self._is_for_the_player(stream, seen.state):
                self.following.add_chore(self.review)  # The notice of that may have been lost.
                continue
            await self.cursors.send_through(stream, seen.version)
            if not self.cursors.has_sent(stream, seen.version + 1):
                self._changed.pop(stream, None)
            self.following.link.send(await self.info(stream, seen, None))

    def _is_for_the_player(self, stream: str, state: object) -> bool:
        role = self.feature.roles(id_of(stream), state).get(self.following.player_id)
        return role is not None and role.follows

    async def _view(self, stream: str, seen: Seen | None) -> object:
        return seen and await self.view(stream, seen.state, seen.version)

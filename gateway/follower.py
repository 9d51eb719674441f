"""Keeps one player up to date: the streams that they follow, their room, and its companion."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

from actors.runtime.messages import QUARANTINED, Nudge
from events.base import Commit
from events.match import MatchEnded, MatchStarted
from events.room import PlayerJoined, PlayerLeft
from events.streams import id_of, kind_of, player_topic, room_id_of, room_stream
from events.times import from_datetime
from gateway import outbound
from gateway.companion_feed import CompanionFeed
from gateway.contents import CatalogChanged
from gateway.controls import Controls
from gateway.cursors import Cursors
from gateway.following import Chore
from gateway.limits import MAX_CATCH_UP_MS
from gateway.link import Link
from gateway.protocol import protocol_of
from gateway.services import Services
from persistence.errors import Damaged, Unavailable
from persistence.rooms import lobby
from persistence.streams import log, places
from persistence.streams.places import Place
from rules.refusal import Refusal
from rules.room.refusals import KICKED
from rules.room.state import Room


class Follower:
    """Its coroutines run one at a time, on the session's worker.

    A callback that needs to await something queues it for that worker, with `add_chore`.
    """

    def __init__(
        self, services: Services, link: Link, player_id: str, on_chore: Callable[[], None]
    ) -> None:
        self.services, self.link, self.player_id = services, link, player_id
        self._database, self._directory = services.world.database, services.directory
        self._app = services.world.app
        self._protocol = protocol_of(self._app)
        self.cursors = Cursors(services, link, self._notice, self._fall_behind)
        self._companions = CompanionFeed(
            self.cursors, self._database, self._catch_up_with_companion, self._directory
        )
        self.chores: deque[Chore] = deque()
        self._on_chore = on_chore
        # The room's version when we learned of our seat. Earlier commits are history, not news.
        self._news_after = 0
        self.room_id: str | None = None
        self._content_version = ""
        """The last that the client was told of."""
        self.controls = Controls(self._directory, player_id)
        self._noticed = self._protocol.noticed_events
        self.feeds = {
            name: feed(self, self._app.features[name])
            for name, feed in self._protocol.feeds.items()
        }

    async def welcome(
        self, resume: Mapping[str, int], resume_at: Mapping[str, datetime] | None = None
    ) -> None:
        self.services.world.feed.subscribe(player_topic(self.player_id), self._on_change)
        self.services.texts.listeners.add(self._on_erased)
        self.services.world.content_listeners.add(self._on_content)
        self._content_version = self.services.world.content.version
        feeds = self.feeds.values()
        held = await self._database.read(lambda it: {feed: feed.held(it) for feed in feeds})
        found = {feed: await feed.hold_all(held[feed]) for feed in feeds}
        room = await self._hold_room()  # After the streams, which tell of any later seat.
        was_kicked = room is None and await self._was_kicked_from(resume)
        known = await self._in_history(resume, resume_at or {})
        resume = {stream: place.version for stream, place in known.items()}
        heads, starts, fields = {}, {}, dict[str, Any]()
        for feed, streams in found.items():
            await feed.greet(streams, fields)
            for stream, seen in streams.items():
                if seen is not None:
                    wanted = max(resume.get(stream, seen.version), feed.followed[stream] - 1)
                    heads[stream], starts[stream] = seen.version, min(seen.version, wanted)
        resumes_room, needs_companion = False, False
        companion_starts: dict[str, int] = {}
        if room is not None:
            stream = room_stream(room.id)
            resumes_room = await self._can_resume(room, resume.get(stream))
            heads[stream] = room.version
            starts[stream] = resume[stream] if resumes_room else room.version
            after = starts[stream] if resumes_room else None
            companion_starts, needs_companion = await self._companions.resume(room, resume, after)
        versions = starts | companion_starts
        for stream, start in (resume | versions).items():
            if stream in self.cursors:
                at = known[stream].at if resume.get(stream) == start else None
                self.cursors.place(stream, start, at)
        if any(feature.tables for feature in self._app.features.values()):
            fields["content_version"] = self._content_version
        welcome = self._protocol.Welcome(
            player_id=self.player_id,
            room=await self.services.room_view(room) if room else None,
            versions=versions,
            versions_at=await self.cursors.times_of(versions),
            **fields,
        )
        self.link.send(welcome)
        for stream, head in heads.items():
            await self.cursors.send_through(stream, head)
        if room is not None and room_stream(room.id) in self.cursors:
            await self._companions.send_through(room)
            # A client that resumes may have missed the sync that gave it the match's parts.
            if needs_companion or not resumes_room or await self._shows_parts(room):
                await self._send_state(room)
        self.link.send(outbound.CaughtUp())
        if was_kicked:
            await self._tell_of_kick()
        for stream in starts:
            self.cursors.release(stream)
        self._catch_up_with_companion()

    def followed(self, feature: str) -> Collection[str]:
        return self.feeds[feature].followed

    def has_shown(self, commit: Commit) -> bool:
        return self.cursors.has_sent(commit.stream, commit.version)

    async def show(self, commit: Commit, state: object = None) -> None:
        """Make sure that the client has a command's commit, before it gets the ack."""
        stream = commit.stream
        if stream not in self.cursors:
            if (feed := self.feeds.get(kind_of(stream))) is not None:
                await feed.show(commit, state)
            elif any(
                type(e) is PlayerJoined and e.player_id == self.player_id for e in commit.events
            ):
                await self.take_seat(joined=commit)
                if self.room_id is None and await self._was_kicked_from([stream]):
                    self.add_chore(self._tell_of_kick)
        self.cursors.offer(stream, commit.version, commit)
        await self.cursors.send_through(stream, commit.version)

    def request_sync(self) -> None:
        self.add_chore(self._sync)

    def stop(self) -> None:
        self.services.world.feed.unsubscribe(player_topic(self.player_id), self._on_change)
        self.services.texts.listeners.discard(self._on_erased)
        self.services.world.content_listeners.discard(self._on_content)
        self.cursors.unfollow_all()
        if self.room_id is not None:
            self._directory.tell(room_stream(self.room_id), Nudge.WAKE)

    async def _in_history(
        self, resume: Mapping[str, int], resume_at: Mapping[str, datetime]
    ) -> dict[str, Place]:
        """The client's resume positions, without any at a commit that the store lacks.

        A room and its companions fold into one state, so if one must start afresh, all do.
        """
        times = {stream: from_datetime(at) for stream, at in resume_at.items()}
        asked = {
            stream: Place(version, times.get(stream))
            for stream, version in resume.items()
            if stream in self.cursors or self._is_companion_of_room(stream)
        }
        timed = {stream: place for stream, place in asked.items() if place.at is not None}
        lost = timed.keys() - await self._database.read(places.find, timed) if timed else set()
        of_room = {stream for stream in asked if kind_of(stream) not in self.feeds}
        if lost & of_room:
            lost |= of_room
        return {stream: place for stream, place in asked.items() if stream not in lost}

    async def _was_kicked_from(self, streams: Collection[str]) -> bool:
        """Whether the room that a client last knew, if any, has kicked the player meanwhile."""
        stream = next((one for one in streams if kind_of(one) == "room"), "")
        room = (
            await self._directory.room(id_of(stream)) if stream.isprintable() and stream else None
        )
        return isinstance(room, Room) and self.player_id in room.kicked

    async def _tell_of_kick(self) -> None:
        self.link.refuse(None, KICKED)

    def _is_companion_of_room(self, stream: str) -> bool:
        return (
            self._app.is_companion(stream)
            and room_id_of(id_of(stream)) == self.room_id
            and stream.isprintable()  # PostgreSQL refuses a NUL.
        )

    async def _hold_room(self) -> Room | None:
        """The player's room, if any. Its feed is paused until the caller sets where it resumes."""
        room_id = await self._database.read(lobby.room_of, self.player_id)
        if room_id is None or room_id == self.room_id:
            return None
        self._leave_room()
        stream, self.room_id = room_stream(room_id), room_id
        self.cursors.follow(stream, held=True)
        self._directory.tell(stream, Nudge.WAKE)  # So that it counts us as connected.
        room = await self._directory.room(room_id)
        if isinstance(room, Refusal):
            if room.retryable:
                raise Unavailable("an actor did not answer")
        elif room.seat_of(self.player_id) is not None:
            self._news_after = room.version
            self.controls.aim_at(room_id)
            return room
        self._leave_room()
        return None

    async def take_seat(self, joined: Commit | None = None) -> None:
        room = await self._hold_room()
        if room is None:
            return
        stream = room_stream(room.id)
        self.cursors.place(stream, room.version)
        if joined is not None and joined.stream == stream and room.running_match is None:
            self._news_after = joined.version
            self.cursors.place(stream, joined.version - 1)
            await self.cursors.send_through(stream, room.version)
        await self._send_state(room)
        self.cursors.release(stream)
        self._catch_up_with_companion()

    def _leave_room(self) -> None:
        if self.room_id is not None:
            self.cursors.unfollow(room_stream(self.room_id))
            self._companions.leave()
            self.controls.aim_at(None)
            self.room_id = None

    async def _can_resume(self, room: Room, version: int | None) -> bool:
        if version is None or version > room.version:
            return False
        if room.running_match is None:
            return True
        seen_t = 0
        if version > room.match_version:
            try:
                seen = await self._database.read(log.read, room_stream(room.id), version - 1, 1)
            except Damaged:
                return False
            if not seen:
                return False
            seen_t = seen[0].t or 0
        return room.t - seen_t <= MAX_CATCH_UP_MS

    async def _sync(self) -> None:
        if self.room_id is None:
            return
        stream = room_stream(self.room_id)
        self._companions.hold()
        self._catch_up_with_companion()
        with self.cursors.holding(stream):
            room = await self._directory.room(self.room_id)
            if room == QUARANTINED or stream not in self.cursors:
                self._leave_room()
                self.link.refuse(None, QUARANTINED)
            elif isinstance(room, Room):
                await self.cursors.send_through(stream, room.version)
                if stream in self.cursors:
                    await self._send_state(room)

    async def _sync_parts(self) -> None:
        """A part's initial state is in no event, so its view is sent when a match starts."""
        room = self.room_id and await self._directory.room(self.room_id)
        if isinstance(room, Room) and await self._shows_parts(room):
            await self._sync()

    async def _shows_parts(self, room: Room) -> bool:
        return bool(await self.services.part_views(room, self.player_id))

    def _on_change(self, _topic: str, _version: int, _commit: Commit | None) -> None:
        self.add_chore(self._review)  # First, since the player may have lost the right to a feed.
        self.cursors.doubt()  # This notice may mean that the store has lost commits.

    def _on_erased(self, ids: Collection[str]) -> None:
        for feed in self.feeds.values():
            feed.refresh(ids)

    def _on_content(self) -> None:
        self.add_chore(self._tell_of_content)

    async def _tell_of_content(self) -> None:
        if (version := self.services.world.content.version) != self._content_version:
            self._content_version = version
            self.link.send(CatalogChanged(version))
        for feed in self.feeds.values():
            feed.on_content()

    async def _review(self) -> None:
        for feed in self.feeds.values():
            await feed.review()
        seated_in = await self._database.read(lobby.room_of, self.player_id)
        if self.room_id and seated_in is None:
            await self._sync()
        elif seated_in and self.room_id is None:
            await self.take_seat()

    async def _send_state(self, room: Room) -> None:
        rooms, mode = self._app.rooms, self._app.rooms.modes[room.mode]
        state, companion_version = await self._companions.state_of(room)
        versions = {room_stream(room.id): room.version} | companion_version
        fields: dict[str, Any] = {
            other.companion.kind: state if other is mode else None
            for other in sorted(rooms.modes.values(), key=lambda other: other is mode)
            if other.companion
        }
        for feed in self.feeds.values():
            fields |= feed.sync(room)
        if parts := await self.services.part_views(room, self.player_id):
            fields["parts"] = parts
        sync = self._protocol.GameStateSync(
            room=await self.services.room_view(room),
            match=mode.public(room.match) if room.match else None,
            versions=versions,
            versions_at=await self.cursors.times_of(versions),
            **fields,
        )
        self.link.send(sync)

    def _notice(self, commit: Commit) -> None:
        kind = kind_of(commit.stream)
        if kind != "room":
            if (feed := self.feeds.get(kind)) is not None:
                feed.on_commit(commit)
            return
        if self._noticed.isdisjoint(map(type, commit.events)):  # As in nearly every tick.
            return
        self._companions.notice(commit)
        if commit.version <= self._news_after:
            return
        for feed in self.feeds.values():
            feed.on_room_commit(commit)
        for event in commit.events:
            if type(event) in self._app.rooms.hidden_events:
                self.request_sync()
            if isinstance(event, MatchStarted | MatchEnded):
                self.controls.let_go()
                if isinstance(event, MatchStarted) and self._app.rooms.parts[event.mode]:
                    self.add_chore(self._sync_parts)
            elif isinstance(event, PlayerLeft) and event.player_id == self.player_id:
                self._leave_room()
                if event.reason == "kicked":
                    self.add_chore(self._tell_of_kick)  # A chore, so that it follows the commit.
                self.add_chore(self.take_seat)  # The player may already have a new seat.

    def _catch_up_with_companion(self) -> None:
        self.add_chore(self._companions.release)

    def _fall_behind(self) -> None:
        self.add_chore(self.cursors.fill_gaps)

    def add_chore(self, chore: Chore) -> None:
        if chore not in self.chores:
            self.chores.append(chore)
            self._on_chore()

"""Keeps one player up to date: their heroes, their room and its boss, and the notices."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from functools import partial

from actors.runtime.messages import QUARANTINED, Nudge
from events.base import Commit
from events.hero import Banned, Erased, Seated
from events.match import MatchEnded, MatchStarted
from events.room import PlayerAdvanced, PlayerJoined, PlayerLeft
from events.streams import hero_stream, id_of, kind_of, player_topic, room_id_of, room_stream
from events.times import from_datetime
from gateway import outbound
from gateway.companion_feed import BossFeed
from gateway.controls import Controls
from gateway.cursors import Cursors
from gateway.game.hero_feed import HeroFeed
from gateway.limits import MAX_CATCH_UP_MS
from gateway.link import Link
from gateway.login import ACCOUNT_ERASED
from gateway.services import Services
from gateway.views import hero_sync, hero_view
from persistence.accounts import players
from persistence.errors import Damaged, Unavailable
from persistence.rooms import lobby
from persistence.streams import log, places
from persistence.streams.places import Place
from rules import match as matches
from rules.hero.state import Hero
from rules.refusal import Refusal
from rules.room.state import Room

Chore = Callable[[], Awaitable[None]]


class Follower:
    """Its coroutines run one at a time, on the session's worker. What is noticed meanwhile, and
    has to wait for something, becomes a chore."""

    def __init__(
        self, services: Services, link: Link, player_id: str, on_chore: Callable[[], None]
    ) -> None:
        self._services, self._link, self._player_id = services, link, player_id
        self._database, self._directory = services.world.database, services.directory
        self._cursors = Cursors(services, link, self._notice, self._fall_behind)
        self._bosses = BossFeed(self._cursors, self._database, self._catch_up_with_boss)
        self._heroes = HeroFeed(services, link, self._cursors, player_id)
        self.chores: deque[Chore] = deque()
        self._on_chore = on_chore
        # The room's version when we learned of our seat. What came before it is history.
        self._news_after = 0
        self.room_id: str | None = None
        self.hero_count = 0
        self.controls = Controls(self._directory, player_id)

    async def welcome(
        self, resume: Mapping[str, int], resume_at: Mapping[str, datetime] | None = None
    ) -> None:
        self._services.world.feed.subscribe(player_topic(self._player_id), self._on_change)
        hero_ids = await self._database.read(players.heroes_of, self._player_id)
        self.hero_count = len(hero_ids)
        found = await asyncio.gather(*map(self._hold_hero, hero_ids))
        heroes = [hero.character for hero in found if hero is not None]
        room = await self._hold_room()

        known = await self._in_history(resume, resume_at or {})
        resume = {stream: place.version for stream, place in known.items()}
        heads = {hero_stream(hero.id): hero.version for hero in heroes}
        starts = {stream: min(head, resume.get(stream, head)) for stream, head in heads.items()}
        resumes_room, needs_boss = False, False
        boss_starts: dict[str, int] = {}
        if room is not None:
            stream = room_stream(room.id)
            resumes_room = await self._can_resume(room, resume.get(stream))
            heads[stream] = room.version
            starts[stream] = resume[stream] if resumes_room else room.version
            room_after = starts[stream] if resumes_room else None
            boss_starts, needs_boss = await self._bosses.resume(room, resume, room_after)

        versions = starts | boss_starts
        for stream, start in (resume | versions).items():
            if stream in self._cursors:
                at = known[stream].at if resume.get(stream) == start else None
                self._cursors.place(stream, start, at)
        names = await self._services.names.of(hero_ids)
        welcome = outbound.Welcome(
            self._player_id,
            heroes=[hero_view(hero, names) for hero in heroes],
            room=await self._services.names.room_view(room) if room else None,
            quarantined=[id for id, hero in zip(hero_ids, found, strict=True) if hero is None],
            versions=versions,
            versions_at=await self._cursors.times_of(versions),
        )
        self._link.send(welcome)
        self._heroes.quarantined.update(welcome.quarantined)
        for stream, head in heads.items():
            await self._cursors.send_through(stream, head)
        if room is not None and room_stream(room.id) in self._cursors:
            await self._bosses.send_through(room)
            if needs_boss or not resumes_room:
                await self._send_state(room)
        self._link.send(outbound.CaughtUp())
        for stream in starts:
            self._cursors.release(stream)
        self._catch_up_with_boss()

    def has_shown(self, commit: Commit) -> bool:
        return self._cursors.has_sent(commit.stream, commit.version)

    async def show(self, commit: Commit) -> None:
        """Make sure that the client has a command's commit, before it gets the ack."""
        stream = commit.stream
        if stream not in self._cursors:
            if kind_of(stream) == "hero" and commit.version == 1:
                self._cursors.follow(stream)
                self.hero_count += 1
                self._add_chore(partial(self._catch_up_with_hero, id_of(stream)))
            elif any(self._is_me(event, PlayerJoined) for event in commit.events):
                await self._take_seat(joined=commit)
        self._cursors.offer(stream, commit.version, commit)
        await self._cursors.send_through(stream, commit.version)

    def request_sync(self) -> None:
        self._add_chore(self._sync)

    def stop(self) -> None:
        self._services.world.feed.unsubscribe(player_topic(self._player_id), self._on_change)
        self._cursors.unfollow_all()
        if self.room_id is not None:
            self._directory.tell(room_stream(self.room_id), Nudge.WAKE)

    async def _in_history(
        self, resume: Mapping[str, int], resume_at: Mapping[str, datetime]
    ) -> dict[str, Place]:
        """The client's places in its own streams, without those at a commit that the store lacks.

        A room and its bosses fold into one state, so they start afresh together.
        """
        times = {stream: from_datetime(at) for stream, at in resume_at.items()}
        asked = {
            stream: Place(version, times.get(stream))
            for stream, version in resume.items()
            if stream in self._cursors or self._is_boss_of_room(stream)
        }
        timed = {stream: place for stream, place in asked.items() if place.at is not None}
        lost = timed.keys() - await self._database.read(places.find, timed) if timed else set()
        if any(kind_of(stream) != "hero" for stream in lost):
            lost |= {stream for stream in asked if kind_of(stream) != "hero"}
        return {stream: place for stream, place in asked.items() if stream not in lost}

    def _is_boss_of_room(self, stream: str) -> bool:
        return (
            kind_of(stream) == "boss"
            and room_id_of(id_of(stream)) == self.room_id
            and stream.isprintable()  # PostgreSQL refuses a NUL.
        )

    async def _hold_hero(self, hero_id: str) -> Hero | None:
        self._cursors.follow(hero_stream(hero_id), held=True)
        hero = await self._directory.hero(hero_id)
        if isinstance(hero, Refusal):
            self._cursors.unfollow(hero_stream(hero_id))
            _raise_if_retryable(hero)
            return None
        return hero

    async def _catch_up_with_hero(self, hero_id: str) -> None:
        hero = await self._directory.hero(hero_id)
        if isinstance(hero, Refusal):
            _raise_if_retryable(hero)
        else:
            await self._cursors.send_through(hero_stream(hero_id), hero.character.version)

    async def _hold_room(self) -> Room | None:
        """The player's room, if any, with its feed held until the caller has placed it."""
        room_id = await self._database.read(lobby.room_of, self._player_id)
        if room_id is None or room_id == self.room_id:
            return None
        self._leave_room()
        stream, self.room_id = room_stream(room_id), room_id
        self._cursors.follow(stream, held=True)
        self._directory.tell(stream, Nudge.WAKE)  # So that it counts us as connected.
        room = await self._directory.room(room_id)
        if isinstance(room, Refusal):
            _raise_if_retryable(room)
        elif room.seat_of(self._player_id) is not None:
            self._news_after = room.version
            self.controls.aim_at(room_id)
            return room
        self._leave_room()
        return None

    async def _take_seat(self, joined: Commit | None = None) -> None:
        room = await self._hold_room()
        if room is None:
            return
        stream = room_stream(room.id)
        self._cursors.place(stream, room.version)
        if joined is not None and joined.stream == stream and room.running_match is None:
            self._news_after = joined.version
            self._cursors.place(stream, joined.version - 1)
            await self._cursors.send_through(stream, room.version)
        await self._send_state(room)
        self._cursors.release(stream)
        self._catch_up_with_boss()

    def _leave_room(self) -> None:
        if self.room_id is not None:
            self._cursors.unfollow(room_stream(self.room_id))
            self._bosses.leave()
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
        self._bosses.hold()
        self._catch_up_with_boss()
        with self._cursors.holding(stream):
            room = await self._directory.room(self.room_id)
            if room == QUARANTINED or stream not in self._cursors:
                self._leave_room()
                self._link.refuse(None, QUARANTINED)
            elif isinstance(room, Room):
                await self._cursors.send_through(stream, room.version)
                if stream in self._cursors:
                    await self._send_state(room)

    def _on_change(self, _topic: str, _version: int, _commit: Commit | None) -> None:
        self._cursors.doubt()  # One cause of this notice is that the store may have gone back.
        self._add_chore(self._review)

    async def _review(self) -> None:
        self.hero_count = await self._heroes.review()
        seated_in = await self._database.read(lobby.room_of, self._player_id)
        if self.room_id and seated_in is None:
            await self._sync()
        elif seated_in and self.room_id is None:
            await self._take_seat()

    async def _send_state(self, room: Room) -> None:
        boss, boss_version = await self._bosses.state_of(room)
        versions = {room_stream(room.id): room.version} | boss_version
        sync = outbound.GameStateSync(
            room=await self._services.names.room_view(room),
            match=matches.public(room.match) if room.match else None,
            boss=boss,
            heroes={seat.player_id: hero_sync(seat.character, room) for seat in room.seats},
            versions=versions,
            versions_at=await self._cursors.times_of(versions),
        )
        self._link.send(sync)

    def _notice(self, commit: Commit) -> None:
        if kind_of(commit.stream) == "hero":
            for event in commit.events:
                # The join may have been an earlier connection's, or its ack may have been lost.
                if type(event) is Seated and event.room_id != self.room_id:
                    self._add_chore(self._take_seat)
                elif type(event) in (Banned, Erased):
                    self._add_chore(self._check_standing)
            return
        if kind_of(commit.stream) == "boss":
            return
        self._bosses.notice(commit)
        if commit.version <= self._news_after:
            return
        for event in commit.events:
            if type(event) not in _NOTICED:
                continue
            if isinstance(event, PlayerJoined):
                self._add_chore(partial(self._introduce, event))
            elif isinstance(event, PlayerAdvanced):
                self._link.send(
                    outbound.PlayerAdvanced(
                        event.player_id, event.advanced_class, event.tier, event.stats
                    )
                )
            elif isinstance(event, MatchStarted | MatchEnded):
                self.controls.let_go()
            elif self._is_me(event, PlayerLeft):
                self._leave_room()
                self._add_chore(self._take_seat)  # If the feed lags, we may have sat down again.

    async def _check_standing(self) -> None:
        """Staff dismiss the player at once, but that message can be lost between two nodes."""
        if not await self._database.read(players.can_log_in, self._player_id):
            self._link.dismiss(ACCOUNT_ERASED)
        elif ban := await self._services.logins.ban_on(self._player_id):
            self._link.dismiss(ban)

    async def _introduce(self, joined: PlayerJoined) -> None:
        character = await self._services.names.hero_view(joined.character)
        self._link.send(outbound.PlayerInfo(joined.player_id, character))

    def _is_me(self, event: object, kind: type[PlayerJoined | PlayerLeft]) -> bool:
        return isinstance(event, kind) and event.player_id == self._player_id

    def _catch_up_with_boss(self) -> None:
        self._add_chore(self._bosses.release)

    def _fall_behind(self) -> None:
        self._add_chore(self._cursors.fill_gaps)

    def _add_chore(self, chore: Chore) -> None:
        if chore not in self.chores:
            self.chores.append(chore)
            self._on_chore()


_NOTICED = {PlayerJoined, PlayerAdvanced, PlayerLeft, MatchStarted, MatchEnded}


def _raise_if_retryable(reason: Refusal) -> None:
    if reason.retryable:
        raise Unavailable("an actor did not answer")

"""What a client is told of heroes, beside their commits, which it folds itself."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import astuple

from actors.hero import read_hero
from actors.runtime.messages import Seen
from events import room as room_events
from events.base import Commit
from events.hero import Banned, Erased, HeroDeleted, HeroRenamed, HeroRestored, Seated
from events.match import CharacterRenamed
from events.room import CharacterChanged, PlayerJoined
from events.streams import id_of
from gateway.accounts.attendance import recheck
from gateway.following import Following
from gateway.game.messages import HeroInfo, PlayerAdvanced, PlayerInfo
from gateway.game.names import HeroNames
from gateway.game.views import HeroSync, HeroView, hero_sync, name_of_hero, unnamed_view
from gateway.stream_feed import StreamFeed
from rules.features.feature import Feature
from rules.hero.state import Hero
from rules.refusal import Refusal
from rules.room.state import Room


class HeroFeed(StreamFeed):
    # `room` is the engine's, and is named only to keep the place that it was released in.
    welcome_fields: ClassVar = {"heroes": list[HeroView], "room": None, "quarantined": list[str]}
    sync_fields: ClassVar = {"heroes": dict[str, HeroSync]}
    messages = (PlayerInfo, HeroInfo, PlayerAdvanced)
    room_events = (PlayerJoined, room_events.PlayerAdvanced, CharacterRenamed)

    def __init__(self, following: Following, feature: Feature) -> None:
        super().__init__(following, feature)
        self._described: dict[str, int] = {}
        """By stream, the version in the last `hero_info`."""

    async def look(self, stream: str) -> Seen | Refusal:
        """Uses `Read` and not `Look`, which a node of the first release does not know."""
        hero = await read_hero(self.services.directory, id_of(stream))
        return hero if isinstance(hero, Refusal) else Seen(hero, hero.character.version)

    async def view(self, stream: str, state: Hero, version: int) -> HeroView:
        """The feature's own view at half the cost, since it is the same for every player."""
        name = await self.services.texts.one(name_of_hero(state.character.id, state.named_at))
        return HeroView(*astuple(state.character), name=name)  # type: ignore[misc]

    def on_content(self) -> None:
        """A hero's view changes only by its events."""

    async def greet(self, found: Mapping[str, Seen | None], welcome: dict[str, Any]) -> None:
        heroes = [seen.state for seen in found.values() if seen and not seen.state.deleted]
        views = [unnamed_view(hero.character, hero.named_at) for hero in heroes]
        welcome["heroes"] = await self.services.texts.reveal(views)
        welcome["quarantined"] = [id_of(stream) for stream, seen in found.items() if seen is None]

    async def info(self, stream: str, seen: Seen | None, at: str | None) -> HeroInfo:
        view = await self.view(stream, seen.state, seen.version) if seen else None
        self._described[stream] = seen.version if seen else 0
        return HeroInfo(id_of(stream), view, at)

    async def farewell(self, stream: str) -> HeroInfo:
        self._described.pop(stream, None)
        return HeroInfo(id_of(stream), None, deleted=True)

    def on_commit(self, commit: Commit) -> None:
        for event in commit.events:
            # The join may have been an earlier connection's, or its ack may have been lost.
            if type(event) is Seated and event.room_id != self.following.room_id:
                self.following.add_chore(self.following.take_seat)
            elif type(event) in (Banned, Erased):
                # In a cluster the order to disconnect can be lost.
                recheck(self.services.world, self.following.player_id)
            elif type(event) in (HeroRenamed, HeroRestored):
                self.following.add_chore(partial(self._describe, commit.stream, commit.version))
            elif type(event) is HeroDeleted:
                # In a cluster the actor's notice can be lost.
                self.following.add_chore(self.review)

    def on_room_commit(self, commit: Commit) -> None:
        for event in commit.events:
            if type(event) is PlayerJoined and event.hero:
                self.following.add_chore(partial(self._introduce, event))
            elif type(event) is CharacterRenamed:
                (seat,) = (each for each in commit.events if type(each) is CharacterChanged)
                self.following.add_chore(partial(self._introduce, seat))
            elif type(event) is room_events.PlayerAdvanced:
                self.following.link.send(
                    PlayerAdvanced(event.player_id, event.advanced_class, event.tier, event.stats)
                )

    def sync(self, room: Room) -> dict[str, Any]:
        seats = (seat for seat in room.seats if seat.hero)
        return {"heroes": {seat.player_id: hero_sync(seat.character, room) for seat in seats}}

    async def show(self, commit: Commit, state: object) -> None:
        """A new hero needs no `hero_info`, since the ack holds it."""
        if commit.version == 1:
            self.cursors.follow(commit.stream)
            self.followed[commit.stream] = 1
            self.following.add_chore(partial(self._catch_up, commit.stream))

    async def _catch_up(self, stream: str) -> None:
        if seen := await self.seen(stream):
            await self.cursors.send_through(stream, seen.version)

    async def _describe(self, stream: str, version: int) -> None:
        """No event holds a name, so the client cannot fold its way to this view."""
        if stream not in self.cursors or self._described.get(stream, 0) >= version:
            return
        with self.cursors.holding(stream):
            seen = await self.seen(stream)
            if seen is not None and not seen.state.deleted:
                await self.cursors.send_through(stream, seen.version)
                times = await self.cursors.times_of({stream: seen.version})
                self.following.link.send(await self.info(stream, seen, times.get(stream)))

    async def _introduce(self, seat: PlayerJoined | CharacterChanged) -> None:
        character = await HeroNames(self.services).hero_view(seat.character)
        self.following.link.send(PlayerInfo(seat.player_id, character))

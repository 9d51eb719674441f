"""What a client is told of heroes, beside their commits, which it folds itself."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import astuple

from actors.hero import read_hero
from actors.runtime.messages import Seen
from events import room as room_events
from events.base import Commit
from events.hero import Banned, Erased, Seated
from events.room import PlayerJoined
from events.streams import id_of
from gateway.game.messages import HeroInfo, PlayerAdvanced, PlayerInfo
from gateway.game.names import HeroNames
from gateway.game.views import HeroSync, HeroView, hero_sync, hero_view, name_of_hero
from gateway.login import ACCOUNT_ERASED
from gateway.stream_feed import StreamFeed
from persistence.accounts import players
from rules.hero.state import Hero
from rules.refusal import Refusal
from rules.room.state import Room


class HeroFeed(StreamFeed):
    # `room` is the engine's, and is named only to keep the place that it was released in.
    welcome_fields: ClassVar = {"heroes": list[HeroView], "room": None, "quarantined": list[str]}
    sync_fields: ClassVar = {"heroes": dict[str, HeroSync]}
    messages = (PlayerInfo, HeroInfo, PlayerAdvanced)
    room_events = (PlayerJoined, room_events.PlayerAdvanced)

    async def look(self, stream: str) -> Seen | Refusal:
        """Uses `Read` and not `Look`, which a node of the first release does not know."""
        hero = await read_hero(self.services.directory, id_of(stream))
        return hero if isinstance(hero, Refusal) else Seen(hero, hero.character.version)

    async def view(self, stream: str, state: Hero, version: int) -> HeroView:
        """The feature's own view at half the cost, since it is the same for every player."""
        name = await self.services.texts.one(name_of_hero(state.character.id))
        return HeroView(*astuple(state.character), name=name)  # type: ignore[misc]

    async def greet(self, found: Mapping[str, Seen | None], welcome: dict[str, Any]) -> None:
        names = await HeroNames(self.services).of(map(id_of, found))
        welcome["heroes"] = [hero_view(one.state.character, names) for one in found.values() if one]
        welcome["quarantined"] = [id_of(stream) for stream, seen in found.items() if seen is None]

    async def info(self, stream: str, seen: Seen | None, at: str | None) -> HeroInfo:
        view = await HeroNames(self.services).hero_view(seen.state.character) if seen else None
        return HeroInfo(id_of(stream), view, at)

    def on_commit(self, commit: Commit) -> None:
        for event in commit.events:
            # The join may have been an earlier connection's, or its ack may have been lost.
            if type(event) is Seated and event.room_id != self.following.room_id:
                self.following.add_chore(self.following.take_seat)
            elif type(event) in (Banned, Erased):
                self.following.add_chore(self._check_standing)

    def on_room_commit(self, commit: Commit) -> None:
        for event in commit.events:
            if type(event) is PlayerJoined and event.hero:
                self.following.add_chore(partial(self._introduce, event))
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

    async def _check_standing(self) -> None:
        """Checks for a ban or an erasure, since the order to disconnect can be lost on NATS."""
        player_id, link = self.following.player_id, self.following.link
        if not await self.services.world.database.read(players.can_log_in, player_id):
            link.dismiss(ACCOUNT_ERASED)
        elif ban := await self.services.logins.ban_on(player_id):
            link.dismiss(ban)

    async def _introduce(self, joined: PlayerJoined) -> None:
        character = await HeroNames(self.services).hero_view(joined.character)
        self.following.link.send(PlayerInfo(joined.player_id, character))

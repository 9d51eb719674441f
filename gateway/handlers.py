"""Carries out one player's commands, and words the replies."""

import asyncio
from typing import Any

from msgspec.structs import replace

from actors.runtime.messages import Accepted, Withdrawn
from actors.runtime.receipts import confirm, digest_of, recall
from events.streams import hero_stream, room_stream
from gateway import inbound
from gateway.follower import Follower
from gateway.limits import MAX_HEROES, MAX_LISTED_ROOMS
from gateway.outbound import Ack
from gateway.services import Services
from persistence.accounts import personal
from persistence.rooms import lobby
from persistence.streams.rows import Cause
from rules.hero import commands as hero_commands
from rules.hero.refusals import NOT_YOUR_HERO
from rules.hero.state import Hero
from rules.match.commands import Action, ChooseAwakening, PickCard, UseSkill
from rules.refusal import Refusal, refusal
from rules.room import commands as room_commands
from rules.room.refusals import ALREADY_IN_ROOM, NO_MATCH, NO_SUCH_ROOM, NOT_YOUR_ROOM
from rules.room.state import Room

TOO_MANY_HEROES = refusal(
    "FORBIDDEN",
    f"A player can have at most {MAX_HEROES} heroes.",
    f"영웅은 최대 {MAX_HEROES}명까지 만들 수 있습니다.",
)

_ACTIONS = (inbound.UseSkill, inbound.PickCard, inbound.ChooseAwakening)

Outcome = Accepted[Any] | Refusal


class FeedBroken(Exception):
    """Only a new connection can go on: the feed stopped half way through a change, or another
    connection has withdrawn this one's commands."""


class Handlers:
    def __init__(self, services: Services, follower: Follower, player_id: str) -> None:
        self._services, self._follower, self._player_id = services, follower, player_id
        self._directory, self._world = services.directory, services.world
        self._caller = f"player:{player_id}"
        self._sender = self._directory.sender(self._caller)

    async def reply_to(self, command: inbound.Command) -> Ack | Refusal:
        try:
            outcome = await self._outcome_of(command)
        except Withdrawn as error:
            raise FeedBroken from error
        except Exception:
            self._sender.note_unknown_outcome()
            raise
        if not isinstance(outcome, Accepted):
            return outcome
        if outcome.commit is not None and not self._follower.has_shown(outcome.commit):
            try:
                await self._follower.show(outcome.commit)
            except Exception as error:
                raise FeedBroken from error
        if type(command) in _ACTIONS:
            return Ack(command.id)
        return await self._ack(command, outcome.state)

    async def _outcome_of(self, command: inbound.Command) -> Outcome | Ack:
        cause, database = self._cause_of(command), self._world.database
        outcome = await self._carry_out(command, self._sender.stamp(cause))
        if isinstance(outcome, Refusal):
            return await confirm(database, self._sender, cause, outcome)
        if isinstance(outcome, Ack):
            return await recall(database, cause) or outcome
        return outcome

    def _cause_of(self, command: inbound.Command) -> Cause:
        if isinstance(command, inbound.CreateHero):
            digest = digest_of(replace(command, name=""))
            return Cause(self._caller, command.id, digest, {personal.NAME: command.name})
        return Cause(self._caller, command.id, digest_of(command))

    async def _ack(self, command: inbound.Command, state: Hero | Room) -> Ack:
        if isinstance(state, Hero):
            return Ack(command.id, hero=await self._services.names.hero_view(state.character))
        return Ack(command.id, room=await self._services.names.room_view(state))

    async def _carry_out(self, command: inbound.Command, cause: Cause) -> Outcome | Ack:
        me = self._player_id
        order: object
        match command:
            case inbound.SpendSp():
                order = hero_commands.SpendSp(me, command.stat, command.points)
                return await self._directory.send(hero_stream(command.hero_id), order, cause)
            case inbound.ResetSp():
                order = hero_commands.ResetSp(me)
                return await self._directory.send(hero_stream(command.hero_id), order, cause)
            case inbound.Advancement(tier=2):
                order = hero_commands.Enhance(me)
                return await self._directory.send(hero_stream(command.hero_id), order, cause)
            case inbound.AdvancementRequest() | inbound.Advancement():
                order = hero_commands.Advance(me, command.advanced_class, command.expected_version)
                return await self._directory.send(hero_stream(command.hero_id), order, cause)
            case inbound.CreateHero():
                return await self._create_hero(command, cause)
            case inbound.GetHero():
                hero = await self._my_hero(command.hero_id)
                return hero if isinstance(hero, Refusal) else await self._ack(command, hero)
            case inbound.UseSkill():
                aimed = UseSkill(command.slot, round(command.x), round(command.y))
                return await self._act(aimed, cause)
            case inbound.PickCard():
                return await self._act(PickCard(command.card), cause)
            case inbound.ChooseAwakening():
                return await self._act(ChooseAwakening(command.card), cause)
            case inbound.CreateRoom() | inbound.JoinRoom() | inbound.QuickJoin():
                return await self._seat(command, cause)
            case inbound.LeaveRoom():
                return await self._ask_room(command.room_id, room_commands.Leave(me), cause)
            case inbound.StartMatch():
                seed = self._world.ids.seed()
                order = room_commands.StartMatch(me, seed, command.phase, command.practice)
                return await self._ask_room(command.room_id, order, cause)
            case inbound.GetRoom():
                return await self._get_room(command)
            case inbound.ListRooms():
                return await self._list_rooms(command)
            case _:
                raise TypeError(f"no handler for {type(command).__name__}")

    async def _create_hero(self, command: inbound.CreateHero, cause: Cause) -> Outcome:
        if self._follower.hero_count >= MAX_HEROES:
            return TOO_MANY_HEROES
        order = hero_commands.CreateHero(
            self._world.ids.new(), self._player_id, command.base_class, command.bot
        )
        return await self._directory.send(hero_stream(order.hero_id), order, cause)

    async def _my_hero(self, hero_id: str) -> Hero | Refusal:
        hero = await self._directory.hero(hero_id)
        if isinstance(hero, Hero) and hero.player_id != self._player_id:
            return NOT_YOUR_HERO
        return hero

    async def _seat(
        self, command: inbound.CreateRoom | inbound.JoinRoom | inbound.QuickJoin, cause: Cause
    ) -> Outcome:
        """The hero loads first, so a slow one holds up no room and reserves no seat."""
        hero = await self._my_hero(command.hero_id)
        if isinstance(hero, Refusal):
            return hero
        if await self._world.database.read(lobby.room_of, self._player_id) is not None:
            return ALREADY_IN_ROOM  # The seats table would refuse too, but at a batch's expense.
        matchmaker, who = self._services.matchmaker, (self._player_id, hero.character, cause)
        if isinstance(command, inbound.JoinRoom):
            return await matchmaker.join(await matchmaker.room_id(command.room_id), *who)
        if isinstance(command, inbound.QuickJoin):
            return await matchmaker.quick_join(command.mode, *who)
        return await matchmaker.open(command.mode, *who)

    async def _act(self, action: Action, cause: Cause) -> Outcome:
        if self._follower.room_id is None:
            return NO_MATCH
        order = room_commands.Act(self._player_id, action)
        return await self._directory.send(room_stream(self._follower.room_id), order, cause)

    async def _ask_room(self, id_or_code: str, order: object, cause: Cause) -> Outcome:
        room_id = await self._services.matchmaker.room_id(id_or_code)
        return await self._directory.send(room_stream(room_id), order, cause)

    async def _get_room(self, command: inbound.GetRoom) -> Ack | Refusal:
        room = await self._directory.room(await self._services.matchmaker.room_id(command.room_id))
        if isinstance(room, Refusal):
            return room
        if room.seat_of(self._player_id) is None:
            return NO_SUCH_ROOM if room.closed else NOT_YOUR_ROOM
        return await self._ack(command, room)

    async def _list_rooms(self, command: inbound.ListRooms) -> Ack:
        ids = await self._world.database.read(lobby.listed_rooms, command.mode, MAX_LISTED_ROOMS)
        found = await asyncio.gather(*map(self._directory.room, ids))
        rooms = [room for room in found if isinstance(room, Room) and not room.closed]
        return Ack(command.id, rooms=[await self._services.names.room_view(r) for r in rooms])

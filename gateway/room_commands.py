"""The commands of rooms, which are the same in every app."""

import asyncio
from typing import Any

import msgspec
from msgspec.structs import astuple

from events.match import MatchPaused
from events.streams import room_stream
from events.times import to_iso
from gateway import inbound
from gateway.caller import Caller, Outcome
from gateway.limits import MAX_LISTED_ROOMS
from persistence.nodes import formats
from persistence.rooms import lobby
from rules.features.feature import Handler
from rules.features.messages import Command
from rules.refusal import Refusal
from rules.room import commands
from rules.room.refusals import ALREADY_IN_ROOM, NO_PAUSE_YET
from rules.room.state import Room

START_FIELDS = ("type", *inbound.StartMatch.__struct_encode_fields__)


async def _seat(
    caller: Caller, command: inbound.CreateRoom | inbound.JoinRoom | inbound.QuickJoin
) -> Outcome:
    """The character loads first, so a slow one holds up no room and reserves no seat."""
    character = await _character(caller, command.hero_id)
    if isinstance(character, Refusal):
        return character
    if await caller.services.world.database.read(lobby.room_of, caller.player_id) is not None:
        return ALREADY_IN_ROOM  # The seats table would refuse too, but fail a whole batch.
    matchmaker, who = caller.services.matchmaker, (caller.player_id, character, caller.cause)
    if isinstance(command, inbound.JoinRoom):
        if isinstance(room_id := await caller.room_id(command.room_id), Refusal):
            return room_id
        return await matchmaker.join(room_id, *who, by_code=room_id != command.room_id)
    if isinstance(command, inbound.QuickJoin):
        return await matchmaker.quick_join(command.mode, *who)
    return await matchmaker.open(command.mode, *who, private=command.private)


async def _character(caller: Caller, id: str | None) -> Any:
    feature = caller.services.world.app.character
    if id is None or feature is None or feature.character is None:
        return None
    state = await caller.own(feature.stream(id))
    return state if isinstance(state, Refusal) else feature.character.of(state)


async def _leave(caller: Caller, command: inbound.LeaveRoom) -> Outcome:
    return await _ask(caller, command.room_id, commands.Leave(caller.player_id))


async def _kick(caller: Caller, command: inbound.Kick) -> Outcome:
    return await _ask(caller, command.room_id, commands.Kick(caller.player_id, command.player_id))


async def _start(caller: Caller, command: inbound.StartMatch) -> Outcome:
    seed = caller.services.world.ids.seed()
    given = caller.player_id, seed, command.phase, command.practice
    options = _options_in(command)
    # A node that knows no options then fails, rather than start the match without them.
    start = (
        commands.SuppliedStart(*given, options=options) if options else commands.StartMatch(*given)
    )
    return await _ask(caller, command.room_id, start)


def _options_in(command: inbound.StartMatch) -> dict[str, Any]:
    plain = type(command)(command.id, command.room_id)
    fields = zip(command.__struct_encode_fields__, astuple(command), astuple(plain), strict=True)
    return {
        name: msgspec.to_builtins(value)
        for name, value, default in fields
        if name not in START_FIELDS and value != default
    }


async def _pause(caller: Caller, command: inbound.PauseMatch) -> Outcome:
    world = caller.services.world
    # `UNAVAILABLE` would have the client try again, and pause long after it meant to.
    if formats.of_event(MatchPaused) in world.writer.withheld:
        return NO_PAUSE_YET
    until = to_iso(world.now_ms() + round(world.timings.pause_s * 1000))
    return await _ask(caller, command.room_id, commands.PauseMatch(caller.player_id, until))


async def _resume(caller: Caller, command: inbound.ResumeMatch) -> Outcome:
    return await _ask(caller, command.room_id, commands.ResumeMatch(caller.player_id))


async def _ask(caller: Caller, id_or_code: str | None, order: object) -> Outcome:
    if id_or_code is None:
        return await caller.send_to_room(order)
    if isinstance(room_id := await caller.room_id(id_or_code), Refusal):
        return room_id
    return await caller.send(room_stream(room_id), order)


async def _get(caller: Caller, command: inbound.GetRoom) -> Outcome:
    room_id = await caller.room_id(command.room_id)
    room = room_id if isinstance(room_id, Refusal) else await caller.own_room(room_id)
    return room if isinstance(room, Refusal) else {"room": await caller.services.room_view(room)}


async def _list(caller: Caller, command: inbound.ListRooms) -> Outcome:
    services = caller.services
    ids = await services.world.database.read(lobby.listed_rooms, command.mode, MAX_LISTED_ROOMS)
    found = await asyncio.gather(*map(services.directory.room, ids))
    rooms = [room for room in found if isinstance(room, Room) and not (room.closed or room.private)]
    return {"rooms": [await services.room_view(room) for room in rooms]}


_HANDLERS: dict[type[Command], Any] = {
    inbound.CreateRoom: _seat,
    inbound.JoinRoom: _seat,
    inbound.QuickJoin: _seat,
    inbound.GetRoom: _get,
    inbound.LeaveRoom: _leave,
    inbound.Kick: _kick,
    inbound.ListRooms: _list,
    inbound.StartMatch: _start,
    inbound.PauseMatch: _pause,
    inbound.ResumeMatch: _resume,
}
HANDLERS = {kind: Handler(handle, {}, shows_state=True) for kind, handle in _HANDLERS.items()}

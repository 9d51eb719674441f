"""Reads that tell a player what became of a match or a seat, whatever their client saw of it."""

from events.hero import hero_stream
from gateway.caller import Caller, Outcome
from gateway.inbound import Command, Id, Version
from persistence.game import results
from rules.refusal import Refusal


class GetResult(Command, frozen=True, tag="get_result"):
    room_id: Id


class GetLostSeat(Command, frozen=True, tag="get_lost_seat"):
    hero_id: Id
    after: Version = 0
    """The hero's version when the client last asked."""


async def get_result(caller: Caller, command: GetResult) -> Outcome:
    if isinstance(room := await caller.own_room(command.room_id), Refusal):
        return room
    database, seat = caller.services.world.database, room.seat_of(caller.player_id)
    assert seat is not None
    return {"match_result": await database.read(results.result_in, room, seat.hero)}


async def get_lost_seat(caller: Caller, command: GetLostSeat) -> Outcome:
    if isinstance(hero := await caller.own(hero_stream(command.hero_id)), Refusal):
        return hero
    database = caller.services.world.database
    return {"lost_seat": await database.read(results.lost_seat, command.hero_id, command.after)}

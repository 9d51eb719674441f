"""What features supply to a match's start, from each player's own streams."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict, replace

from actors.runtime.messages import Read
from actors.runtime.registry import Registry
from persistence.nodes import formats
from rules.refusal import Refusal
from rules.room.commands import StartMatch, SuppliedStart
from rules.room.parts import MatchPart
from rules.room.state import Room


async def supplied(directory: Registry, room: Room, asked: StartMatch) -> SuppliedStart | Refusal:
    start, app = SuppliedStart(**asdict(asked)), directory.world.app
    parts, withheld = app.rooms.parts[room.mode], directory.world.writer.withheld
    without = frozenset(
        part.name for part in parts if not start.options and _must_stay_out(part, withheld)
    )
    if not (parts := [part for part in parts if part.name not in without]):
        return replace(start, without=without)
    states = {}
    for part in parts:
        if (feature := app.features[part.name]).owner == "player":
            own = {seat.player_id: feature.stream(seat.player_id) for seat in room.seats}
            if isinstance(found := await _states(directory, own, part.optional), Refusal):
                return found
            states[part.name] = {id: found.get(id) or feature.initial() for id in own}
    kind, seats = app.character, room.seats
    streams = {seat.player_id: kind.stream(seat.hero) for seat in seats if kind and seat.hero}
    if isinstance(characters := await _states(directory, streams, may_lack=True), Refusal):
        return characters
    return replace(start, states=states, characters=characters, without=without)


def _must_stay_out(part: MatchPart, withheld: frozenset[str]) -> bool:
    return part.optional and not withheld.isdisjoint(map(formats.of_event, part.event_types))


async def _states(
    directory: Registry, streams: Mapping[str, str], may_lack: bool
) -> dict[str, Any] | Refusal:
    """By player. With `may_lack`, a stream that is quarantined is left out."""
    states = {}
    for player_id, stream in streams.items():
        state = await directory.ask(stream, Read())
        if not isinstance(state, Refusal):
            states[player_id] = state
        elif state.retryable or not may_lack:
            return state
    return states

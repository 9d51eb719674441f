"""What features supply to a match's start, from each player's own streams."""

from msgspec.structs import asdict, replace

from actors.runtime.messages import Read
from actors.runtime.registry import Registry
from persistence.nodes import formats
from rules.refusal import Refusal
from rules.room.commands import StartMatch, SuppliedStart
from rules.room.state import Room


async def supplied(directory: Registry, room: Room, asked: StartMatch) -> SuppliedStart | Refusal:
    start, world = SuppliedStart(**asdict(asked)), directory.world
    states: dict[str, dict[str, object]] = {}
    without: set[str] = set()
    for part in world.app.rooms.parts[room.mode]:
        feature = world.app.features[part.name]
        can_stay_out = part.optional and not start.options
        if can_stay_out and world.writer.withheld.intersection(
            map(formats.of_event, part.event_types)
        ):
            without.add(part.name)
            continue
        for seat in room.seats if feature.owner == "player" else ():
            state = await directory.ask(feature.stream(seat.player_id), Read())
            if isinstance(state, Refusal):
                if state.retryable or not part.optional:
                    return state
                state = None
            states.setdefault(part.name, {})[seat.player_id] = state or feature.initial()
    return replace(start, states=states, without=frozenset(without))

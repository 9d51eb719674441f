"""Given, when and then, for a feature's part in a match. The mode and other parts run too."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Self, TypeVar

import msgspec
from msgspec.structs import replace

from events.base import Event, Value
from events.match import MatchEnded, MatchStarted, Outcome, Seeded
from events.streams import room_stream
from rules.features.app import App
from rules.features.messages import Command, Control
from rules.refusal import Refusal
from rules.room.commands import Act, Join, Leave, OpenRoom, SuppliedStart, Tick
from rules.room.mode import TICK_MS
from rules.room.parts import MatchPart
from rules.room.state import Room
from sagwan.testing.decisions import Scenario, as_received
from sagwan.testing.simulator.environment import START

S = TypeVar("S")

_ROOM = room_stream("one")


class MatchScenario(Scenario, Generic[S]):
    """The match has started, so `then` at once compares what the start has decided."""

    _unsaid = (MatchStarted, Seeded)

    def __init__(self, app: App, part: MatchPart[S], content: Any) -> None:
        if part not in app.rooms.parts.get(part.mode, ()):
            raise TypeError(f"{app} does not have the part of {part.name} in {part.mode}")
        super().__init__(app, content)
        self._part, self._t = part, 0

    @property
    def state(self) -> S:
        state: S = (self._state.parts or {}).get(self._part.name, self._part.initial())
        return state

    @property
    def room(self) -> Room:
        room: Room = self._state
        return room

    def view(self, player: str | None = None) -> Any:
        views = self._app.rooms.part_views(self._state, self._player(player), self._content)
        return views.get(self._part.name)

    def given(self, *events: Event) -> Self:
        """Adds events to the match, as if its rules had decided on them."""
        self._commit(_ROOM, events, START + self._t, self._t)
        self._outcome = None
        return self

    def when(self, action: Command, *, player: str | None = None, t: int | None = None) -> Self:
        """By default the host acts. `t` sets the match clock, with no ticks on the way."""
        self._t = self._t if t is None else t
        if isinstance(received := as_received(action), Refusal):
            return self._take(_ROOM, received, START)
        return self._decide(Act(self._player(player), received))

    def when_ticked(
        self, inputs: Mapping[str, Control] | None = None, *, t: int | None = None
    ) -> Self:
        """One tick, at `t` or else 50 ms on. `inputs` are by player."""
        self._t = self._t + TICK_MS if t is None else t
        reader, read = self._app.rooms.modes[self._part.mode].inputs, {}
        for player, control in (inputs or {}).items():
            received = as_received(control)
            if reader is None or not isinstance(received, reader.controls):
                raise TypeError(f"{control!r} would not reach a tick of {self._part.mode}")
            read[player] = reader.read(received)
        return self._decide(Tick(read))

    def when_companion(self, state: object) -> Self:
        """The match's companion, such as the boss, has come to this state."""
        room, rooms = self._state, self._app.rooms
        added = rooms.after_companion(room, state, self._t, rooms.tuned(room, self._content))
        return self._take(_ROOM, added, START + self._t, self._t)

    def when_left(self, player: str) -> Self:
        return self._decide(Leave(player))

    def when_ended(self, outcome: Outcome) -> Self:
        """As if a rule had ended the match. `then` shows the letters of the reactions."""
        return self._take(_ROOM, [MatchEnded(outcome)], START + self._t, self._t)

    def when_started(self, *, options: Value | None = None, phase: int | None = None) -> Self:
        """The host starts the room's next match, with the same states and seed."""
        self._t = 0
        chosen = msgspec.to_builtins(options or {})
        return self._decide(replace(self._first_start, options=chosen, phase=phase))

    def _start(
        self,
        seats: Mapping[str, Any],
        states: Mapping[str, Any],
        characters: Mapping[str, Any],
        options: Value | None,
        seed: int,
    ) -> Self:
        for number, seat in enumerate(seats.items()):
            command = Join(*seat) if number else OpenRoom("one", "CODE", self._part.mode, *seat)
            if isinstance(refusal := self._decide(command).outcome, Refusal):
                raise ValueError(f"{seat[0]} cannot take a seat: {refusal.message.en}")
        features = (self._app.features[one.name] for one in self._app.rooms.parts[self._part.mode])
        supplied = {
            one.name: dict.fromkeys(seats, one.initial())
            for one in features
            if one.owner == "player"
        }
        supplied.get(self._part.name, {}).update(states)
        self._first_start = SuppliedStart(
            self._player(None), seed, states=supplied, characters=dict(characters)
        )
        return self.when_started(options=options)

    def _decide(self, command: object) -> Self:
        decision = self._app.rooms.decide(self._state, command, self._t, self._content)
        is_seating = isinstance(command, OpenRoom | Join)
        return self._take(_ROOM, decision, START + self._t, None if is_seating else self._t)

    def _player(self, chosen: str | None) -> str:
        return chosen or str(self._state.host_id)


def given_match(
    app: App,
    part: MatchPart[S],
    players: Sequence[str] | Mapping[str, Any],
    *,
    states: Mapping[str, Any] | None = None,
    options: Value | None = None,
    seed: int = 0,
    content: Any = None,
    characters: Mapping[str, Any] | None = None,
) -> MatchScenario[S]:
    """A match that the first of the players has just started.

    For a mode that needs characters, `players` maps each to theirs. `states` are the players' own
    states of the part's feature, which its start is given, as are the `options`, and in
    `characters` the states of their characters' streams.
    """
    if isinstance(players, str) or not players:
        raise ValueError(f"`players` is a list of at least one id, and not {players!r}")
    seats = players if isinstance(players, Mapping) else dict.fromkeys(players)
    return MatchScenario(app, part, content)._start(
        seats, states or {}, characters or {}, options, seed
    )

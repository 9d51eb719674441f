"""How a room runs the matches of one mode.

As it stands, `Mode` only starts and ends a match, and a `MatchPart` supplies the game. A subclass
keeps a state of its own instead, as the built-in modes do.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol

from msgspec.structs import replace
from typing_extensions import TypeVar

from events.base import Commit, Event, Value
from events.match import MatchEnded, MatchStarted, Outcome, Seeded
from events.room import PlayerLeft
from rules.features.messages import Control
from rules.refusal import Decision
from rules.room import refusals
from rules.room.commands import Press, StartMatch
from rules.room.state import Room, Seat

M = TypeVar("M", default=Any)

TICK_MS = 50


class PlainMatch(Value, frozen=True):
    """What the state of a match has in every mode."""

    id: str
    mode: str
    content_version: str
    outcome: Outcome | None = None
    seed: int = 0


class Inputs:
    """How a player's controls reach a tick. By default the last one counts, and is held."""

    press: type[Press] = Press
    """The message that carries an input to the room."""

    def __init__(self, *controls: type[Control]) -> None:
        self.controls = controls

    def read(self, control: Any) -> Any:
        return control

    def fits(self, input: object) -> bool:
        return isinstance(input, self.controls)

    def merged(self, earlier: Any, later: Any) -> Any:
        """Two inputs that came between two ticks, as one. `earlier` may be None."""
        return later

    def held(self, earlier: Any, later: Any) -> Any:
        """What is repeated every second, in case it was lost. None for nothing."""
        return later


class Consultation(Protocol):
    """A tick that waits for the match's companion."""

    @property
    def report(self) -> object:
        """The message for the companion's actor."""

    def complete(self, state: Any, commit: Commit | None, /) -> list[Event]:
        """All of the room's events, given the companion's state after its commit, if any."""


class Companion(NamedTuple):
    """A second actor that takes part in each tick of a match, in the stream `KIND-MATCHID`."""

    kind: str
    consult: Callable[[Any, int, Sequence[Event], Any], Consultation]
    """Takes the match, the clock, the tick's events so far, and the content."""
    answered: type[Any]
    """The room's event that gives the `version` of the companion's commit in its transaction."""
    heard: Callable[[Any], int]
    """The last such version, from the match's state."""
    is_idle: Callable[[Any, Any], bool] = lambda _state, _report: False
    """Whether, in the state of its last answer, it is sure to decide nothing on this report. It is
    then not asked."""

    def stream(self, match_id: str) -> str:
        return f"{self.kind}-{match_id}"


class Mode(Generic[M]):
    """It holds no state. A match's is `M`, which has at least the fields of `PlainMatch`."""

    state: type[Any] = PlainMatch
    needs_characters = False
    action_types: tuple[type, ...] = ()
    """The tagged structs that `act` takes."""

    def __init__(
        self,
        name: str,
        max_players: int,
        *,
        inputs: Inputs | None = None,
        companion: Companion | None = None,
    ) -> None:
        self.name, self.max_players = name, max_players
        self.inputs, self.companion = inputs, companion

    def fold(self, match: M | None, events: Sequence[Event], t: int | None) -> M | None:
        """Sees every commit of the room."""
        plain: Any = match
        for event in events:
            if type(event) is MatchStarted:
                plain = PlainMatch(event.match_id, event.mode, event.content_version)
            elif type(event) is Seeded:
                plain = replace(plain, seed=event.seed)
            elif type(event) is MatchEnded:
                plain = replace(plain, outcome=event.outcome)
        return plain  # type: ignore[no-any-return]

    def start(self, room: Room, match_id: str, command: StartMatch, content: Any) -> Decision:
        return [MatchStarted(match_id, self.name, content.version, 0, 0), Seeded(command.seed)]

    def tick(self, room: Room, t: int, inputs: Mapping[str, Any], content: Any) -> list[Event]:
        """`inputs` are by player. A tick without events is no commit."""
        return []

    def act(self, match: M, t: int, seat: Seat, action: Any, content: Any) -> Decision:
        return refusals.NOT_IN_THIS_MODE

    def leave(self, match: M, t: int, left: PlayerLeft, content: Any) -> list[Event]:
        """One player has gone, and others stay."""
        return []

    def abandon(self, match: M, t: int) -> list[Event]:
        return [MatchEnded("abandoned")]

    def break_off(self, match: M, t: int, content: Any) -> list[Event]:
        """Abandons a match through no fault of its players, who get what they have earned."""
        return self.abandon(match, t)

    def is_paused(self, match: M) -> bool:
        return False

    def public(self, match: M) -> M:
        """What a client may know: whoever has the seed knows every roll to come."""
        return replace(match, seed=0)  # type: ignore[type-var]

"""What can be asked of a room. Heroes ask by letter: see `events.letters`."""

from events.base import Value
from events.character import Character
from events.room import Mode
from rules.match.commands import Action, Input


class OpenRoom(Value, frozen=True):
    room_id: str
    code: str
    mode: Mode
    player_id: str
    character: Character


class Join(Value, frozen=True):
    player_id: str
    character: Character


class SeatedCommand(Value, frozen=True):
    """A command that only a player of this room may give."""

    player_id: str


class Leave(SeatedCommand, frozen=True):
    pass


class StartMatch(SeatedCommand, frozen=True):
    seed: int
    phase: int | None = None
    practice: bool = False


class Act(SeatedCommand, frozen=True):
    action: Action


class Tick(Value, frozen=True):
    inputs: dict[str, Input]
    """By player."""


class RollCall(Value, frozen=True):
    """Who is away. The room's actor keeps the time, and the rules say what follows."""

    away: frozenset[str]
    too_long_to_host: frozenset[str] = frozenset()
    too_long_to_hold: frozenset[str] = frozenset()

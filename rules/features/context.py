"""What a decision is given, and what it answers."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from msgspec import Struct, field

from events.base import Event
from events.mail import Letter
from rules.refusal import Refusal

ID_LENGTH = 10
ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"  # Nothing that is easily misread.


class Send(NamedTuple):
    """A letter, to be posted in the transaction of the commit. `Feature.send` makes one."""

    stream: str
    letter: Letter


Decision = Sequence[Event | Send] | Refusal


class _Dice(Struct, kw_only=True):
    seed: int | str = 0
    _draws: int = 0

    def roll(self, sides: int) -> int:
        """From 0 to `sides` - 1. Put the result in an event, since a replay rolls nothing."""
        self._draws += 1
        return int.from_bytes(blake2b(f"{self.seed} {self._draws}".encode()).digest()) % sides

    def new_id(self) -> str:
        return "".join(ID_ALPHABET[self.roll(len(ID_ALPHABET))] for _ in range(ID_LENGTH))


class Context(_Dice, kw_only=True):
    """All that a rule may know beyond its state and its message."""

    id: str = ""
    """The stream's, without its kind."""
    version: int = 0
    """That of the state which the rule is given."""
    now: int = 0
    """Wall time in ms."""
    content: Any = None
    """Each table of the app, as an attribute."""
    player_id: str = ""
    """Who sent the command, or gets the view. Empty for a letter, a timer and staff."""
    is_owner: bool = False
    sender: str = ""
    """The stream that sent the letter or, in a bounce, that refused it."""
    code: str = ""
    """In a bounce, that of the refusal."""


class MatchContext(_Dice, kw_only=True):
    """All that a rule of a match may know. It has no wall time, since a match has its own clock."""

    t: int = 0
    """The match clock in ms."""
    content: Any = None
    players: tuple[str, ...] = ()
    """The ids of those who are seated, the longest-seated first."""
    player_id: str = ""
    """Who sent the action, or started the match."""
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """In a tick: by player, the last input since the tick before."""
    states: Mapping[str, Any] = field(default_factory=dict)
    """At the start: by player, their own state of this feature, if its owner is `"player"`."""
    characters: Mapping[str, Any] = field(default_factory=dict)
    """At the start: by player, the whole state of their character's stream, if they have one."""
    options: Any = None
    """At the start: this part's own fields of `start_match`."""
    room: Any = None
    """The room, with its seats, their characters, and the mode's own `match`."""

"""What a room hands to its match."""

from typing import Literal

from events.base import Value
from events.character import Character
from events.combat import Mode

Direction = tuple[float, float]
"""x and y, each from -1 to 1, with y down."""


class Setup(Value, frozen=True):
    match_id: str
    mode: Mode
    seed: int
    party: tuple[Character, ...]
    phase: int | None = None
    practice: bool = False


class Input(Value, frozen=True):
    """What one player has pressed since the last tick."""

    move: Direction | None = None
    """None keeps the direction that was last given."""
    jump: bool = False
    dodge: Direction | None = None
    parry: bool = False
    seq: int | None = None


class UseSkill(Value, frozen=True, tag=True):
    slot: Literal["w", "e"]
    x: int
    y: int


class PickCard(Value, frozen=True, tag=True):
    card: str


class ChooseAwakening(Value, frozen=True, tag=True):
    card: str


Action = UseSkill | PickCard | ChooseAwakening

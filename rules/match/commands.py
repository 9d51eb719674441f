"""What a room hands to its match. The modes take these too, so they are defined below both."""

from rules.combat.clock import TICK_MS
from rules.combat.commands import (
    Action,
    ChooseAwakening,
    Direction,
    Input,
    PickCard,
    Setup,
    UseSkill,
)

__all__ = [
    "TICK_MS",
    "Action",
    "ChooseAwakening",
    "Direction",
    "Input",
    "PickCard",
    "Setup",
    "UseSkill",
]

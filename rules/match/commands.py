"""What a room hands to its match. They are defined in `rules.combat`, since modes need them too."""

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

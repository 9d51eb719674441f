"""The built-in game's combat modes. A studio adds a mode with `Feature.mode`, and not here."""

from typing import Any, TypeAlias

from rules.arena.mode import ArenaMode
from rules.arena.progress import ArenaProgress
from rules.boss.lair import Lair
from rules.boss.mode import BossMode
from rules.combat.mode import Mode
from rules.survivor.mode import SurvivorMode
from rules.survivor.progress import SurvivorProgress

Progress: TypeAlias = ArenaProgress | Lair | SurvivorProgress

MODES: dict[str, Mode[Any]] = {
    "arena": ArenaMode(),
    "survivor": SurvivorMode(),
    "boss": BossMode(),
}

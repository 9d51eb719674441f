"""The modes that this server plays. A new one adds its progress and itself here."""

from typing import Any, TypeAlias

from rules.arena.mode import ArenaMode
from rules.arena.progress import ArenaProgress
from rules.combat.mode import Mode

Progress: TypeAlias = ArenaProgress

MODES: dict[str, Mode[Any]] = {
    "arena": ArenaMode(),
}

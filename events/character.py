"""A hero's class, level and stats, as events and views carry them."""

from typing import Literal

from msgspec import field

from events.base import Value

Stat = Literal["hp", "attack", "attackSpeed", "speed", "range"]


class Stats(Value, frozen=True, gc=False):
    hp: int
    attack: int
    attack_interval_ms: int
    speed: int
    range: int


class SpUpgrades(Value, frozen=True, gc=False):
    """The points spent on each stat."""

    hp: int = 0
    attack: int = 0
    attack_speed: int = 0
    speed: int = 0
    range: int = 0


class Skills(Value, frozen=True, gc=False):
    w: str
    e: str


class Character(Value, frozen=True, gc=False):
    """The hero view without the name, which is personal and so never enters an event."""

    id: str
    base_class: str = field(name="class")
    level: int
    advanced_class: str | None
    tier: int
    sp_upgrades: SpUpgrades
    sp: int
    xp: int
    stats: Stats
    base_stats: Stats
    """The stats of the class and tier, before SP."""
    skills: Skills
    image: str
    version: int

    @property
    def current_class(self) -> str:
        return self.advanced_class or self.base_class

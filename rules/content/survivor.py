"""The figures behind a survivor run: stage, hero, growth and enemies. The cards are in `cards`."""

from typing import Annotated, Literal

from msgspec import Meta, field

from events.base import Value
from events.shapes import Px
from events.survivor import Physics, Platform
from rules.content.cards import Stat
from rules.content.heroes import Positive
from rules.content.parts import Amount, Chance, Count, Delay, Duration
from rules.text import Text


class Spirit(Value, frozen=True):
    """An enemy of this mode. It hurts by touch."""

    id: str
    name: Text
    rank: Literal["common", "elite", "last"]
    flies: bool
    hp: Positive
    armor_pct: Annotated[int, Meta(ge=0, le=95)]
    attack: Positive
    attack_interval_ms: Duration
    speed: Positive
    radius: Px
    xp: Amount


class Horde(Value, frozen=True):
    """Spirits of one kind, which enter one by one from `first_ms` to `last_ms` of the run."""

    spirit: str
    first_ms: Duration
    last_ms: Duration
    every_ms: Duration

    @property
    def count(self) -> int:
        return (self.last_ms - self.first_ms) // self.every_ms + 1


class Stage(Value, frozen=True):
    width: Px
    height: Px
    ground_y: Px
    platforms: tuple[Platform, ...]
    spawn_distance: Px
    reaim_ms: Annotated[int, Meta(ge=50, le=1000, multiple_of=50)]
    max_enemies: Count
    chest_radius: Px
    time_limit_ms: Duration


class Runner(Value, frozen=True, omit_defaults=True):
    """What every hero is in a run, whatever their class and level."""

    radius: Px
    speed: Px
    heart_hp: Count
    hearts: Count
    max_hearts: Count
    mercy_ms: Duration
    crit_chance_pct: Chance
    crit_damage_pct: Amount
    bonuses: dict[Stat, Amount] = field(default_factory=dict)
    """They add to those of passive cards."""


class Weapon(Value, frozen=True):
    damage: Positive
    first_ms: Delay
    interval_ms: Duration
    range: Px
    arc_degrees: Annotated[int, Meta(ge=0, le=360)]


class Growth(Value, frozen=True):
    base_xp: Positive
    xp_per_level: Amount
    offer_size: Count
    offer_gap_ms: Delay
    active_slots: Count
    passive_slots: Count
    early_active_pct: Chance
    late_active_pct: Chance
    late_level: Annotated[int, Meta(ge=2, le=1000)]
    consolation_hp: Amount
    awakening_ms: Duration
    class_xp_pct: Amount
    victory_class_xp: Amount

    def next_xp(self, level: int) -> int:
        return self.base_xp + self.xp_per_level * level


class Synergy(Value, frozen=True):
    cards: Count
    bonus_pct: Amount


class Survivor(Value, frozen=True):
    stage: Stage
    physics: Physics
    hero: Runner
    weapon: Weapon
    growth: Growth
    synergy: Synergy

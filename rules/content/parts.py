"""The parts that skills are made of: steps say when and whom, and effects say what."""

from typing import Annotated, Literal

from msgspec import Meta

from events.base import Value
from events.combat import Boost
from events.shapes import Px, Shape

Amount = Annotated[int, Meta(ge=0, le=1_000_000)]
Chance = Annotated[int, Meta(ge=0, le=100)]
Count = Annotated[int, Meta(gt=0, le=200)]
Delay = Annotated[int, Meta(ge=0, le=3_600_000)]
Duration = Annotated[int, Meta(ge=50, le=3_600_000)]
"""At least one tick."""


class Damage(Value, frozen=True, tag="damage"):
    """The sum of a share of the caster's attack, a share of the caster's max HP, and points."""

    attack_pct: Amount = 0
    max_hp_pct: Amount = 0
    points: Amount = 0
    lifesteal_pct: Amount = 0


class Heal(Value, frozen=True, tag="heal"):
    """The sum of a share of the caster's attack, a share of the target's max HP, and points."""

    attack_pct: Amount = 0
    max_hp_pct: Amount = 0
    points: Amount = 0


class Stun(Value, frozen=True, tag="stun"):
    duration_ms: Duration


class Invulnerable(Value, frozen=True, tag="invulnerable"):
    duration_ms: Duration


class Shield(Value, frozen=True, tag="shield"):
    duration_ms: Duration
    max_hp_pct: Amount = 0
    points: Amount = 0


class Shove(Value, frozen=True, tag="shove"):
    """Drives the target left or right, away from where the effect comes from."""

    distance: Px
    duration_ms: Duration


class Modify(Value, frozen=True, tag="modify"):
    duration_ms: Duration
    boost: Boost


class Burn(Value, frozen=True, tag="burn"):
    duration_ms: Duration
    every_ms: Duration
    attack_pct: Amount = 0
    points: Amount = 0


class Regen(Value, frozen=True, tag="regen"):
    duration_ms: Duration
    every_ms: Duration
    max_hp_pct: Amount


Effect = Damage | Heal | Stun | Invulnerable | Shield | Shove | Modify | Burn | Regen


class Timed(Value, frozen=True, kw_only=True):
    """A step happens `at_ms` into its cast, and then again until it has happened `times` times."""

    at_ms: Delay = 0
    times: Count = 1
    every_ms: Duration = 1000

    @property
    def last_ms(self) -> int:
        return self.at_ms + (self.times - 1) * self.every_ms


class Dash(Timed, frozen=True, tag="dash"):
    """Carries the caster towards the aim, or away from it if the distance is negative."""

    distance: Annotated[int, Meta(ge=-100_000, le=100_000)]
    duration_ms: Duration


class Trail(Timed, frozen=True, tag="trail"):
    """Hits the foes between where the cast began and where the caster is now."""

    width: Px
    effects: tuple[Effect, ...]


class Area(Timed, frozen=True, tag="area"):
    """Touches one side within a shape, or anywhere if there is none. Repeated, it is a zone."""

    protocol_name = "SkillArea"

    who: Literal["foes", "allies", "other_allies", "self"]
    effects: tuple[Effect, ...]
    shape: Shape | None = None
    around: Literal["caster", "aim"] = "caster"
    offset: tuple[int, int] = (0, 0)


class Single(Timed, frozen=True, tag="single"):
    """Hits the foe that was nearest to the aim, among those on the caster's screen."""

    effects: tuple[Effect, ...]


class Shoot(Timed, frozen=True, tag="shoot"):
    """Fires projectiles, fanned out evenly."""

    speed: Px
    range: Px
    width: Px
    effects: tuple[Effect, ...]
    count: Count = 1
    fan_degrees: Annotated[int, Meta(ge=0, le=360)] = 0
    pierces: bool = False
    blast_radius: Amount = 0
    """If set, it bursts on the first foe that it meets, or as far away as it was aimed."""
    around: Literal["caster", "aim"] = "caster"
    offset: tuple[int, int] = (0, 0)
    towards: Literal["aim", "nearest", "side"] = "aim"
    """`nearest` takes aim afresh at a foe in range, or holds fire. `side` is left or right."""
    homes: bool = False
    bounces: Amount = 0
    """How often it leaps on from the foe that it has hit to the nearest other."""


class Drop(Timed, frozen=True, tag="drop"):
    """Marks a circle, and hits the foes in it when the fall is over."""

    fall_ms: Duration
    blast_radius: Px
    effects: tuple[Effect, ...]
    on: Literal["aim", "screen"] = "aim"
    """`screen` is a random place on the caster's screen."""


Step = Dash | Trail | Area | Single | Shoot | Drop

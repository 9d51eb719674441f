"""The figures behind fighting: skills, passives, and the moves that every hero has."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from events.combat import Boost
from events.shapes import Box, Px
from rules.content.parts import Amount, Area, Chance, Count, Delay, Duration, Step
from rules.text import Text


class Skill(Value, frozen=True):
    id: str
    name: Text
    description: Text
    sound: str
    cooldown_ms: Duration
    steps: Annotated[tuple[Step, ...], Meta(min_length=1)]
    rooted_ms: Delay = 0
    """For this long the caster neither walks nor attacks, and the cast can be interrupted."""


class Volley(Value, frozen=True):
    chance_pct: Chance
    targets: Count


class Crit(Value, frozen=True):
    chance_pct: Chance
    attack_pct: Amount


class Passive(Value, frozen=True):
    """A hero has the passives of both their base class and their advanced class."""

    id: str
    hero_class: str
    description: Text
    from_level: Amount = 1
    boost: Boost | None = None
    volley: Volley | None = None
    crit: Crit | None = None
    on_attack: Area | None = None
    """Happens once with each basic attack."""
    aura: Area | None = None
    """Happens at every multiple of its `every_ms` on the match clock."""


class Dodge(Value, frozen=True):
    protocol_name = "CombatDodge"

    distance: Px
    duration_ms: Duration
    cooldown_ms: Duration


class Parry(Value, frozen=True):
    protocol_name = "CombatParry"

    duration_ms: Duration
    cooldown_ms: Duration
    stun_ms: Duration


class Combat(Value, frozen=True):
    screen: Box
    arc_degrees: dict[str, Annotated[int, Meta(gt=0, le=360)]]
    """The sweep of a base class's basic attack. A class that is left out hits single targets."""
    dodge: Dodge
    parry: Parry

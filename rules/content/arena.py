"""The figures behind the arena: its map, enemies and waves."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from events.shapes import Px
from rules.content.heroes import Positive
from rules.content.parts import Amount, Count, Delay, Duration
from rules.text import Text


class Enemy(Value, frozen=True):
    id: str
    name: Text
    hp: Positive
    attack: Positive
    attack_interval_ms: Duration
    speed: Positive
    range: Px
    radius: Px
    xp: Amount


class Squad(Value, frozen=True):
    """Enemies of one kind in one wave. They enter one by one, from `first_ms` into the wave."""

    wave: Count
    enemy: str
    count: Count
    first_ms: Duration
    every_ms: Duration


class Respawn(Value, frozen=True):
    times: Amount
    delay_ms: Duration
    invulnerable_ms: Duration


class Arena(Value, frozen=True):
    width: Px
    height: Px
    enemy_hp_pct: Annotated[tuple[Positive, ...], Meta(min_length=4, max_length=4)]
    """For one to four players."""
    first_wave_ms: Delay
    rest_ms: Delay
    spawn_distance: Px
    reaim_ms: Annotated[int, Meta(ge=50, le=1000, multiple_of=50)]
    respawn: Respawn

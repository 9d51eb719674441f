"""The figures behind heroes: classes, advancements, levels and SP."""

from typing import Annotated

from msgspec import Meta

from events.base import Value
from rules.text import Text

Positive = Annotated[int, Meta(gt=0, le=1_000_000)]
Index = Annotated[int, Meta(ge=100, le=10_000)]
"""A percentage of the base class's stat. It is at least 100, because no stat ever falls."""


class BaseClass(Value, frozen=True, cache_hash=True):
    id: str
    name: Text
    hp: Positive
    attack: Positive
    attack_interval_ms: Positive
    speed: Positive
    range: Positive
    skill_w: str
    skill_e: str
    image: str


class AdvancedClass(Value, frozen=True, cache_hash=True):
    id: str
    name: Text
    base_class: str
    hp_index: Index
    attack_index: Index
    attack_speed_index: Index
    speed_index: Index
    range_index: Index
    skill_w: str
    skill_e: str
    image: str
    enhanced_image: str


class SpPoint(Value, frozen=True):
    """What one point buys."""

    hp: Positive
    attack: Positive
    interval_cut_ms: Positive
    interval_floor_ms: Positive
    speed: Positive
    range: Positive


class Progression(Value, frozen=True):
    xp_per_level: Positive
    """Going from level L to L + 1 takes L times this."""
    level_cap: Annotated[int, Meta(gt=0, le=1000)]
    sp_per_level: Positive
    advancement_level: Positive
    enhancement_level: Positive
    enhancement_index: Index
    sp_point: SpPoint

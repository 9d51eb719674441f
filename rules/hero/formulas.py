"""Stats and levels from content, in integers so that every machine gets the same."""

from functools import lru_cache
from math import isqrt
from typing import NamedTuple

from msgspec.structs import replace

from events.base import Event
from events.character import Character, Skills, SpUpgrades, Stats
from events.hero import AdvancementOpened, LeveledUp, XpGained
from rules.content import Content
from rules.content.heroes import AdvancedClass, BaseClass, Progression


class Form(NamedTuple):
    """What a class and tier give, before SP."""

    base_stats: Stats
    skills: Skills
    image: str


def form_of(content: Content, base_class: str, advanced_class: str | None, tier: int) -> Form:
    path = content.advancements[advanced_class] if advanced_class else None
    index = content.progression.enhancement_index if tier == 2 else None
    return _form(content.classes[base_class], path, index)


@lru_cache(maxsize=256)  # Cached, since every command works out its hero's form.
def _form(base: BaseClass, path: AdvancedClass | None, index: int | None) -> Form:
    if path is None:
        stats = Stats(base.hp, base.attack, base.attack_interval_ms, base.speed, base.range)
        return Form(stats, Skills(base.skill_w, base.skill_e), base.image)
    skills = Skills(path.skill_w, path.skill_e)
    stats = Stats(
        hp=_half_up(base.hp * path.hp_index, 100),
        attack=_half_up(base.attack * path.attack_index, 100),
        attack_interval_ms=_quickened(base.attack_interval_ms, path.attack_speed_index),
        speed=_half_up(base.speed * path.speed_index, 100),
        range=_half_up(base.range * path.range_index, 100),
    )
    if index is None:
        return Form(stats, skills, path.image)
    enhanced = Stats(
        hp=stats.hp * index // 100,
        attack=stats.attack * index // 100,
        attack_interval_ms=_quickened(stats.attack_interval_ms, index),
        speed=stats.speed * index // 100,
        range=stats.range * index // 100,
    )
    return Form(enhanced, skills, path.enhanced_image)


def with_sp(base: Stats, spent: SpUpgrades, progression: Progression) -> Stats:
    point = progression.sp_point
    floor_ms = min(point.interval_floor_ms, base.attack_interval_ms)
    interval_ms = base.attack_interval_ms - spent.attack_speed * point.interval_cut_ms
    return Stats(
        hp=base.hp + spent.hp * point.hp,
        attack=base.attack + spent.attack * point.attack,
        attack_interval_ms=max(floor_ms, interval_ms),
        speed=base.speed + spent.speed * point.speed,
        range=base.range + spent.range * point.range,
    )


def balanced(character: Character, content: Content) -> Character:
    """The hero as this content makes it. One whose class the content lacks stays as it was."""
    known = content.advancements if character.advanced_class else content.classes
    if character.current_class not in known or character.base_class not in content.classes:
        return character
    form = form_of(content, character.base_class, character.advanced_class, character.tier)
    stats = with_sp(form.base_stats, character.sp_upgrades, content.progression)
    return replace(character, stats=stats, **form._asdict())


def paths_of(content: Content, base_class: str) -> tuple[str, ...]:
    return tuple(path.id for path in content.advancements.values() if path.base_class == base_class)


def xp_for(level: int, progression: Progression) -> int:
    """The total XP at which a level begins."""
    return progression.xp_per_level * level * (level - 1) // 2


def level_at(xp: int, progression: Progression) -> int:
    """The inverse of `xp_for`, up to the level cap."""
    steps = xp // progression.xp_per_level
    return min(progression.level_cap, (1 + isqrt(1 + 8 * steps)) // 2)


def gain_xp(
    character: Character, amount: int, source: str, match_id: str | None, content: Content
) -> list[Event]:
    if amount <= 0:
        raise ValueError("a gain of XP must be positive")
    progression = content.progression
    xp = character.xp + amount
    events: list[Event] = [XpGained(amount, xp, source, match_id)]
    sp = character.sp
    for level in range(character.level + 1, level_at(xp, progression) + 1):
        sp += progression.sp_per_level
        events.append(LeveledUp(level, sp))
        if level == progression.advancement_level and character.advanced_class is None:
            events.append(AdvancementOpened(paths_of(content, character.base_class)))
    return events


def _half_up(dividend: int, divisor: int) -> int:
    return (2 * dividend + divisor) // (2 * divisor)


def _quickened(interval_ms: int, index: int) -> int:
    return max(1, _half_up(interval_ms * 100, index))

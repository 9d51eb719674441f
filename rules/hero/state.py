"""A hero, as the fold of its events."""

from msgspec.structs import replace

from events.base import Commit, Event, Value
from events.character import Character, SpUpgrades
from events.hero import (
    Advanced,
    AdvancementUndone,
    Enhanced,
    HeroCreated,
    LeveledUp,
    LevelLowered,
    Rebalanced,
    Seated,
    SpReset,
    SpSpent,
    TierReset,
    Unseated,
    XpGained,
    XpTakenBack,
)
from events.recovery import Recovered


class Hero(Value, frozen=True):
    player_id: str
    character: Character
    rooms: tuple[str, ...] = ()
    """The rooms to tell of changes. Two only while word of leaving one is still on its way."""


def fold(hero: Hero | None, commit: Commit) -> Hero:
    for event in commit.events:
        hero = evolve(hero, event)
    if hero is None:
        raise ValueError("a hero's first commit is empty")
    return Hero(hero.player_id, replace(hero.character, version=commit.version), hero.rooms)


def evolve(hero: Hero | None, event: Event) -> Hero:
    # `type() is` costs a fraction of a class pattern, and most events are none of these three.
    if type(event) is Recovered and event.player_id and event.character:
        return Hero(event.player_id, event.character, event.rooms)
    if hero is None:
        return _born(event)
    if type(event) is Seated:
        return replace(hero, rooms=(*hero.rooms, event.room_id))
    if type(event) is Unseated:
        return replace(hero, rooms=tuple(room for room in hero.rooms if room != event.room_id))
    return Hero(hero.player_id, changed(hero.character, event), hero.rooms)


def _born(event: Event) -> Hero:
    if not isinstance(event, HeroCreated):
        raise ValueError(f"a hero's stream cannot begin with {type(event).__name__}")
    character = Character(
        id=event.hero,
        base_class=event.base_class,
        level=1,
        advanced_class=None,
        tier=1,
        sp_upgrades=SpUpgrades(),
        sp=0,
        xp=0,
        stats=event.stats,
        base_stats=event.stats,
        skills=event.skills,
        image=event.image,
        version=0,
    )
    return Hero(event.player_id, character)


def changed(old: Character, event: Event) -> Character:
    match event:
        case XpGained() | XpTakenBack():
            return replace(old, xp=event.xp)
        case LeveledUp() | LevelLowered():
            return replace(old, level=event.level, sp=event.sp)
        case SpSpent():
            return replace(old, sp=event.sp, sp_upgrades=event.sp_upgrades, stats=event.stats)
        case SpReset():
            return replace(old, sp=event.sp, sp_upgrades=SpUpgrades(), stats=event.stats)
        case Advanced() | AdvancementUndone():
            advanced = replace(old, advanced_class=event.advanced_class, skills=event.skills)
            return _reshaped(advanced, event)
        case Enhanced():
            return _reshaped(replace(old, tier=2), event)
        case TierReset():
            return _reshaped(replace(old, tier=event.tier), event)
        case Rebalanced():
            return _reshaped(replace(old, skills=event.skills), event)
        case _:
            return old


def _reshaped(
    old: Character, event: Advanced | AdvancementUndone | Enhanced | TierReset | Rebalanced
) -> Character:
    return replace(old, stats=event.stats, base_stats=event.base_stats, image=event.image)

"""A hero, as the fold of its events."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.base import Commit, Event, Value
from events.character import Character, SpUpgrades
from events.hero import (
    Advanced,
    AdvancementUndone,
    Enhanced,
    HeroCreated,
    HeroDeleted,
    HeroRenamed,
    HeroRestored,
    HeroRewound,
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

GROWTH = tuple(name for name in HeroRewound.__struct_fields__ if hasattr(Character, name))
"""The fields of a character that a rewind sets."""

_OF_THE_HERO = frozenset({Seated, Unseated, Recovered, HeroRenamed, HeroDeleted, HeroRestored})
"""Any other event changes at most its character."""
_UNSPENT = SpUpgrades()


class Hero(Value, frozen=True, gc=False):
    player_id: str
    character: Character
    rooms: tuple[str, ...] = ()
    """The rooms to tell of changes. There are two only until the old room's letter arrives."""
    named_at: int = 1
    """The last version at which its name may have changed."""
    renames: int = 0
    deleted: bool = False
    bot: bool = False


def fold(hero: Hero | None, commit: Commit) -> Hero:
    return fold_all(hero, (commit,))


def fold_all(hero: Hero | None, commits: Sequence[Commit]) -> Hero:
    if hero is None:
        hero = born(commits[0].events[0])
    character = hero.character
    for commit in commits:
        for event in commit.events:
            if type(event) in _OF_THE_HERO:
                hero = _hero_after(replace(hero, character=character), event, commit.version)
                character = hero.character
            else:
                character = changed(character, event)
    return replace(hero, character=replace(character, version=commits[-1].version))


def _hero_after(hero: Hero, event: Event, version: int) -> Hero:
    match event:
        case Seated():
            return replace(hero, rooms=(*hero.rooms, event.room_id))
        case Unseated():
            return replace(hero, rooms=tuple(room for room in hero.rooms if room != event.room_id))
        case Recovered() if event.player_id and event.character:
            # A name is outside the log, so one that was given in a lost commit still holds.
            return replace(born(event), named_at=version, renames=hero.renames, bot=hero.bot)
        case HeroRenamed():
            return replace(hero, named_at=version, renames=hero.renames + 1)
        case HeroDeleted() | HeroRestored():
            return replace(hero, deleted=type(event) is HeroDeleted)
    return hero


def born(event: Event) -> Hero:
    if isinstance(event, Recovered) and event.player_id and event.character:
        return Hero(event.player_id, event.character, event.rooms)
    if not isinstance(event, HeroCreated):
        raise ValueError(f"a hero's stream cannot begin with {type(event).__name__}")
    character = Character(
        id=event.hero,
        base_class=event.base_class,
        level=1,
        advanced_class=None,
        tier=1,
        sp_upgrades=_UNSPENT,
        sp=0,
        xp=0,
        stats=event.stats,
        base_stats=event.stats,
        skills=event.skills,
        image=event.image,
        version=0,
    )
    return Hero(event.player_id, character, bot=event.bot)


def changed(old: Character, event: Event) -> Character:
    # `type() is` costs a fraction of a class pattern.
    if type(event) is XpGained or type(event) is XpTakenBack:
        return replace(old, xp=event.xp)
    if type(event) is LeveledUp or type(event) is LevelLowered:
        return replace(old, level=event.level, sp=event.sp)
    if type(event) is SpSpent:
        return replace(old, sp=event.sp, sp_upgrades=event.sp_upgrades, stats=event.stats)
    if type(event) is SpReset:
        return replace(old, sp=event.sp, sp_upgrades=_UNSPENT, stats=event.stats)
    if type(event) is Advanced or type(event) is AdvancementUndone:
        advanced = replace(old, advanced_class=event.advanced_class, skills=event.skills)
        return _reshaped(advanced, event)
    if type(event) is Enhanced or type(event) is TierReset:
        return _reshaped(replace(old, tier=event.tier), event)
    if type(event) is Rebalanced:
        return _reshaped(replace(old, skills=event.skills), event)
    if type(event) is HeroRewound:
        return replace(old, **{name: getattr(event, name) for name in GROWTH})
    return old


def _reshaped(
    old: Character, event: Advanced | AdvancementUndone | Enhanced | TierReset | Rebalanced
) -> Character:
    return replace(old, stats=event.stats, base_stats=event.base_stats, image=event.image)

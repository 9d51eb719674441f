"""Brings in a hero that was saved by another system."""

from functools import reduce

import msgspec
from msgspec import field
from msgspec.structs import replace

from events.base import Event, Value
from events.character import Character, SpUpgrades
from events.hero import Advanced, HeroCreated, SpSpent
from rules.content import Content
from rules.hero.formulas import form_of, gain_xp, paths_of, with_sp, xp_for
from rules.hero.repairs import enhance_if_due, repairs
from rules.hero.state import born, changed
from rules.refusal import Refusal, refusal


class SavedHero(Value, frozen=True):
    """As the file has it: the path, the tier and the points spent may break the rules."""

    id: str
    base_class: str = field(name="class")
    level: int
    sp_upgrades: SpUpgrades = SpUpgrades()
    advanced_class: str | None = None
    tier: int = 1


class ImportHero(Value, frozen=True):
    player_id: str
    saved: SavedHero


class Arrival(Value, frozen=True):
    career: list[Event]
    """The events that lead to the saved hero, as far as the rules allow."""
    repairs: list[Event]
    character: Character


def arrive(command: ImportHero, content: Content) -> Arrival | Refusal:
    saved, cap = command.saved, content.progression.level_cap
    if saved.base_class not in content.classes:
        return refusal("INVALID_CLASS", "class is not in the content")
    if not 1 <= saved.level <= cap:
        return refusal(
            "BAD_MESSAGE", "level {level} is not between 1 and {cap}", level=saved.level, cap=cap
        )
    form = form_of(content, saved.base_class, None, tier=1)
    created = HeroCreated(saved.id, command.player_id, saved.base_class, *form)
    career: list[Event] = [created]
    character = born(created).character
    for step in (_levels, _spending, _advancement, _enhancement):
        events = step(saved, character, content)
        character = reduce(changed, events, character)
        career += events
    claimed = replace(character, advanced_class=saved.advanced_class, tier=saved.tier)
    mends = repairs(claimed, content)
    return Arrival(career, mends, replace(reduce(changed, mends, character), version=1))


def _levels(saved: SavedHero, character: Character, content: Content) -> list[Event]:
    xp = xp_for(saved.level, content.progression)
    return gain_xp(character, xp, "import", None, content) if xp else []


def _spending(saved: SavedHero, character: Character, content: Content) -> list[Event]:
    """`sp` may fall below 0. The repair that refunds it all then follows in the same commit."""
    events: list[Event] = []
    sp, so_far = character.sp, {}
    for stat, points in msgspec.to_builtins(saved.sp_upgrades).items():
        if points:
            sp, so_far[stat] = sp - points, points
            spent = msgspec.convert(so_far, SpUpgrades)
            stats = with_sp(character.base_stats, spent, content.progression)
            events.append(SpSpent(stat, points, sp, spent, stats))
    return events


def _advancement(saved: SavedHero, character: Character, content: Content) -> list[Event]:
    path = saved.advanced_class
    if path is None or path not in paths_of(content, saved.base_class):
        return []
    if saved.level < content.progression.advancement_level:
        return []
    form = form_of(content, saved.base_class, path, tier=1)
    return [Advanced(path, with_sp(form.base_stats, saved.sp_upgrades, content.progression), *form)]


def _enhancement(saved: SavedHero, character: Character, content: Content) -> list[Event]:
    return enhance_if_due(character, content) if saved.tier == 2 else []

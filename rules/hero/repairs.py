"""Makes a hero obey the rules again, after a correction or on import. Each repair is an event."""

from typing import Literal

from msgspec.structs import astuple

from events.base import Event
from events.character import Character
from events.hero import AdvancementUndone, Enhanced, SpReset, TierReset
from rules.content import Content
from rules.hero.formulas import form_of, paths_of, with_sp
from rules.hero.state import changed


def repairs(character: Character, content: Content) -> list[Event]:
    """The base class must exist. The path and tier may be anything, and `sp` below 0."""
    events: list[Event] = []
    for repair in (_clear_path, _reset_tier, enhance_if_due, _refund_overspent):
        for event in repair(character, content):
            events.append(event)
            character = changed(character, event)
    return events


def undone(
    character: Character, why: Literal["staff", "wrong_path", "level_too_low"], content: Content
) -> AdvancementUndone:
    form = form_of(content, character.base_class, None, tier=1)
    stats = with_sp(form.base_stats, character.sp_upgrades, content.progression)
    return AdvancementUndone(character.current_class, why, None, stats, *form)


def refunded(character: Character, why: Literal["asked", "staff", "overspent"]) -> SpReset:
    spent = sum(astuple(character.sp_upgrades))
    return SpReset(spent, max(0, character.sp + spent), character.base_stats, why)


def enhance_if_due(character: Character, content: Content) -> list[Event]:
    if character.advanced_class not in content.advancements or character.tier == 2:
        return []
    if character.level < content.progression.enhancement_level:
        return []
    form = form_of(content, character.base_class, character.advanced_class, tier=2)
    stats = with_sp(form.base_stats, character.sp_upgrades, content.progression)
    return [Enhanced(character.current_class, 2, stats, form.base_stats, form.image)]


def _clear_path(character: Character, content: Content) -> list[Event]:
    if character.advanced_class is None:
        return []
    if character.advanced_class not in paths_of(content, character.base_class):
        return [undone(character, "wrong_path", content)]
    if character.level < content.progression.advancement_level:
        return [undone(character, "level_too_low", content)]
    return []


def _reset_tier(character: Character, content: Content) -> list[Event]:
    why: Literal["not_advanced", "level_too_low", "no_such_tier"]
    if character.tier == 1:
        return []
    if character.tier != 2:
        why = "no_such_tier"
    elif character.advanced_class is None:
        why = "not_advanced"
    elif character.level < content.progression.enhancement_level:
        why = "level_too_low"
    else:
        return []
    form = form_of(content, character.base_class, character.advanced_class, tier=1)
    stats = with_sp(form.base_stats, character.sp_upgrades, content.progression)
    return [TierReset(character.tier, why, 1, stats, form.base_stats, form.image)]


def _refund_overspent(character: Character, _content: Content) -> list[Event]:
    return [refunded(character, "overspent")] if character.sp < 0 else []

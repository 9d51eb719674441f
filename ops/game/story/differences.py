"""A hero as labelled lines, and what differs between two of them."""

import msgspec

from events.base import Value
from events.character import Character
from ops.game.story.words import Words
from ops.staff.streams import Difference


class Line(Value, frozen=True):
    field: str
    """Its path in the hero view."""
    label: str
    value: str | int


def lines_of(hero: Character, words: Words) -> list[Line]:
    say = words.say
    lines = [
        Line("class", say("Class"), words.hero_class(hero.current_class)),
        Line("tier", say("Tier"), hero.tier),
        Line("level", say("Level"), hero.level),
        Line("xp", "XP", hero.xp),
        Line("sp", say("Unspent SP"), hero.sp),
    ]
    for stat, value in msgspec.to_builtins(hero.stats).items():
        lines.append(Line(f"stats.{stat}", words.term(stat), value))
    for stat, points in msgspec.to_builtins(hero.sp_upgrades).items():
        label = say(f"SP on {words.term(stat)}", f"{words.term(stat)} SP")
        lines.append(Line(f"spUpgrades.{stat}", label, points))
    for slot, skill in msgspec.to_builtins(hero.skills).items():
        label = say("Skill {slot}", slot=slot.upper())
        lines.append(Line(f"skills.{slot}", label, words.cause(skill)))
    return lines


def differences(before: Character, after: Character, words: Words) -> list[Difference]:
    return [
        Difference(old.field, old.label, old.value, new.value)
        for old, new in zip(lines_of(before, words), lines_of(after, words), strict=True)
        if old != new
    ]

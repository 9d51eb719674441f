"""What can be wrong between tables whose every cell is in order."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.content import Content
from rules.content.boss_checks import flaws
from rules.content.heroes import AdvancedClass, BaseClass

RESERVED_IDS = ("basic", "dodge", "parry", "respawn", "mercy", "awakening", "level", "chest")
"""These name timers and causes of the engine's own."""


class Problem(NamedTuple):
    table: str
    key: str | int | None
    """The id of the row, or its index from 0 in a table without ids."""
    field: str | None
    message: str


def problems(content: Content) -> Iterator[Problem]:
    for base in content.classes.values():
        yield from _missing_skills("classes", base, content)
    for path in content.advancements.values():
        yield from _missing_skills("advancements", path, content)
    yield from _combat_problems(content)
    yield from _wave_problems(content)
    yield from (Problem("boss", key, None, message) for key, message in flaws(content.boss))


def _missing_skills(
    table: str, row: BaseClass | AdvancedClass, content: Content
) -> Iterator[Problem]:
    for field, skill in (("skill_w", row.skill_w), ("skill_e", row.skill_e)):
        if skill not in content.skills:
            yield Problem(table, row.id, field, f"there is no skill {skill!r}")


def _combat_problems(content: Content) -> Iterator[Problem]:
    for skill in content.skills:
        if skill in RESERVED_IDS:
            yield Problem("skills", skill, None, f"the id {skill!r} is reserved")
    for passive in content.passives.values():
        owner = passive.hero_class
        if owner not in content.classes and owner not in content.advancements:
            yield Problem("passives", passive.id, "hero_class", f"there is no class {owner!r}")
    for owner in content.combat.arc_degrees:
        if owner not in content.classes:
            yield Problem("combat", None, "arc_degrees", f"there is no base class {owner!r}")


def _wave_problems(content: Content) -> Iterator[Problem]:
    if not content.waves:
        yield Problem("waves", None, None, "the arena needs at least one wave")
    numbers = {squad.wave for squad in content.waves}
    for index, squad in enumerate(content.waves):
        if squad.enemy not in content.enemies:
            yield Problem("waves", index, "enemy", f"there is no enemy {squad.enemy!r}")
        if squad.wave > 1 and squad.wave - 1 not in numbers:
            yield Problem("waves", index, "wave", f"wave {squad.wave - 1} is missing before it")

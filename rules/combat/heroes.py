"""A lasting hero as a body in a fight."""

from collections.abc import Sequence

from events.character import Character, Skills
from events.combat import Build, Refitted, Spawned
from rules.combat.geometry import Point
from rules.combat.scene import AnyScene
from rules.content import Content

_PARTY_SPACING = 60


def build_of(character: Character, content: Content) -> Build:
    classes = (character.base_class, character.advanced_class)
    return Build(
        kind=character.current_class,
        stats=character.stats,
        arc_degrees=content.combat.arc_degrees.get(character.base_class, 0),
        skills=_skills_of(character, content),
        passives=tuple(
            passive.id
            for passive in content.passives.values()
            if passive.hero_class in classes and character.level >= passive.from_level
        ),
        image=character.image,
    )


def _skills_of(character: Character, content: Content) -> Skills | None:
    """A hero from older or newer content may have a skill that this match's content lacks."""
    if {character.skills.w, character.skills.e} <= content.skills.keys():
        return character.skills
    path = content.advancements.get(character.current_class)
    row = path or content.classes.get(character.base_class)
    return Skills(row.skill_w, row.skill_e) if row else None


def spawn_party(scene: AnyScene, party: Sequence[Character], centre: Point) -> None:
    """Stands the heroes in a row."""
    left = centre[0] - _PARTY_SPACING * (len(party) - 1) // 2
    for seat, character in enumerate(party):
        place = scene.on_map((left + seat * _PARTY_SPACING, centre[1]))
        scene.emit(Spawned(character.id, "heroes", *place, build_of(character, scene.content)))


def refit(scene: AnyScene, character: Character) -> None:
    """The hero changes at once and keeps their share of HP, rounded down so that it never heals."""
    body, build = scene.bodies[character.id], build_of(character, scene.content)
    if build != body.build:
        hp = max(1, body.hp * build.stats.hp // body.max_hp) if body.alive else 0
        scene.emit(Refitted(body.id, build, hp))

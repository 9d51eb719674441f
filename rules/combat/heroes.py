"""A lasting hero as a body in a fight."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.character import Character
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
        skills=character.skills,
        passives=tuple(
            passive.id
            for passive in content.passives.values()
            if passive.hero_class in classes and character.level >= passive.from_level
        ),
        image=character.image,
    )


def spawn_party(scene: AnyScene, party: Sequence[Character], centre: Point) -> None:
    """Stands the heroes in a row."""
    left = centre[0] - _PARTY_SPACING * (len(party) - 1) // 2
    for seat, character in enumerate(party):
        place = scene.on_map((left + seat * _PARTY_SPACING, centre[1]))
        scene.emit(Spawned(character.id, "heroes", *place, build_of(character, scene.content)))


def refit(scene: AnyScene, character: Character) -> None:
    """The hero changes at once and keeps their share of HP, rounded down so that it never heals."""
    body, build = scene.bodies[character.id], build_of(character, scene.content)

    if not {character.skills.w, character.skills.e} <= scene.content.skills.keys():
        # The sheet was written under newer content than this match has.
        build = replace(build, skills=body.build.skills)
    if build != body.build:
        hp = max(1, body.hp * build.stats.hp // body.max_hp) if body.alive else 0
        scene.emit(Refitted(body.id, build, hp))

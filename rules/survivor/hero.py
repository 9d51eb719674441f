"""A hero's body in a run. It keeps the hero's looks, and all else comes from the cards."""

from msgspec.structs import replace

from events.character import Character, Stats
from events.combat import Build, Refitted, Spawned
from rules.combat.numbers import percent
from rules.survivor.hand import hand_of
from rules.survivor.progress import RunScene


def spawn_hero(scene: RunScene, character: Character) -> None:
    survivor = scene.content.survivor
    build = Build(
        character.current_class,
        _stats(scene),
        survivor.hero.radius,
        survivor.weapon.arc_degrees,
        image=character.image,
    )
    place = survivor.stage.width // 2, survivor.stage.ground_y - build.radius
    scene.emit(Spawned(character.id, "heroes", *place, build))


def restyle(scene: RunScene, character: Character) -> None:
    hero = scene.bodies[character.id]
    build = replace(hero.build, kind=character.current_class, image=character.image)
    if build != hero.build:
        scene.emit(Refitted(hero.id, build, hero.hp))


def refit(scene: RunScene) -> None:
    """Updates the body after a change of cards. Any gain in max HP also heals that much."""
    hero, stats = scene.bodies[scene.fight.progress.hero], _stats(scene)
    if stats != hero.build.stats:
        hp = min(stats.hp, hero.hp + max(0, stats.hp - hero.max_hp))
        scene.emit(Refitted(hero.id, replace(hero.build, stats=stats), hp))


def _stats(scene: RunScene) -> Stats:
    hero, weapon, hand = scene.content.survivor.hero, scene.content.survivor.weapon, hand_of(scene)
    return Stats(
        hp=hero.heart_hp * min(hero.max_hearts, hero.hearts + hand.hearts),
        attack=weapon.damage,
        attack_interval_ms=weapon.interval_ms,
        speed=percent(hero.speed, 100 + hand.stat("speed_pct")),
        range=weapon.range,
    )

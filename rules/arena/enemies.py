"""How enemies enter, close in and attack."""

from events.character import Stats
from events.combat import Build, Spawned
from rules.combat import boosts
from rules.combat.attacks import attack_if_able
from rules.combat.geometry import Point, distance_squared, polar, shifted
from rules.combat.movement import course_to, side_of, walk
from rules.combat.names import enemy_id
from rules.combat.numbers import percent
from rules.combat.scene import AnyScene
from rules.combat.state import Body
from rules.content.arena import Enemy


def spawn(scene: AnyScene, enemy: Enemy) -> None:
    arena, heroes = scene.content.arena, scene.fight.team("heroes")
    near = scene.place(heroes[scene.roll("spawn", len(heroes))])
    dx, dy = polar(scene.roll("spawn", 360), arena.spawn_distance)
    # Mirrored at a wall, so that nobody enters on top of a hero who stands there.
    x = near[0] + dx if 0 <= near[0] + dx <= scene.fight.width else near[0] - dx
    y = near[1] + dy if 0 <= near[1] + dy <= scene.fight.height else near[1] - dy
    hp = max(1, percent(enemy.hp, arena.enemy_hp_pct[len(heroes) - 1]))
    stats = Stats(hp, enemy.attack, enemy.attack_interval_ms, enemy.speed, enemy.range)
    build = Build(enemy.id, stats, enemy.radius)
    scene.emit(Spawned(enemy_id(scene.fight.serial), "enemies", *scene.on_map((x, y)), build))


def run_enemies(scene: AnyScene) -> None:
    """They all choose their course on the same tick, which makes one row of the log, not many."""
    reaim_ms = scene.content.arena.reaim_ms
    if scene.t % reaim_ms == 0:
        prey = [scene.place(hero) for hero in scene.fight.team("heroes") if hero.alive]
        for enemy in scene.fight.team("enemies"):
            if enemy.dash_until <= scene.t:
                walk(scene, enemy, _course(scene, enemy, prey), for_ms=reaim_ms)
    for enemy in scene.fight.team("enemies"):
        if enemy.motion.still:
            attack_if_able(scene, enemy)


def _course(scene: AnyScene, enemy: Body, prey: list[Point]) -> Point:
    if not prey or not enemy.is_free(scene.t):
        return 0, 0
    here, reach = scene.place(enemy), enemy.build.stats.range
    gap_squared, hero = min([(distance_squared(here, place), place) for place in prey])
    if gap_squared <= reach * reach:
        return 0, 0
    goal = scene.on_map(shifted(hero, side_of(enemy, reach * 2 // 3)))
    return course_to(enemy, here, goal, boosts.speed(scene, enemy))

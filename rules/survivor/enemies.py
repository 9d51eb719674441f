"""How spirits enter, close in and hurt."""

from events.character import Stats
from events.combat import Build, Spawned
from events.survivor import LastEnemyEntered
from rules.combat import boosts
from rules.combat.attacks import BASIC, attack_if_able
from rules.combat.clock import TICK_MS, due_times
from rules.combat.effects import Origin, give_status
from rules.combat.geometry import Point, distance_squared, shifted
from rules.combat.movement import course_to, side_of, walk
from rules.combat.names import enemy_id
from rules.combat.state import Body
from rules.content.survivor import Spirit
from rules.survivor.hand import hand_of
from rules.survivor.progress import RunScene

MERCY = "mercy"


def send_hordes(scene: RunScene, hero: Body) -> None:
    t, most = scene.t, scene.content.survivor.stage.max_enemies
    for horde in scene.content.hordes:
        if horde.first_ms <= t < horde.last_ms + TICK_MS:
            for _ in due_times(horde.first_ms, horde.every_ms, horde.count, t - TICK_MS, t):
                spirit = scene.content.spirits[horde.spirit]
                if spirit.rank != "common" or len(scene.fight.foes(hero)) < most:
                    _spawn(scene, spirit, hero)


def steer_enemies(scene: RunScene, hero: Body) -> None:
    """They all choose their course on the same tick, which makes one row of the log, not many."""
    reaim_ms = scene.content.survivor.stage.reaim_ms
    if scene.t % reaim_ms == 0:
        for enemy in scene.fight.foes(hero):
            if enemy.dash_until <= scene.t:
                walk(scene, enemy, _course(scene, enemy, hero), for_ms=reaim_ms)


def touch_hero(scene: RunScene, hero: Body) -> None:
    """At most one blow lands, since even a shielded or dodged one makes the hero invulnerable."""
    if hero.has("invulnerable", scene.t):
        return
    here = scene.place(hero)
    for enemy in scene.fight.foes(hero):
        touches = distance_squared(here, scene.place(enemy)) <= enemy.build.stats.range**2
        if touches and enemy.is_ready(BASIC, scene.t) and enemy.is_free(scene.t):
            attack_if_able(scene, enemy)
            if scene.living(hero.id):
                mercy_ms = scene.content.survivor.hero.mercy_ms + hand_of(scene).stat("mercy_ms")
                give_status(scene, Origin(hero, MERCY, scene.t), hero, "invulnerable", mercy_ms)
            return


def _spawn(scene: RunScene, spirit: Spirit, hero: Body) -> None:
    stage, hero_x = scene.content.survivor.stage, scene.place(hero)[0]
    dx = stage.spawn_distance * (1 if scene.chance("spawn", 50) else -1)
    x = hero_x + dx if 0 <= hero_x + dx <= stage.width else hero_x - dx
    y = stage.ground_y - spirit.radius
    if spirit.flies:
        y -= scene.roll("spawn", stage.ground_y * 3 // 4 + 1)
    reach = spirit.radius + hero.build.radius
    stats = Stats(spirit.hp, spirit.attack, spirit.attack_interval_ms, spirit.speed, reach)
    body = enemy_id(scene.fight.serial)
    build = Build(spirit.id, stats, spirit.radius)
    scene.emit(Spawned(body, "enemies", *scene.on_map((x, y)), build))
    if spirit.rank == "last":
        scene.emit(LastEnemyEntered(body))


def _course(scene: RunScene, enemy: Body, hero: Body) -> Point:
    if not enemy.is_free(scene.t):
        return 0, 0
    here, radius = scene.place(enemy), enemy.build.radius
    x, y = shifted(_prey(scene, here, hero), side_of(enemy, radius))
    lowest = scene.content.survivor.stage.ground_y - radius
    goal = (x, min(y, lowest) if scene.content.spirits[enemy.build.kind].flies else here[1])
    if distance_squared(here, goal) <= radius * radius:
        return 0, 0
    return course_to(enemy, here, goal, boosts.speed(scene, enemy))


def _prey(scene: RunScene, here: Point, hero: Body) -> Point:
    lures = [
        (gap, (one.x, one.y))
        for one in scene.fight.progress.summons
        if one.lure and scene.t < one.until
        if (gap := distance_squared(here, (one.x, one.y))) <= one.lure**2
    ]
    return min(lures)[1] if lures else scene.place(hero)

"""What is on its way: arrows and fireballs across the map, and meteors down to it."""

from events.combat import Landed, Launched, Pierced, Veered
from events.shapes import Circle, Line
from rules.combat.clock import TICK_MS
from rules.combat.effects import Origin, affect
from rules.combat.geometry import RIGHT, Point, distance, resized, shifted, turned, way
from rules.combat.scene import AnyScene
from rules.combat.state import Body, Projectile
from rules.content.parts import Drop, Shoot

_HOMING_EVERY_MS = 200


def shoot(
    scene: AnyScene, origin: Origin, index: int, step: Shoot, here: Point, to_aim: Point
) -> None:
    if step.towards == "side":
        to_aim = (-step.range if to_aim[0] < 0 else step.range), 0
    elif step.towards == "nearest":
        if (to_foe := _way_to_nearest(scene, origin.source, here, step.range)) is None:
            return
        to_aim = to_foe
    flight = min(step.range, distance((0, 0), to_aim)) if step.blast_radius else step.range
    until = scene.t + flight * 1000 // step.speed
    gaps = step.count - 1
    for n in range(step.count):
        degrees = step.fan_degrees * n // gaps - step.fan_degrees // 2 if gaps else 0
        _launch(scene, origin, index, here, until, resized(turned(to_aim, degrees), step.speed))


def drop(scene: AnyScene, origin: Origin, index: int, step: Drop, aim: Point) -> None:
    if step.on == "screen":
        screen = scene.content.combat.screen
        dx = scene.roll("drop", screen.width + 1) - screen.width // 2
        dy = scene.roll("drop", screen.height + 1) - screen.height // 2
        aim = shifted(scene.place(origin.source), (dx, dy))
    _launch(scene, origin, index, scene.on_map(aim), origin.due + step.fall_ms, (0, 0))


def advance_projectiles(scene: AnyScene) -> None:
    """A projectile outlasts a hero who falls, but not a body that is gone."""
    for projectile in scene.fight.projectiles:
        if projectile.motion.since == scene.t:
            continue
        end = projectile.motion.place(min(scene.t, projectile.until))
        if (source := scene.bodies.get(projectile.source)) is None:
            scene.emit(Landed(projectile.id, *end))
            continue
        origin = Origin(source, projectile.skill, scene.t)
        step = scene.mode.skill(scene, source, projectile.skill).steps[projectile.step]
        assert isinstance(step, Shoot | Drop), "only these steps launch anything"
        if isinstance(step, Shoot) and (met := _met(scene, source, projectile, step, end)):
            if not step.pierces:
                _strike(scene, origin, projectile, step, met[0])
                continue
            for body in met:
                scene.emit(Pierced(projectile.id, body.id))
            affect(scene, origin, met, step.effects)
        if projectile.until <= scene.t:
            _land(scene, origin, projectile, step, end, [])
        elif isinstance(step, Shoot) and step.homes:
            _home(scene, source, projectile, step, end)


def _way_to_nearest(
    scene: AnyScene, source: Body, here: Point, reach: int, but: tuple[str, ...] = ()
) -> Point | None:
    foes = scene.nearest(
        [one for one in scene.fight.foes(source) if one.id not in but], here, reach
    )
    if not foes:
        return None
    return way(here, there) if (there := scene.place(foes[0])) != here else RIGHT


def _home(scene: AnyScene, source: Body, projectile: Projectile, step: Shoot, here: Point) -> None:
    if (scene.t - projectile.motion.since) % _HOMING_EVERY_MS == 0 and (
        to_foe := _way_to_nearest(scene, source, here, step.range, projectile.pierced)
    ):
        scene.emit(Veered(projectile.id, *here, projectile.until, *resized(to_foe, step.speed)))


def _strike(
    scene: AnyScene, origin: Origin, projectile: Projectile, step: Shoot, foe: Body
) -> None:
    """It ends on the foe, unless it has a bounce left and somebody to leap to."""
    here, struck = scene.place(foe), (*projectile.pierced, foe.id)
    if len(struck) <= step.bounces and (
        onward := _way_to_nearest(scene, origin.source, here, step.range, struck)
    ):
        until = scene.t + step.range * 1000 // step.speed
        scene.emit(Pierced(projectile.id, foe.id))
        scene.emit(Veered(projectile.id, *here, until, *resized(onward, step.speed)))
        affect(scene, origin, [foe], step.effects)
    else:
        _land(scene, origin, projectile, step, here, [foe])


def _launch(
    scene: AnyScene, origin: Origin, index: int, place: Point, until: int, velocity: Point
) -> None:
    source, skill = origin.source.id, origin.cause
    scene.emit(Launched(scene.fight.serial, source, skill, index, *place, until, *velocity))


def _met(
    scene: AnyScene, source: Body, projectile: Projectile, step: Shoot, end: Point
) -> list[Body]:
    """The foes along all of this tick's flight, so that no speed can carry it through one."""
    motion = projectile.motion
    start = motion.place(scene.t - TICK_MS)
    flown = Line(distance(start, end) + 1, step.width)
    # Most foes are nowhere near, and this rules them out far sooner than the shape would.
    x, near = start[0], flown.length + step.width
    foes = [
        foe
        for foe in scene.fight.foes(source)
        if abs(scene.place(foe)[0] - x) <= near + 2 * foe.build.radius
        and foe.id not in projectile.pierced
    ]
    return scene.nearest(scene.within(foes, flown, start, (motion.vx, motion.vy)), start)


def _land(
    scene: AnyScene,
    origin: Origin,
    projectile: Projectile,
    step: Shoot | Drop,
    place: Point,
    struck: list[Body],
) -> None:
    scene.emit(Landed(projectile.id, *place))
    if step.blast_radius:
        struck = scene.within(scene.fight.foes(origin.source), Circle(step.blast_radius), place)
    affect(scene, origin, struck, step.effects)

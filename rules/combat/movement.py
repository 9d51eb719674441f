"""Walking, dashing and stopping. No motion that starts here ends outside the map."""

from events.combat import Dashed, Interrupted, Moved
from events.match import MatchEnded, Outcome
from rules.combat.clock import TICK_MS, on_tick
from rules.combat.geometry import Point, distance_squared, polar, resized, shifted, way
from rules.combat.numbers import clamp, toward_zero
from rules.combat.scene import AnyScene
from rules.combat.state import Body, Fight, P

_GOLDEN_ANGLE = 137
"""Steps of this many degrees spread any number of enemies evenly around a hero."""


def walk(
    scene: AnyScene, body: Body, velocity: Point, for_ms: int = TICK_MS, seq: int | None = None
) -> None:
    """Sets a velocity, slowed as needed to stay on the map for `for_ms`. Only a change is an event.

    The exception is `seq`: a client that numbers an input is waiting to see the number again.
    """
    if velocity == (0, 0) and seq is None and body.motion.still:
        return
    x, y = scene.place(body)
    vx = clamp(velocity[0], -(x * 1000 // for_ms), (scene.fight.width - x) * 1000 // for_ms)
    vy = clamp(velocity[1], -(y * 1000 // for_ms), (scene.fight.height - y) * 1000 // for_ms)
    if vx != body.motion.vx or vy != body.motion.vy or seq is not None:
        scene.emit(Moved(body.id, x, y, vx, vy, seq=seq))


def side_of(enemy: Body, distance: int) -> Point:
    """Each enemy makes for a side of its own, or a crowd would merge into one point."""
    return polar(int(enemy.id[1:]) * _GOLDEN_ANGLE, distance)


def course_to(body: Body, here: Point, goal: Point, speed: int) -> Point:
    """A velocity towards a goal. A turn of less than about ten degrees is not worth an event."""
    wanted, current = resized(way(here, goal), speed), (body.motion.vx, body.motion.vy)
    return current if distance_squared(current, wanted) * 36 < speed * speed else wanted


def stop(scene: AnyScene, body: Body) -> None:
    if not body.motion.still:
        scene.emit(Moved(body.id, *scene.place(body)))


def dash(scene: AnyScene, body: Body, direction: Point, distance: int, duration_ms: int) -> None:
    """Carries a body in a straight line, whatever it wants. It also serves to push or pull one."""
    start = scene.place(body)
    dx, dy = way(start, scene.on_map(shifted(start, resized(direction, distance))))
    duration_ms = on_tick(duration_ms)
    scene.emit(Dashed(body.id, scene.t + duration_ms))
    scene.emit(Moved(body.id, *start, pace(dx, duration_ms), pace(dy, duration_ms)))


def end_dashes(scene: AnyScene) -> None:
    for body in [body for body in scene.bodies.values() if body.dash_until == scene.t]:
        stop(scene, body)


def interrupt(scene: AnyScene, body: Body) -> None:
    """Breaks off a dash, and any cast that has the body rooted."""
    if max(body.rooted_until, body.dash_until) > scene.t:
        scene.emit(Interrupted(body.id))


def ending(fight: Fight[P], t: int, outcome: Outcome) -> list[Moved | MatchEnded]:
    """Everyone stands still at the end, so that the last frame holds for any later time."""
    moving = [body for body in fight.bodies.values() if not body.motion.still]
    return [*(Moved(body.id, *body.motion.place(t)) for body in moving), MatchEnded(outcome)]


def finish(scene: AnyScene, outcome: Outcome) -> None:
    for event in ending(scene.fight, scene.t, outcome):
        scene.emit(event)


def pace(px: int, duration_ms: int) -> int:
    """The highest speed that does not overshoot, given that places are rounded towards zero."""
    return toward_zero(px * 1000 + (999 if px > 0 else -999), duration_ms) if px else 0

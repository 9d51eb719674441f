"""Running, jumping and landing. Clients copy this to predict, so docs/survivor.md spells it out."""

from collections.abc import Sequence

from events.combat import Moved
from events.survivor import Jumped, JumpQueued, Platform, SteppedOff
from rules.combat import boosts
from rules.combat.clock import TICK_MS
from rules.combat.commands import Input
from rules.combat.controls import FULL_TILT, steer
from rules.combat.geometry import Point
from rules.combat.numbers import clamp, toward_zero
from rules.survivor.progress import RunScene


def move_hero(scene: RunScene, pressed: Input) -> None:
    t, run, physics = scene.t, scene.fight.progress, scene.content.survivor.physics
    if pressed.move is not None:
        steer(scene, scene.bodies[run.hero], (pressed.move[0], 0))
    hero = scene.bodies[run.hero]
    motion, radius = hero.motion, hero.build.radius
    x, y = scene.place(hero)
    vy = motion.vy + toward_zero(motion.ay * (t - motion.since), 1000)

    if motion.ay:
        feet_before = motion.place(t - TICK_MS)[1] + radius
        landed = landing(run.platforms, physics.edge_push, x, feet_before, y + radius)
        if landed:
            x, y, vy = landed[0], landed[1] - radius, 0
        standing = landed is not None
    else:
        standing = platform_at(run.platforms, x, y + radius) is not None
        if not standing:
            scene.emit(SteppedOff(hero.id, t + physics.coyote_ms))

    run = scene.fight.progress
    jumps = (pressed.jump or t <= run.jump_queued_until) and (standing or t <= run.coyote_until)
    if jumps:
        scene.emit(Jumped(hero.id))
        standing, vy = False, -physics.jump_speed
    elif pressed.jump:
        scene.emit(JumpQueued(hero.id, t + physics.jump_buffer_ms))

    control_pct = 100 if standing else physics.air_control_pct
    vx = toward_zero(hero.heading[0] * boosts.speed(scene, hero) * control_pct, 100 * FULL_TILT)
    vx = clamp(vx, -x * 1000 // TICK_MS, (scene.fight.width - x) * 1000 // TICK_MS)
    ay = 0 if standing else physics.gravity
    if jumps or (vx, ay) != (motion.vx, motion.ay) or pressed.seq is not None:
        scene.emit(Moved(hero.id, x, y, vx, vy, ay=ay, seq=pressed.seq))


def platform_at(platforms: Sequence[Platform], x: int, feet: int) -> Platform | None:
    return next((one for one in platforms if one.y == feet and one.left <= x <= one.right), None)


def landing(
    platforms: Sequence[Platform], edge_push: int, x: int, feet_before: int, feet: int
) -> Point | None:
    """Where feet that have come down so far meet a platform. A near miss is pushed on to it."""
    crossed = [
        one
        for one in platforms
        if feet_before < one.y <= feet and one.left - edge_push <= x <= one.right + edge_push
    ]
    if not crossed:
        return None
    highest = min(crossed, key=lambda one: one.y)
    return clamp(x, highest.left, highest.right), highest.y

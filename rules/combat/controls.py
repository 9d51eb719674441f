"""How a player drives a hero seen from above: move, dodge, parry and two skills."""

from collections.abc import Mapping
from math import isfinite

from events.combat import Dodged, Moved, ParryRaised, Steered
from rules.combat import boosts, refusals
from rules.combat.attacks import attack_if_able
from rules.combat.casts import begin_cast
from rules.combat.commands import Action, Direction, Input, UseSkill
from rules.combat.effects import Origin, give_status
from rules.combat.geometry import RIGHT, Point, distance_squared, resized, shifted
from rules.combat.movement import dash, interrupt, walk
from rules.combat.numbers import toward_zero
from rules.combat.scene import AnyScene
from rules.combat.state import Body
from rules.content.parts import Dash
from rules.refusal import Refusal

FULL_TILT = 1000


def heading_of(direction: Direction) -> Point:
    """A client's direction in thousandths, and no longer than 1. Rules use no floats after this."""
    x, y = (int(max(-1, min(1, n)) * FULL_TILT) if isfinite(n) else 0 for n in direction)
    too_long = distance_squared((0, 0), (x, y)) > FULL_TILT**2
    return resized((x, y), FULL_TILT) if too_long else (x, y)


def steer(scene: AnyScene, hero: Body, direction: Direction | None) -> None:
    if direction is not None and (heading := heading_of(direction)) != hero.heading:
        scene.emit(Steered(hero.id, *heading))


def take_inputs(scene: AnyScene, inputs: Mapping[str, Input]) -> None:
    """Comes first in a tick, so that a dodge or a parry counts against that tick's blows."""
    for hero in scene.fight.team("heroes") if inputs else ():
        if (pressed := inputs.get(hero.id)) is None:
            continue
        steer(scene, hero, pressed.move)
        if not hero.alive or hero.has("stun", scene.t):
            continue
        if pressed.dodge is not None and hero.is_ready("dodge", scene.t):
            _dodge(scene, scene.bodies[hero.id], heading_of(pressed.dodge))
        if pressed.parry and hero.is_ready("parry", scene.t):
            _parry(scene, hero)


def attack_with_heroes(scene: AnyScene) -> None:
    for hero in scene.fight.team("heroes"):
        attack_if_able(scene, hero)


def walk_heroes(scene: AnyScene, inputs: Mapping[str, Input]) -> None:
    """Comes last in a tick, when it is known who can still walk, and how fast."""
    for hero in scene.fight.team("heroes"):
        seq = inputs[hero.id].seq if hero.id in inputs else None
        if hero.dash_until <= scene.t:
            velocity = shifted(_velocity(scene, hero), scene.mode.drift(scene, hero))
            walk(scene, hero, velocity, seq=seq)
        elif seq is not None:
            scene.emit(Moved(hero.id, *scene.place(hero), hero.motion.vx, hero.motion.vy, seq=seq))


def use_skill(scene: AnyScene, hero: Body, action: Action) -> Refusal | None:
    skills = hero.build.skills
    if not isinstance(action, UseSkill) or skills is None:
        return refusals.NOT_OFFERED
    if not hero.alive:
        return refusals.DEAD
    if hero.has("stun", scene.t):
        return refusals.STUNNED
    skill = scene.mode.skill(scene, hero, skills.w if action.slot == "w" else skills.e)
    if not hero.is_ready(skill.id, scene.t):
        return refusals.on_cooldown(hero.ready_at[skill.id] - scene.t)
    if hero.rooted_until > scene.t and any(isinstance(step, Dash) for step in skill.steps):
        return refusals.BUSY
    begin_cast(scene, hero, skill, (action.x, action.y))
    return None


def _velocity(scene: AnyScene, hero: Body) -> Point:
    if hero.heading == (0, 0) or not hero.is_free(scene.t):
        return 0, 0
    (x, y), speed = hero.heading, boosts.speed(scene, hero)
    return toward_zero(x * speed, FULL_TILT), toward_zero(y * speed, FULL_TILT)


def _dodge(scene: AnyScene, hero: Body, direction: Point) -> None:
    dodge = scene.content.combat.dodge
    direction = next(way for way in (direction, hero.heading, RIGHT) if way != (0, 0))
    interrupt(scene, hero)
    scene.emit(Dodged(hero.id, scene.t + dodge.cooldown_ms))
    give_status(scene, Origin(hero, "dodge", scene.t), hero, "invulnerable", dodge.duration_ms)
    dash(scene, hero, direction, dodge.distance, dodge.duration_ms)


def _parry(scene: AnyScene, hero: Body) -> None:
    parry = scene.content.combat.parry
    scene.emit(ParryRaised(hero.id, scene.t + parry.cooldown_ms))
    give_status(scene, Origin(hero, "parry", scene.t), hero, "parry", parry.duration_ms)

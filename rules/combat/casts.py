"""Using a skill, and taking its steps as they fall due. Any body can cast any skill."""

from events.combat import SkillUsed
from events.shapes import Line
from rules.combat import projectiles
from rules.combat.clock import TICK_MS, due_times, on_tick
from rules.combat.effects import Origin, affect
from rules.combat.geometry import RIGHT, Point, distance, kept_in, shifted, way
from rules.combat.movement import dash, stop
from rules.combat.scene import AnyScene
from rules.combat.state import Body, Cast
from rules.content.combat import Skill
from rules.content.parts import Area, Dash, Drop, Shoot, Single, Step, Trail


def begin_cast(
    scene: AnyScene, caster: Body, skill: Skill, aim: Point, ready_at: int | None = None
) -> Cast:
    """The caller checks that the cast is allowed. The first steps come on the next tick."""
    t, here = scene.t, scene.place(caster)
    offset = way(here, aim) if aim != here else RIGHT
    aim = shifted(here, kept_in(scene.content.combat.screen, offset))
    locks_on = any(isinstance(step, Single) for step in skill.steps)
    marks = _on_screen(scene, caster, aim) if locks_on else []
    cast = SkillUsed(
        caster.id,
        skill.id,
        *here,
        *aim,
        since=t,
        until=on_tick(t + max([TICK_MS, *(step.last_ms for step in skill.steps)])),
        ready_at=ready_at or t + skill.cooldown_ms,
        rooted_until=t + skill.rooted_ms if skill.rooted_ms else 0,
        target=marks[0].id if marks else None,
    )
    scene.emit(cast)
    if skill.rooted_ms and caster.dash_until <= t:
        stop(scene, caster)
    return cast


def advance_casts(scene: AnyScene) -> None:
    t = scene.t
    for cast in scene.fight.casts:
        if not cast.since < t <= cast.until or (caster := scene.living(cast.source)) is None:
            continue
        # A cast's first tick also takes the steps that were due as it began.
        after = t - TICK_MS - (cast.since == t - TICK_MS)
        for index, step in enumerate(scene.mode.skill(scene, caster, cast.skill).steps):
            if cast.since + step.at_ms > t:
                continue
            for due in due_times(cast.since + step.at_ms, step.every_ms, step.times, after, t):
                # An earlier step may have been parried, and the cast broken off.
                if cast in scene.fight.casts and (caster := scene.living(cast.source)):
                    _take_step(scene, Origin(caster, cast.skill, due), cast, index, step)


def touch_area(
    scene: AnyScene, origin: Origin, area: Area, centre: Point, facing: Point = RIGHT
) -> None:
    source = origin.source
    match area.who:
        case "foes":
            targets = scene.fight.foes(source)
        case "allies":
            targets = scene.fight.allies(source)
        case "other_allies":
            targets = [ally for ally in scene.fight.allies(source) if ally.id != source.id]
        case "self":
            targets = [source]
    if area.shape is not None:
        targets = scene.within(targets, area.shape, centre, facing)
    affect(scene, origin._replace(centre=centre), targets, area.effects)


def _take_step(scene: AnyScene, origin: Origin, cast: Cast, index: int, step: Step) -> None:
    caster = origin.source
    start, aim, here = (cast.x, cast.y), (cast.aim_x, cast.aim_y), scene.place(caster)
    facing = way(start, aim)
    match step:
        case Dash():
            dash(scene, caster, facing, step.distance, step.duration_ms)
        case Trail():
            path = Line(distance(start, here), step.width)
            crossed = scene.within(scene.fight.foes(caster), path, start, way(start, here))
            affect(scene, origin, crossed, step.effects)
        case Area():
            centre = shifted(aim if step.around == "aim" else here, step.offset)
            touch_area(scene, origin, step, centre, facing)
        case Single():
            marks = _on_screen(scene, caster, aim)
            locked = [mark for mark in marks if mark.id == cast.target]
            affect(scene, origin, locked or marks[:1], step.effects)
        case Shoot():
            muzzle = shifted(aim if step.around == "aim" else here, step.offset)
            projectiles.shoot(scene, origin, index, step, muzzle, facing)
        case Drop():
            projectiles.drop(scene, origin, index, step, aim)


def _on_screen(scene: AnyScene, caster: Body, aim: Point) -> list[Body]:
    """The foes that the caster can see, nearest to the aim first."""
    seen = scene.within(scene.fight.foes(caster), scene.content.combat.screen, scene.place(caster))
    return scene.nearest(seen, aim)

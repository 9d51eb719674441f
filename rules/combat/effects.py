"""What skills and attacks do to the bodies that they reach."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from events.combat import Boost, Parried, StatusApplied, StatusKind, Struck
from rules.combat import boosts
from rules.combat.clock import TICK_MS, due_times, on_tick
from rules.combat.geometry import Point
from rules.combat.health import heal, hurt
from rules.combat.mode import Hit
from rules.combat.movement import dash, interrupt, stop
from rules.combat.numbers import percent
from rules.combat.scene import AnyScene
from rules.combat.state import Body
from rules.content.parts import (
    Burn,
    Damage,
    Effect,
    Heal,
    Invulnerable,
    Modify,
    Regen,
    Shield,
    Shove,
    Stun,
)


class Origin(NamedTuple):
    """Where effects come from."""

    source: Body
    cause: str
    due: int
    """When they fell due, which may be before this tick. Durations count from here."""
    crit: bool = False
    centre: Point | None = None
    """The middle of the area that they fill, if any."""


def affect(
    scene: AnyScene, origin: Origin, targets: Iterable[Body], effects: Sequence[Effect]
) -> None:
    """Applies effects in order to each target that does not evade them, then any lifesteal."""
    stolen_hundredths = 0
    for target_id in [target.id for target in targets]:
        if _evades(scene, origin, target_id):
            continue
        for effect in effects:
            if (target := scene.living(target_id)) is None:
                break
            if isinstance(effect, Damage):
                stolen_hundredths += _damage(scene, origin, target, effect) * effect.lifesteal_pct
            else:
                _bestow(scene, origin, target, effect)
    if stolen_hundredths:
        heal(scene, origin.source.id, origin.source.id, percent(stolen_hundredths, 1), origin.cause)


def give_status(
    scene: AnyScene,
    origin: Origin,
    target: Body,
    kind: StatusKind,
    duration_ms: int,
    *,
    amount: int = 0,
    every_ms: int = 0,
    boost: Boost | None = None,
) -> None:
    source, since, until = origin.source.id, origin.due, on_tick(origin.due + duration_ms)
    scene.emit(
        StatusApplied(source, target.id, kind, origin.cause, since, until, amount, every_ms, boost)
    )


def pulse_statuses(scene: AnyScene) -> None:
    """Burns and regens act one interval after they begin, and for the last time as they end."""
    t = scene.t
    pulsing = [
        status
        for body in scene.bodies.values()
        for status in body.statuses
        if status.every_ms and t <= status.until
    ]
    for status in pulsing:
        every_ms = status.every_ms
        times = (status.until - status.since) // every_ms
        for _ in due_times(status.since + every_ms, every_ms, times, t - TICK_MS, t):
            if status.kind == "burn":
                hurt(scene, Hit(status.source, status.target, status.amount, status.cause))
            else:
                heal(scene, status.source, status.target, status.amount, status.cause)


def _evades(scene: AnyScene, origin: Origin, target_id: str) -> bool:
    target = scene.living(target_id)
    if target is None or target.team == origin.source.team:
        return False
    if target.has("parry", scene.t):
        scene.emit(Parried(origin.source.id, target.id, origin.cause))
        if attacker := scene.living(origin.source.id):
            _stun(
                scene,
                Origin(target, "parry", scene.t),
                attacker,
                scene.content.combat.parry.stun_ms,
            )
        return True
    return target.has("invulnerable", scene.t)


def _damage(scene: AnyScene, origin: Origin, target: Body, effect: Damage) -> int:
    source = origin.source
    flat = effect.points + percent(source.max_hp, effect.max_hp_pct)
    amount = boosts.damage_dealt(scene, source, target, effect.attack_pct, flat)
    return hurt(scene, Hit(source.id, target.id, amount, origin.cause, origin.crit))


def _bestow(scene: AnyScene, origin: Origin, target: Body, effect: Effect) -> None:
    source = origin.source
    match effect:
        case Heal():
            amount = effect.points + percent(target.max_hp, effect.max_hp_pct)
            amount += percent(source.build.stats.attack, effect.attack_pct)
            heal(scene, source.id, target.id, amount, origin.cause)
        case Stun(duration_ms):
            _stun(scene, origin, target, duration_ms)
        case Invulnerable(duration_ms):
            give_status(scene, origin, target, "invulnerable", duration_ms)
        case Shield(duration_ms, max_hp_pct, points):
            amount = points + percent(target.max_hp, max_hp_pct)
            give_status(scene, origin, target, "shield", duration_ms, amount=amount)
        case Shove(distance, duration_ms) if not target.build.boss:
            from_x, _ = origin.centre or scene.place(source)
            away = -1 if scene.place(target)[0] < from_x else 1
            dash(scene, target, (away, 0), distance, duration_ms)
        case Modify(duration_ms, boost):
            give_status(scene, origin, target, "boost", duration_ms, boost=boost)
        case Burn(duration_ms, every_ms, attack_pct, points):
            amount = boosts.damage_dealt(scene, source, target, attack_pct, points)
            give_status(
                scene, origin, target, "burn", duration_ms, amount=amount, every_ms=every_ms
            )
        case Regen(duration_ms, every_ms, max_hp_pct):
            amount = percent(target.max_hp, max_hp_pct)
            give_status(
                scene, origin, target, "regen", duration_ms, amount=amount, every_ms=every_ms
            )


def _stun(scene: AnyScene, origin: Origin, target: Body, duration_ms: int) -> None:
    if target.build.boss:
        scene.emit(Struck(origin.source.id, target.id, origin.cause, stun_ms=duration_ms))
        return
    give_status(scene, origin, target, "stun", duration_ms)
    interrupt(scene, target)
    stop(scene, target)

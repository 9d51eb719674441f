"""What a body's passives and statuses do to its figures right now."""

from events.combat import Boost
from rules.combat.numbers import percent
from rules.combat.scene import AnyScene
from rules.combat.state import Body
from rules.content.combat import Passive


def passives(scene: AnyScene, body: Body) -> list[Passive]:
    return [scene.content.passives[passive] for passive in body.build.passives]


def boosts(scene: AnyScene, body: Body) -> list[Boost]:
    """In plain loops, which are the fastest, since each tick asks for every body that walks."""
    held = []
    for passive in body.build.passives:
        if boost := scene.content.passives[passive].boost:
            held.append(boost)
    for status in body.statuses:
        if status.boost and scene.t < status.until:
            held.append(status.boost)
    return held


def speed(scene: AnyScene, body: Body) -> int:
    speed, held = body.build.stats.speed, boosts(scene, body)
    return percent(speed, *[100 + one.speed_pct for one in held]) if held else speed


def attack_interval_ms(scene: AnyScene, body: Body) -> int:
    rate = percent(10_000, *(100 + one.attack_speed_pct for one in boosts(scene, body)))
    rate = max(rate, 100)  # Slowed by 100%, a body would otherwise never attack again.
    return (body.build.stats.attack_interval_ms * 20_000 + rate) // (2 * rate)


def lifesteal_pct(scene: AnyScene, body: Body) -> int:
    held = boosts(scene, body)
    gains = (100 + one.lifesteal_gain_pct for one in held)
    return percent(sum(one.lifesteal_pct for one in held), *gains)


def damage_dealt(
    scene: AnyScene, source: Body, target: Body, attack_pct: int, flat: int = 0
) -> int:
    held = boosts(scene, source)
    hundredths = percent(
        source.build.stats.attack * attack_pct, *(100 + one.attack_pct for one in held)
    )
    against = [100 + one.boss_damage_pct for one in held] if target.build.boss else []
    return percent(hundredths + 100 * flat, 1, *against)


def damage_taken(scene: AnyScene, target: Body, amount: int) -> int:
    return percent(amount, *(100 + one.damage_taken_pct for one in boosts(scene, target)))

"""Losing and regaining HP."""

from msgspec.structs import replace

from events.combat import Absorbed, Damaged, Died, Healed, Struck
from rules.combat import boosts
from rules.combat.mode import Hit
from rules.combat.movement import interrupt, stop
from rules.combat.scene import AnyScene
from rules.combat.state import Body


def hurt(scene: AnyScene, hit: Hit) -> int:
    """Applies invulnerability, boosts, `Mode.weigh`, then shields. Returns what got through."""
    target = scene.living(hit.target)
    if target is None or target.has("invulnerable", scene.t):
        return 0
    hit = scene.mode.weigh(
        scene, replace(hit, amount=boosts.damage_taken(scene, target, hit.amount))
    )
    hit = replace(hit, amount=_past_shields(scene, target, hit))
    if hit.amount == 0:
        return 0
    if target.build.boss:
        scene.emit(Struck(hit.source, target.id, hit.cause, hit.amount, crit=hit.crit))
        return hit.amount
    hp = max(0, target.hp - hit.amount)
    scene.emit(Damaged(hit.source, target.id, hit.amount, hp, target.max_hp, hit.cause, hit.crit))
    if hp == 0:
        if target.team == "heroes":
            interrupt(scene, target)
            stop(scene, target)
        scene.emit(Died(hit.source, target.id, hit.cause))
    scene.mode.after_hit(scene, hit, target)
    return hit.amount


def heal(scene: AnyScene, source: str, target_id: str, amount: int, cause: str) -> None:
    target = scene.living(target_id)
    if target and (gain := min(amount, target.max_hp - target.hp)) > 0:
        scene.emit(Healed(source, target.id, gain, target.hp + gain, target.max_hp, cause))


def _past_shields(scene: AnyScene, target: Body, hit: Hit) -> int:
    amount = hit.amount
    for status in target.statuses:
        if status.kind == "shield" and scene.t < status.until:
            if taken := min(amount, status.amount):
                scene.emit(
                    Absorbed(hit.source, target.id, taken, status.cause, status.amount - taken)
                )
            amount -= taken
    return amount

"""All that goes on by itself once it has begun."""

from rules.combat.casts import advance_casts, touch_area
from rules.combat.clock import TICK_MS
from rules.combat.effects import Origin, pulse_statuses
from rules.combat.movement import end_dashes
from rules.combat.projectiles import advance_projectiles
from rules.combat.scene import AnyScene


def pass_time(scene: AnyScene) -> None:
    """Every mode calls this once a tick."""
    end_dashes(scene)
    advance_casts(scene)
    advance_projectiles(scene)
    pulse_statuses(scene)
    _pulse_auras(scene)


def _pulse_auras(scene: AnyScene) -> None:
    passives, t = scene.content.passives, scene.t
    due = [
        (body, passive, aura)
        for body in scene.bodies.values()
        for passive in body.build.passives
        if (aura := passives[passive].aura) and t % aura.every_ms < TICK_MS and body.alive
    ]
    for body, passive, aura in due:
        touch_area(scene, Origin(body, passive, t), aura, scene.place(body))

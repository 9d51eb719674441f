"""All that goes on by itself once it has begun."""

from rules.combat import boosts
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
    for body in [body for body in scene.bodies.values() if body.build.passives and body.alive]:
        for passive in boosts.passives(scene, body):
            if passive.aura and scene.t % passive.aura.every_ms < TICK_MS:
                touch_area(
                    scene, Origin(body, passive.id, scene.t), passive.aura, scene.place(body)
                )

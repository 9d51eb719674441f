"""The basic attack, which fires by itself at the nearest foe in range."""

from collections.abc import Sequence

from events.combat import Attacked
from events.shapes import Cone
from rules.combat import boosts
from rules.combat.casts import touch_area
from rules.combat.clock import next_due
from rules.combat.effects import Origin, affect
from rules.combat.geometry import way
from rules.combat.scene import AnyScene
from rules.combat.state import Body
from rules.content.combat import Passive
from rules.content.parts import Damage

BASIC = "basic"


def attack_if_able(scene: AnyScene, body: Body) -> None:
    t = scene.t
    if not (body.is_ready(BASIC, t) and body.is_free(t)):
        return
    here = scene.place(body)
    in_range = scene.nearest(scene.fight.foes(body), here, body.build.stats.range)
    if not in_range:
        return
    ready_at = next_due(body.ready_at.get(BASIC, 0), boosts.attack_interval_ms(scene, body), t)
    scene.emit(Attacked(body.id, in_range[0].id, ready_at))

    passives = boosts.passives(scene, body)
    crits = [
        p.crit.attack_pct for p in passives if p.crit and scene.chance("crit", p.crit.chance_pct)
    ]
    blow = Damage(max(crits, default=100), lifesteal_pct=boosts.lifesteal_pct(scene, body))
    origin = Origin(body, BASIC, t, crit=bool(crits))
    affect(scene, origin, _targets(scene, body, passives, in_range), [blow])
    for passive in passives:
        if passive.on_attack:
            touch_area(scene, Origin(body, BASIC, t), passive.on_attack, here)


def _targets(
    scene: AnyScene, body: Body, passives: Sequence[Passive], in_range: list[Body]
) -> list[Body]:
    if body.build.arc_degrees:
        here = scene.place(body)
        arc = Cone(body.build.stats.range, body.build.arc_degrees)
        return [
            in_range[0],
            *scene.within(in_range[1:], arc, here, way(here, scene.place(in_range[0]))),
        ]
    volleys = [
        p.volley for p in passives if p.volley and scene.chance("volley", p.volley.chance_pct)
    ]
    return in_range[: max((volley.targets for volley in volleys), default=1)]

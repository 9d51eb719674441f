"""Lands the blows that the boss has telegraphed, at the times that it announced."""

from msgspec.structs import replace

from events.boss import BOSS, Area, BallThrown, BlowLanded, DeathExplained, Strike, Telegraphed
from events.shapes import Line
from rules.boss.mode import LairScene, sheet_of
from rules.combat.clock import TICK_MS
from rules.combat.effects import Origin, affect
from rules.combat.geometry import way
from rules.combat.movement import dash, pace
from rules.combat.state import Body
from rules.content.boss import Blow, Charge
from rules.content.parts import Damage


def strike_due(scene: LairScene, attack: Telegraphed, began: int) -> None:
    for index, (strike, shown) in enumerate(zip(attack.strikes, attack.areas, strict=True)):
        if not strike.since <= scene.t <= strike.at:
            continue
        blow = sheet_of(scene).form_of(attack.pattern, attack.phase).blows[index]
        if scene.t == strike.since and strike.kind != "swing":
            _set_off(scene, strike, shown)
        elif isinstance(blow, Charge) or scene.t == strike.at:
            area, heroes = _reach(scene, blow, strike, shown)
            scene.emit(BlowLanded(attack.pattern, index, area, tuple(hero.id for hero in heroes)))
            origin = Origin(scene.bodies[BOSS], attack.pattern, scene.t)
            affect(scene, origin, heroes, [Damage(points=strike.damage)])
            warning_ms = (strike.since if isinstance(blow, Charge) else strike.at) - began
            for hero in heroes:
                if not scene.living(hero.id):
                    scene.emit(_explanation(scene, hero, attack, blow, warning_ms))


def _set_off(scene: LairScene, strike: Strike, shown: Area) -> None:
    body, ball, ms = scene.bodies[BOSS], scene.fight.progress.ball, strike.at - strike.since
    if strike.kind == "charge":
        assert isinstance(shown.shape, Line), "a charge is shown as a line"
        dash(scene, body, (shown.dx, shown.dy), shown.shape.length, ms)
    else:
        start = ball.place(scene.t) if ball else scene.place(body)
        dx, dy = way(start, (shown.x, shown.y))
        scene.emit(BallThrown(*start, pace(dx, ms), pace(dy, ms), strike.at))


def _reach(scene: LairScene, blow: Blow, strike: Strike, shown: Area) -> tuple[Area, list[Body]]:
    origin, facing = (shown.x, shown.y), (shown.dx, shown.dy)
    heroes = scene.fight.foes(scene.bodies[BOSS])
    if not isinstance(blow, Charge):
        return replace(shown, shape=blow.hit), scene.within(heroes, blow.hit, origin, facing)
    assert isinstance(shown.shape, Line), "a charge is shown as a line"
    length, ms = min(shown.shape.length, blow.hit.length), strike.at - strike.since
    run = Line(max(1, length * (scene.t - strike.since) // ms), blow.hit.width)
    # A charge hurts only where the boss is, so it is safe to step in behind it.
    behind = length * (scene.t - TICK_MS - strike.since) // ms - scene.bodies[BOSS].build.radius
    passed = scene.within(heroes, Line(behind, run.width), origin, facing) if behind > 0 else []
    spared = {*scene.fight.progress.touched, *(hero.id for hero in passed)}
    met = [hero for hero in scene.within(heroes, run, origin, facing) if hero.id not in spared]
    return replace(shown, shape=run), met


def _explanation(
    scene: LairScene, hero: Body, attack: Telegraphed, blow: Blow, warning_ms: int
) -> DeathExplained:
    boss, seconds = sheet_of(scene).name, f"{warning_ms / 1000:g}"
    return DeathExplained(
        hero.id,
        attack.pattern,
        blow.part,
        warning_ms,
        en=f"You fell to {boss.en}'s {blow.name.en} after a warning of {seconds} s; "
        f"{blow.avoid.en} would have avoided it.",
        ko=f"{seconds}초 동안 예고된 {boss.ko}의 {blow.name.ko}에 쓰러졌지만, "
        f"{blow.avoid.ko} 피할 수 있었습니다.",
    )

"""How bots fight a boss. They read its warnings off the ground, so they can fight any."""

from events.boss import BOSS, Area, Strike, Telegraphed
from events.shapes import Line
from ops.game.bots.arena import pressed
from ops.game.bots.mind import NOTHING, Intent, Mind
from ops.game.bots.skills import choose_skill, wild_cast
from rules.boss.state import Boss
from rules.combat.clock import TICK_MS
from rules.combat.geometry import Point, distance, polar, resized, shifted, touches, way
from rules.combat.state import Body
from rules.match import Match

_THINK_MS = {"skilled": 100, "novice": 1000}
_REACTION_MS = 250
_LAPSE_PCT = 2
"""How many warnings even a skilled bot overlooks."""
_MARGIN = 12
_WAYS_OUT = [polar(degrees, px) for px in (60, 120, 190) for degrees in range(0, 360, 45)]


class BossMind(Mind):
    """A skilled bot walks out of warnings, and parries or dodges those that it cannot leave.

    A novice walks up to the boss, never guards, and casts late and wide.
    """

    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        if not self._begins_thought(match, t, _THINK_MS[self._level]):
            return NOTHING
        me = match.bodies.get(self._hero_id)
        if me is None or not me.alive or match.outcome or boss is None:
            return NOTHING
        there = match.bodies[BOSS].motion.place(t)
        if self._level == "novice":
            return self._flail(me, t, there)
        heeds = (
            t - boss.since >= _REACTION_MS and self._whim(boss.since, "lapse", 100) >= _LAPSE_PCT
        )
        if boss.attack is not None and heeds:
            return self._evade(match, me, t, there, boss.attack)
        is_open = boss.attack is None and boss.stance != "changing"
        action = choose_skill(me, t, there, match.allies(me), self._content) if is_open else None
        return Intent(pressed(me, _footwork(me, t, there)), action)

    def _evade(self, match: Match, me: Body, t: int, there: Point, attack: Telegraphed) -> Intent:
        here, course = me.motion.place(t), _footwork(me, t, there)
        coming = [pair for pair in zip(attack.strikes, attack.areas, strict=True) if pair[0].at > t]
        if not coming:
            return Intent(pressed(me, course))
        strike, area = coming[0]
        if not _is_in(area, here):
            ahead = shifted(here, _step(course, me))
            return Intent(pressed(me, (0, 0) if _is_in(area, ahead) else course))
        spots = (shifted(here, offset) for offset in _WAYS_OUT)
        safe = [
            (x, y)
            for x, y in spots
            if 0 <= x <= match.width and 0 <= y <= match.height and not _is_in(area, (x, y))
        ]
        reach = me.build.stats.range

        def cost(spot: Point) -> int:
            return 2 * distance(here, spot) + abs(distance(spot, there) - reach)

        out = way(here, min(safe, key=cost, default=there))
        left_ms = _lands_at(strike, area, here) - t
        if left_ms > self._content.combat.parry.duration_ms - TICK_MS:
            return Intent(pressed(me, out))
        if me.is_ready("parry", t):
            return Intent(pressed(me, out, parry=True))
        must_dodge = me.is_ready("dodge", t) and not me.has("parry", t + left_ms)
        return Intent(pressed(me, out, dodge=out if must_dodge else None))

    def _flail(self, me: Body, t: int, there: Point) -> Intent:
        here = me.motion.place(t)
        course = way(here, there) if distance(here, there) > me.build.stats.range else (0, 0)
        return Intent(pressed(me, course), wild_cast(me, t, there, self._whim, self._content))


def _footwork(me: Body, t: int, there: Point) -> Point:
    """Keeps to the outer half of its own range."""
    here, reach = me.motion.place(t), me.build.stats.range
    gap = distance(here, there)
    if gap > reach - _MARGIN:
        return way(here, there)
    return way(there, here) if gap < reach // 2 else (0, 0)


def _step(course: Point, me: Body) -> Point:
    """How far a skilled bot walks along the course in the time of two decisions."""
    return resized(course, me.build.stats.speed * 2 * _THINK_MS["skilled"] // 1000)


def _is_in(area: Area, point: Point) -> bool:
    return touches(area.shape, (area.x, area.y), (area.dx, area.dy), point, _MARGIN)


def _lands_at(strike: Strike, area: Area, point: Point) -> int:
    if strike.kind != "charge" or not isinstance(area.shape, Line):
        return strike.at
    run = min(distance((area.x, area.y), point), area.shape.length)
    return strike.since + (strike.at - strike.since) * run // area.shape.length

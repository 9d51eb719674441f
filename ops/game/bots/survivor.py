"""How bots move in a survivor run. `ops.game.bots.picks` has their taste in cards."""

from math import hypot, inf
from typing import NamedTuple

from events.survivor import Physics
from ops.game.bots.mind import NOTHING, Intent, Mind
from ops.game.bots.picks import answer_offer
from rules.boss.state import Boss
from rules.combat.commands import Input
from rules.combat.controls import FULL_TILT
from rules.combat.state import Body
from rules.match import Match
from rules.survivor.physics import landing, platform_at
from rules.survivor.progress import SurvivorProgress

_THINK_MS = {"skilled": 150, "novice": 500}
_STEP_S = 0.13
_STEPS = 7
"""A bot looks about one jump ahead."""
_SIGHT = 480
_FOES_WATCHED = 10
_ELBOW_ROOM = 45
_WALL_MARGIN = 500


class _Foe(NamedTuple):
    gap: float
    x: int
    y: int
    vx: int
    vy: int
    reach: int


class SurvivorMind(Mind):
    """It predicts each move's result and takes the safest. A novice decides far less often."""

    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        me, run = match.bodies.get(self._hero_id), match.progress
        if me is None or match.outcome or not isinstance(run, SurvivorProgress) or not run.physics:
            return NOTHING
        if run.offer:
            return answer_offer(self._level, run, self._seed, self._content)
        if not self._begins_thought(match, t, _THINK_MS[self._level]):
            return NOTHING
        way, jump = _View(match, run, run.physics, me, t).best_move()
        turns = way * FULL_TILT != me.heading[0]
        return Intent(Input((way, 0) if turns else None, jump)) if turns or jump else NOTHING


class _View:
    """The run from where the hero is."""

    def __init__(
        self, match: Match, run: SurvivorProgress, physics: Physics, me: Body, t: int
    ) -> None:
        self.run, self.physics, self.me, self.width = run, physics, me, match.width
        self.x, self.y = me.motion.place(t)
        self.vy = me.motion.vy + me.motion.ay * (t - me.motion.since) / 1000
        foes = []
        for foe in match.foes(me):
            (x, y), motion = foe.motion.place(t), foe.motion
            gap = hypot(x - self.x, y - self.y)
            foes.append(_Foe(gap, x, y, motion.vx, motion.vy, foe.build.stats.range))
        self.foes = sorted(foes)[:_FOES_WATCHED]

    def wanted_way(self) -> int:
        """To a chest, away from a wall, or near enough to a foe for the weapon."""
        feet = self.y + self.me.build.radius
        perch = platform_at(self.run.platforms[1:], self.x, feet)
        if self.run.chests:
            goal = min((x for x, _ in self.run.chests.values()), key=lambda x: abs(x - self.x))
        elif not _WALL_MARGIN < self.x < self.width - _WALL_MARGIN:
            goal = self.width // 2
        elif self.foes and self.foes[0].gap > self.me.build.stats.range:
            goal = self.foes[0].x
        else:
            return 0
        if perch and self.run.chests and perch.left <= goal <= perch.right:
            return -1 if goal - perch.left < perch.right - goal else 1
        return 0 if abs(goal - self.x) < 30 else 1 if goal > self.x else -1

    def best_move(self) -> tuple[int, bool]:
        wanted, near = self.wanted_way(), [foe for foe in self.foes if foe.gap < _SIGHT]
        jumps = (False,) if self.me.motion.ay else (False, True)
        moves = [(way, jump) for way in (-1, 0, 1) for jump in jumps]
        best, least = (wanted, False), inf
        for fuss, way, jump in sorted((3 * (w != wanted) + 2 * j, w, j) for w, j in moves):
            if fuss < least and (cost := fuss + self._danger(way, jump, near)) < least:
                best, least = (way, jump), cost
        return best

    def _danger(self, way: int, jump: bool, foes: list[_Foe]) -> float:
        """How near the move comes to foes who keep their course. Sooner is worse."""
        physics, platforms, radius = self.physics, self.run.platforms, self.me.build.radius
        x, feet, danger = self.x, self.y + radius, 0.0
        vy = -physics.jump_speed if jump else self.vy
        airborne = jump or self.me.motion.ay != 0
        for step in range(1, _STEPS + 1):
            pace = self.me.build.stats.speed * (physics.air_control_pct / 100 if airborne else 1)
            x = max(0, min(self.width, x + round(way * pace * _STEP_S)))
            if airborne:
                lower = feet + round((vy + physics.gravity * _STEP_S / 2) * _STEP_S)
                landed = landing(platforms, 0, x, feet, lower)
                feet, vy = (landed[1], 0) if landed else (lower, vy + physics.gravity * _STEP_S)
                airborne = landed is None
            elif feet != platforms[0].y:
                airborne = platform_at(platforms, x, feet) is None
            s, y = step * _STEP_S, feet - radius
            for _, foe_x, foe_y, foe_vx, foe_vy, reach in foes:
                clearance = hypot(foe_x + foe_vx * s - x, foe_y + foe_vy * s - y) - reach
                if clearance < _ELBOW_ROOM:
                    danger += (_ELBOW_ROOM - clearance) ** 2 / (10 * step * step)
        return danger

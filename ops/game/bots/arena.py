"""How bots play the arena."""

from ops.game.bots.mind import NOTHING, Intent, Mind
from ops.game.bots.skills import choose_skill, wild_cast
from rules.boss.state import Boss
from rules.combat.clock import TICK_MS
from rules.combat.commands import Direction, Input
from rules.combat.controls import FULL_TILT, heading_of
from rules.combat.geometry import Point, distance, resized, shifted, turned, way
from rules.combat.state import Body
from rules.match import Match

_THINK_MS = {"skilled": 250, "novice": 1000}
_MELEE_RANGE = 140
"""A hero who reaches no further than this closes in. The others keep their distance."""
_WALL_MARGIN = 300
_STRAY_DISTANCE = 140


class ArenaMind(Mind):
    """A skilled bot kites, aims, parries and dodges. A novice walks up and presses things late."""

    def think(self, match: Match, t: int, boss: Boss | None = None) -> Intent:
        if not self._begins_thought(match, t, _THINK_MS[self._level]):
            return NOTHING
        me = match.bodies.get(self._hero_id)
        if me is None or not me.alive or match.outcome:
            return NOTHING
        view = _View(match, me, t)
        if not view.foes:
            return Intent(pressed(me, view.regroup()))
        return self._fight(view) if self._level == "skilled" else self._flail(view)

    def _fight(self, view: "_View") -> Intent:
        me, t = view.me, view.t
        action = choose_skill(me, t, view.foes[0][1], view.allies, self._content)
        blows = view.blows_due(self._content.combat.parry.duration_ms)
        parry = blows > 0 and me.is_ready("parry", t)
        dodge = blows > 1 and not parry and not action and me.is_free(t) and me.is_ready("dodge", t)
        return Intent(pressed(me, view.footwork(), parry, view.escape() if dodge else None), action)

    def _flail(self, view: "_View") -> Intent:
        gap, place, _ = view.foes[0]
        course = way(view.here, place) if gap > view.me.build.stats.range // 2 else (0, 0)
        action = wild_cast(view.me, view.t, place, self._whim, self._content)
        return Intent(pressed(view.me, course), action)


class _View:
    """The match from where one hero stands."""

    def __init__(self, match: Match, me: Body, t: int) -> None:
        self.match, self.me, self.t = match, me, t
        self.here = me.motion.place(t)
        self.allies = match.allies(me)
        placed = [(foe.motion.place(t), foe) for foe in match.foes(me)]
        gaps = [(distance(self.here, place), place, foe) for place, foe in placed]
        self.foes = sorted(gaps, key=lambda entry: entry[0])

    def regroup(self) -> Point:
        """Back to the middle between waves, where there is room to run."""
        middle = self.match.width // 2, self.match.height // 2
        return way(self.here, middle) if distance(self.here, middle) > _STRAY_DISTANCE else (0, 0)

    def footwork(self) -> Point:
        me, (gap, place, _) = self.me, self.foes[0]
        reach = me.build.stats.range
        if gap > 2 * _WALL_MARGIN:
            return self.regroup()
        if gap > reach:
            return way(self.here, place)
        chased = any(gap < foe.build.stats.range + 60 < reach for gap, _, foe in self.foes[:6])
        return self.escape() if reach > _MELEE_RANGE and chased else (0, 0)

    def escape(self) -> Point:
        """Away from the nearest foes, and round in a circle rather than into a wall."""
        away = (0, 0)
        for gap, place, _ in self.foes[:6]:
            away = shifted(away, resized(way(place, self.here), 100_000 // (gap + 20)))
        x, y = shifted(self.here, resized(away, _WALL_MARGIN))
        if 0 <= x <= self.match.width and 0 <= y <= self.match.height:
            return away
        return shifted(resized(turned(away, 90), 100), resized(self.regroup(), 60))

    def blows_due(self, within_ms: int) -> int:
        """How many foes stand in reach with an attack that comes within the time."""
        return sum(
            gap <= foe.build.stats.range
            and foe.motion.still
            and foe.is_free(self.t)
            and foe.is_ready("basic", self.t + within_ms + TICK_MS - 1)
            for gap, _, foe in self.foes
        )


def pressed(
    me: Body, course: Point, parry: bool = False, dodge: Point | None = None
) -> Input | None:
    """Like a person, a bot presses nothing new while its course is about right."""
    move = _direction(course)
    turns = distance(heading_of(move), me.heading) > FULL_TILT // 4
    if not (turns or parry or dodge):
        return None
    return Input(move if turns else None, dodge=_direction(dodge) if dodge else None, parry=parry)


def _direction(course: Point) -> Direction:
    x, y = resized(course, FULL_TILT)
    return x / FULL_TILT, y / FULL_TILT

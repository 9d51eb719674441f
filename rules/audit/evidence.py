"""Replays a fight, and notes all that the principles ask about."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from events import boss, combat
from events.base import Commit, Event
from events.boss import BOSS, Area, Band, Telegraphed
from events.match import MatchStarted
from events.shapes import Line
from rules.combat.fold import apply
from rules.combat.geometry import RIGHT, Point, distance, resized, shifted, touches
from rules.content.principles import covers
from rules.match.state import opened

_ROUNDING_PX = 2


@dataclass
class Attack:
    t: int
    told: Telegraphed
    band: Band
    had_ball: bool
    areas: tuple[Area, ...]
    windup_ms: int
    """What was promised, or less if a blow came sooner."""
    over_at: int
    """When its last blow landed, or it was broken off."""
    tracked_ms: int = 0
    in_view: bool = True


@dataclass
class Evidence:
    length_ms: int = 0
    first_phase: int = 1
    attacks: list[Attack] = field(default_factory=list)
    changes: list[tuple[int, boss.PhaseChanged]] = field(default_factory=list)
    fetches_ms: list[int] = field(default_factory=list)
    hits: list[combat.Damaged] = field(default_factory=list)
    """On heroes."""
    counts: Counter[str] = field(default_factory=Counter)


def gather(room: Iterable[Commit], boss_commits: Iterable[Commit]) -> Evidence:
    """`room` runs from the commit that started the match to the match's last."""
    witness: _Witness | None = None
    for t, event in _in_order(room, iter(boss_commits)):
        if isinstance(event, MatchStarted):
            witness = _Witness(event)
        elif witness is not None:
            witness.see(event, t)
    return witness.evidence if witness else Evidence()


def _in_order(room: Iterable[Commit], answers: Iterator[Commit]) -> Iterator[tuple[int, Event]]:
    """Both streams' events in order: each boss commit goes where its `BossAnswered` is."""
    for commit in room:
        for event in commit.events:
            if not isinstance(event, boss.BossAnswered):
                yield commit.t or 0, event
            elif (answer := next(answers, None)) is None:
                raise LookupError(f"the boss's stream ends before version {event.version}")
            else:
                yield from ((commit.t or 0, decided) for decided in answer.events)


class _Witness:
    def __init__(self, started: MatchStarted) -> None:
        self.evidence = Evidence()
        self._fight = opened(started)
        self._awoke: boss.BossAwoke | None = None
        self._attack: Attack | None = None
        self._has_ball = True

    def see(self, event: Event, t: int) -> None:
        self.evidence.length_ms = t
        if isinstance(event, combat.Damaged | combat.Died) and event.target == BOSS:
            return
        self._note(event, t)
        apply(self._fight, event, t)

    def _note(self, event: Event, t: int) -> None:
        evidence, counts = self.evidence, self.evidence.counts
        match event:
            case boss.BossAwoke():
                self._awoke, evidence.first_phase = event, event.phase
            case Telegraphed():
                self._begin(event, t)
            case boss.Reaimed() if self._attack:
                self._attack.areas, self._attack.tracked_ms = event.areas, t - self._attack.t
                self._attack.in_view &= self._is_in_view(self._attack, t)
            case boss.BlowLanded():
                counts["blows_unshown"] += not self._was_shown(event, t)
            case combat.Damaged():
                self._hurt(event, t)
            case boss.PhaseChanged():
                evidence.changes.append((t, event))
                self._break_off(t)
            case boss.BossOpened(reason="stagger"):
                counts["staggers"] += 1
                self._break_off(t)
            case boss.BossOpened(reason="fetch"):
                evidence.fetches_ms.append(event.until - t)
            case boss.BallThrown() | boss.BallPickedUp():
                self._has_ball = isinstance(event, boss.BallPickedUp)
            case combat.Spawned(team="enemies") if event.body != BOSS:
                counts["minions"] += 1
            case combat.Died() if self._fight.bodies[event.target].team == "heroes":
                counts["deaths"] += 1
            case boss.DeathExplained() if event.en and event.ko:
                counts["deaths_explained"] += 1
            case combat.Dodged():
                counts["dodges"] += 1
            case combat.Parried():
                counts["parries"] += 1

    def _begin(self, told: Telegraphed, t: int) -> None:
        assert self._awoke is not None, "a boss's stream begins as it wakes"
        gap = distance(self._place(BOSS, t), self._place(told.target, t))
        near: Band = "close" if gap <= self._awoke.close_px else "mid"
        band = near if gap <= self._awoke.mid_px else "far"
        over_at = told.strikes[-1].at
        self._attack = Attack(t, told, band, self._has_ball, told.areas, told.windup_ms, over_at)
        self._attack.in_view = self._is_in_view(self._attack, t)
        self.evidence.attacks.append(self._attack)

    def _break_off(self, t: int) -> None:
        if self._attack is not None:
            self._attack.over_at, self._attack = min(self._attack.over_at, t), None

    def _hurt(self, hit: combat.Damaged, t: int) -> None:
        hero, counts = self._fight.bodies[hit.target], self.evidence.counts
        self.evidence.hits.append(hit)
        counts["hits_through_guard"] += hero.has("invulnerable", t) or hero.has("parry", t)
        attack = self._attack
        if attack is None or attack.told.pattern != hit.cause or t > attack.over_at:
            counts["hits_unwarned"] += 1
            return
        attack.windup_ms = min(attack.windup_ms, t - attack.t)
        counts["hits_outside"] += not any(
            strike.since <= t <= strike.at
            and touches(area.shape, (area.x, area.y), (area.dx, area.dy), hero.motion.place(t))
            for strike, area in zip(attack.told.strikes, attack.areas, strict=True)
        )

    def _was_shown(self, blow: boss.BlowLanded, t: int) -> bool:
        attack = self._attack
        if (
            attack is None
            or blow.pattern != attack.told.pattern
            or blow.strike >= len(attack.areas)
        ):
            return False
        attack.windup_ms = min(attack.windup_ms, t - attack.t)
        strike, shown, hit = attack.told.strikes[blow.strike], attack.areas[blow.strike], blow.area
        on_time = strike.since <= t <= strike.at if strike.kind == "charge" else t == strike.at
        in_place = (hit.x, hit.y, hit.dx, hit.dy) == (shown.x, shown.y, shown.dx, shown.dy)
        return on_time and in_place and covers(shown.shape, hit.shape)

    def _is_in_view(self, attack: Attack, t: int) -> bool:
        """Where the boss stands, where each blow is laid down, and where a charge ends."""
        assert self._awoke is not None, "a boss's stream begins as it wakes"
        points = [self._place(BOSS, t), *((area.x, area.y) for area in attack.areas)]
        points += [
            shifted((area.x, area.y), resized((area.dx, area.dy), area.shape.length))
            for strike, area in zip(attack.told.strikes, attack.areas, strict=True)
            if strike.kind == "charge" and isinstance(area.shape, Line)
        ]
        eye, slack = self._place(attack.told.target, t), _ROUNDING_PX
        return all(
            touches(self._awoke.screen, eye, RIGHT, (x, y), slack)
            and -slack <= x <= self._fight.width + slack
            and -slack <= y <= self._fight.height + slack
            for x, y in points
        )

    def _place(self, body: str, t: int) -> Point:
        return self._fight.bodies[body].motion.place(t)

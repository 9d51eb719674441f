"""The room's part of a boss fight, as the fold of the room's events."""

from msgspec import field
from msgspec.structs import replace

from events import boss as events
from events.base import Event, Value
from events.boss import BOSS, Pulled
from events.combat import Dashed, Dodged, Interrupted, Parried
from rules.combat.geometry import Point
from rules.combat.state import Motion


class Ball(Value, frozen=True):
    motion: Motion
    until: int

    def place(self, t: int) -> Point:
        return self.motion.place(min(t, self.until))


class Lair(Value, frozen=True, tag="boss"):
    boss: str = ""
    practice: bool = False
    reached: int = 1
    """Where a retry begins. It is past the last phase once the boss has been beaten."""
    paid: dict[str, tuple[int, ...]] = field(default_factory=dict)
    first_phase: int = 1
    boss_version: int = 0
    ball: Ball | None = None
    """None while the boss holds it."""
    pulls: dict[str, Pulled] = field(default_factory=dict)
    touched: tuple[str, ...] = ()
    """Whom the boss has reached since it last set off, so that a charge hits nobody twice."""
    parried_at: dict[str, int] = field(default_factory=dict)


def evolve(old: Lair, event: Event, t: int) -> Lair:
    if type(event) not in _LAIR_EVENTS:  # A shortcut for most of a tick's events.
        return old
    match event:
        case events.BossAnswered():
            return replace(old, boss_version=event.version)
        case events.LairOpened():
            return Lair(event.boss, event.practice, event.reached, event.paid, event.phase)
        case events.PhaseCleared() if not old.practice:
            paid = {hero: (*old.paid.get(hero, ()), event.phase) for hero in event.paid}
            return replace(old, reached=max(old.reached, event.phase + 1), paid=old.paid | paid)
        case events.BallThrown():
            motion = Motion(t, event.x, event.y, event.vx, event.vy)
            return replace(old, ball=Ball(motion, event.until))
        case events.BallPickedUp():
            return replace(old, ball=None)
        case Pulled():
            return replace(old, pulls=old.pulls | {event.hero: event})
        case Dodged():
            return replace(old, pulls={h: p for h, p in old.pulls.items() if h != event.body})
        case Interrupted() if event.body == BOSS:
            return replace(old, pulls={})
        case Dashed() if event.body == BOSS:
            return replace(old, touched=())
        case events.BlowLanded():
            return replace(old, touched=tuple(sorted({*old.touched, *event.touched})))
        case Parried():
            return replace(old, parried_at=old.parried_at | {event.target: t})
        case _:
            return old


_LAIR_EVENTS = {
    events.BossAnswered,
    events.LairOpened,
    events.PhaseCleared,
    events.BallThrown,
    events.BallPickedUp,
    events.BlowLanded,
    Pulled,
    Dodged,
    Interrupted,
    Dashed,
    Parried,
}

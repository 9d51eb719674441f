"""What the room tells its boss each tick, and the working copy in which the boss decides."""

from events.base import Event, Value
from events.boss import BOSS, BossAwoke
from events.combat import Struck
from events.shapes import Box
from rules.boss.lair import Lair
from rules.boss.state import Boss, evolve
from rules.combat.geometry import RIGHT, Point, touches
from rules.combat.numbers import die
from rules.combat.state import Body, Fight
from rules.content import Content
from rules.content.boss import BossSheet


class Report(Value, frozen=True):
    """The time, the bodies and the hits, once the heroes have had their part of the tick."""

    t: int
    fight: Fight[Lair]
    hits: tuple[Struck, ...]
    sheet: BossSheet | None = None
    """As it is tuned for this match. By default it is the content's."""


class Turn:
    """As in a `Scene`, each event is folded in at once, so the next rule sees it."""

    def __init__(self, boss: Boss | BossAwoke, report: Report, content: Content) -> None:
        self.t, self.fight, self.lair = report.t, report.fight, report.fight.progress
        self.events: list[Event] = [] if isinstance(boss, Boss) else [boss]
        self.boss = boss if isinstance(boss, Boss) else evolve(None, boss, self.t)
        self.sheet = report.sheet or content.boss.roster[self.boss.id]
        self.screen: Box = content.combat.screen

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.boss = evolve(self.boss, event, self.t)

    def roll(self, purpose: str, sides: int) -> int:
        """From 0 to `sides` - 1. The boss rolls once a tick at most for each purpose."""
        return die(self.fight.seed, self.t, f"boss:{purpose}", 0, sides)

    @property
    def here(self) -> Point:
        return self.place(self.fight.bodies[BOSS])

    @property
    def heroes(self) -> list[Body]:
        """The heroes who are alive."""
        return self.fight.foes(self.fight.bodies[BOSS])

    def place(self, body: Body) -> Point:
        return body.motion.place(self.t)

    def is_seen_by(self, hero: Body) -> bool:
        return touches(self.screen, self.place(hero), RIGHT, self.here)

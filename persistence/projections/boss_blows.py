"""What the boss did in each try, and what was done to it."""

from typing import ClassVar

from msgspec import field

from events.boss import Telegraphed
from events.combat import Damaged
from events.streams import id_of
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, on


class BossPattern(TableRow):
    """How often the boss began each pattern, in each phase of each try."""

    table = "boss_patterns"
    key = ("match_id", "phase", "pattern")

    match_id: str
    phase: int
    pattern: str
    uses: int = 0


class BossDamage(TableRow):
    """What each skill of each hero did to the boss in each try."""

    table = "boss_damage"
    key = ("match_id", "hero_id", "skill")

    match_id: str
    hero_id: str
    skill: str
    hits: int = 0
    damage: int = 0


class BossBlows(Projection):
    follows: ClassVar[str] = "boss"
    edition = "4c173550"

    patterns: dict[str, BossPattern] = field(default_factory=dict)
    skills: dict[str, BossDamage] = field(default_factory=dict)

    @on(Telegraphed)
    def began(self, event: Telegraphed, stamp: Stamp) -> Rows:
        first = BossPattern(id_of(stamp.stream), event.phase, event.pattern)
        tally = self.patterns.setdefault(f"{event.phase} {event.pattern}", first)
        tally.uses += 1
        yield tally

    @on(Damaged)
    def damaged(self, event: Damaged, stamp: Stamp) -> Rows:
        first = BossDamage(id_of(stamp.stream), event.source, event.cause)
        tally = self.skills.setdefault(f"{event.source} {event.cause}", first)
        tally.hits += 1
        tally.damage += event.amount
        yield tally

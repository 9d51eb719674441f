"""How far each try at the boss got."""

from typing import ClassVar

from events.boss import BossAwoke, BossOpened, PhaseChanged
from events.combat import Damaged
from events.streams import id_of
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, on


class BossAttempt(TableRow):
    """Each try at the boss."""

    table = "boss_attempts"
    key = ("match_id",)

    match_id: str
    boss: str
    first_phase: int
    last_phase: int
    hp_left: int
    max_hp: int
    staggers: int = 0


class BossAttempts(Projection):
    follows: ClassVar[str] = "boss"
    edition = "386aea6f"

    attempt: BossAttempt | None = None

    @on(BossAwoke)
    def awoke(self, event: BossAwoke, stamp: Stamp) -> Rows:
        start = (event.phase, event.phase, event.hp, event.max_hp)
        self.attempt = BossAttempt(id_of(stamp.stream), event.boss, *start)
        yield self.attempt

    @on(Damaged)
    def damaged(self, event: Damaged, _: Stamp) -> Rows:
        if self.attempt:
            self.attempt.hp_left = event.hp
            yield self.attempt

    @on(PhaseChanged)
    def changed(self, event: PhaseChanged, _: Stamp) -> Rows:
        if self.attempt:
            self.attempt.last_phase = event.phase
            yield self.attempt

    @on(BossOpened)
    def opened(self, event: BossOpened, _: Stamp) -> Rows:
        if self.attempt and event.reason == "stagger":
            self.attempt.staggers += 1
            yield self.attempt

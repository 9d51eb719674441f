"""What kills heroes at the boss."""

from events.boss import DeathExplained, LairOpened, PhaseCleared
from persistence.projector.definition import Rows, Stamp, TableRow, on
from persistence.projector.in_match import InMatch


class BossDeath(TableRow):
    """Each death at the boss. Nobody returns there, so a hero has at most one in a match."""

    table = "boss_deaths"
    key = ("match_id", "hero_id")

    match_id: str
    hero_id: str
    room_id: str
    phase: int
    pattern: str
    part: str
    warning_ms: int
    t: int | None


class BossDeaths(InMatch):
    edition = "ee4e88c9"

    phase: int = 1

    @on(LairOpened, PhaseCleared)
    def entered_phase(self, event: LairOpened | PhaseCleared, _: Stamp) -> None:
        self.phase = event.phase if isinstance(event, LairOpened) else event.phase + 1

    @on(DeathExplained)
    def died(self, event: DeathExplained, stamp: Stamp) -> Rows:
        blow = (event.pattern, event.part, event.warning_ms)
        yield BossDeath(self.match_id, event.hero, self.room_id, self.phase, *blow, stamp.t)

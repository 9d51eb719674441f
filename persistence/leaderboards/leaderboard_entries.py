"""The projection of every player's best scores."""

from typing import ClassVar

import msgspec

from events.base import Event
from events.recovery import Restored
from events.scores import SCORES
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on
from rules.leaderboards.feature import EVENTS
from rules.leaderboards.scores import Best, Scores, evolve
from rules.leaderboards.weeks import period_of

RANKED = ("ladder", "standing")


class EntryRow(TableRow):
    """A player's best on a leaderboard: for all time, and for up to two weeks."""

    table = "leaderboard_entries"
    key = ("player_id", "slot")
    indexes = (("ladder", "standing", "at", "player_id"), ("match_id",))
    ranked = RANKED

    player_id: str
    slot: str
    board: str
    difficulty: int
    party_size: int
    period: str
    score: int
    at: Time
    match_id: str | None
    character_id: str | None
    name_reference: str | None
    status: str
    ladder: str | None
    standing: int


def ladder_of(board: str, difficulty: int, party_size: int, week: int | None) -> str:
    """Names the entries that are ranked against each other."""
    return f"{board}/{difficulty}/{party_size}/{period_of(week)}"


class Entries(Projection):
    follows: ClassVar[str] = SCORES
    edition = 1

    state: Scores = msgspec.field(default_factory=Scores)

    @on(*EVENTS, Restored)
    def changed(self, event: Event, stamp: Stamp) -> Rows:
        before = self.state
        if isinstance(event, Restored):
            self.state = after = msgspec.convert(event.state, Scores)
        else:
            self.state = after = evolve(before, event)
        all_change = (before.hidden, before.name) != (after.hidden, after.name)
        for slot, best in (before.bests | after.bests).items():
            if slot not in after.bests:
                yield self._row(stamp.id, best, "struck")
            elif all_change or best != before.bests.get(slot):
                yield self._row(stamp.id, best, "banned" if after.hidden else "listed")

    def _row(self, player_id: str, best: Best, status: str) -> EntryRow:
        score = best.score
        where = score.board, score.difficulty, score.party_size
        return EntryRow(
            player_id,
            best.slot,
            *where,
            period=period_of(best.week),
            score=score.value,
            at=score.at,
            match_id=score.match_id,
            character_id=score.character_id,
            name_reference=self.state.name,
            status=status,
            ladder=ladder_of(*where, best.week) if status == "listed" else None,
            standing=score.standing,
        )

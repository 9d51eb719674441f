"""Matches of every mode."""

from events.arena import WaveStarted
from events.boss import LairOpened
from events.match import MatchEnded, MatchStarted
from events.recovery import Recovered
from persistence.projector.definition import Rows, Stamp, TableRow, Time, on
from persistence.projector.in_match import InMatch


class Match(TableRow):
    """Each match, running or over."""

    table = "matches"
    key = ("match_id",)
    indexes = (("started_at",), ("content_version", "started_at"))

    match_id: str
    room_id: str
    mode: str
    content_version: str
    party_size: int
    started_at: Time
    first_version: int
    practice: int = 0
    outcome: str | None = None
    ended_at: Time | None = None
    last_version: int | None = None
    duration_ms: int | None = None
    wave: int | None = None


class Matches(InMatch):
    edition = "7d7b8d20"

    match: Match | None = None

    @on(MatchStarted)
    def started(self, event: MatchStarted, stamp: Stamp) -> Rows:
        what = (event.mode, event.content_version, len(self.seated))
        self.match = Match(self.match_id, self.room_id, *what, stamp.at, stamp.version)
        yield self.match

    @on(LairOpened)
    def lair_opened(self, event: LairOpened, _: Stamp) -> Rows:
        if self.match:
            self.match.practice = int(event.practice)
            yield self.match

    @on(WaveStarted)
    def wave_started(self, event: WaveStarted, _: Stamp) -> Rows:
        if self.match:
            self.match.wave = event.wave
            yield self.match

    @on(MatchEnded, Recovered)
    def ended(self, event: MatchEnded | Recovered, stamp: Stamp) -> Rows:
        if self.match and self.match.outcome is None:
            self.match.outcome = event.outcome if isinstance(event, MatchEnded) else "abandoned"
            self.match.duration_ms = stamp.t
            self.match.ended_at, self.match.last_version = stamp.at, stamp.version
            yield self.match

"""The index of a hero's timeline, for its own stream. The events themselves stay in the log."""

from typing import ClassVar

from events import hero
from events.base import Event
from events.codec import declared_in
from events.recovery import Recovered
from events.streams import id_of
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, on

TURNS = 2**32
"""Orders entries within a millisecond: a `turn` is a rank times this, plus the commit's version.

The ranks are the hero's own acts, then its room's, then what the room's letters did.
"""

RUN_MS = 3_600_000
"""The longest span of a run, so that a commit dated far ahead by a wrong clock starts its own."""

_RUN_CHARACTERS = 200
_KINDS: dict[str, tuple[type[Event], ...]] = {
    "xp": (hero.XpGained, hero.XpTakenBack, hero.HeroRewound),
    "sp": (hero.SpSpent, hero.SpReset),
    "name": (hero.HeroRenamed, hero.HeroDeleted, hero.HeroRestored),
    "staff": (hero.Banned, hero.Unbanned, hero.Noted, hero.Erased),
}
_KIND_OF = {event: kind for kind, events in _KINDS.items() for event in events}
_TOLD_ELSEWHERE = (hero.Seated, hero.Unseated, hero.LeveledUp, hero.LevelLowered)


class HeroChange(TableRow):
    """Each run of a hero's commits, under each kind that support can filter by."""

    table = "hero_changes"
    key = ("hero_id", "kind", "at_ms", "turn")
    indexes = (("hero_id", "kind", "version"),)

    hero_id: str
    kind: str
    at_ms: int
    turn: int
    version: int
    later_ms: str = ""
    """For each further commit of the run, a space and its time after `at_ms`."""


class HeroChanges(Projection):
    follows: ClassVar[str] = "hero"
    edition = 3

    letter_at: int = -1
    run: HeroChange | None = None
    last_turn: int = 0
    last_at: int = 0

    @on(*declared_in(hero), Recovered)
    def changed(self, event: Event, stamp: Stamp) -> Rows:
        caller, at = stamp.caller or "", stamp.at
        if caller.startswith("room-"):
            self.letter_at = at
        if type(event) in _TOLD_ELSEWHERE:
            return
        kind, run = _KIND_OF.get(type(event), "class"), self.run
        turn = stamp.version + 2 * TURNS if at == self.letter_at else stamp.version
        step = turn - self.last_turn if run and run.kind == kind else None
        if (
            run
            and step == 1
            and self.last_at <= at <= run.at_ms + RUN_MS  # Times may fall, but not within a run.
            and len(run.later_ms) < _RUN_CHARACTERS
        ):
            run.later_ms += f" {at - run.at_ms}"
            yield run
        elif step != 0:
            self.run = HeroChange(id_of(stamp.stream), kind, at, turn, stamp.version)
            yield self.run
        self.last_turn, self.last_at = turn, at
        if caller.startswith("staff:") and kind != "staff":
            yield HeroChange(id_of(stamp.stream), "staff", at, turn, stamp.version)

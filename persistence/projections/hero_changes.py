"""The index of a hero's timeline, for its own stream. The events themselves stay in the log."""

from typing import ClassVar

from events import hero
from events.base import Event
from events.codec import CODEC
from events.streams import id_of
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, on

TURNS = 2**32
"""Within a millisecond come a hero's own acts, then its room's, then what the room's letters did.

A `turn` is that rank times this, plus the commit's version.
"""

_KINDS: dict[str, tuple[type[Event], ...]] = {
    "xp": (hero.XpGained, hero.XpTakenBack),
    "sp": (hero.SpSpent, hero.SpReset),
    "staff": (hero.Banned, hero.Unbanned, hero.Noted, hero.Erased),
}
_KIND_OF = {event: kind for kind, events in _KINDS.items() for event in events}
_TOLD_ELSEWHERE = (hero.Seated, hero.Unseated, hero.LeveledUp, hero.LevelLowered)


class HeroChange(TableRow):
    """Each commit of each hero, under each kind that support can filter by."""

    table = "hero_changes"
    key = ("hero_id", "kind", "at_ms", "turn")

    hero_id: str
    kind: str
    at_ms: int
    turn: int
    version: int


class HeroChanges(Projection):
    follows: ClassVar[str] = "hero"

    letter_at: int = -1

    @on(*CODEC.types.values())
    def changed(self, event: Event, stamp: Stamp) -> Rows:
        caller = stamp.caller or ""
        if caller.startswith("room-"):
            self.letter_at = stamp.at
        if type(event) in _TOLD_ELSEWHERE:
            return
        kind = _KIND_OF.get(type(event), "class")
        turn = (2 if stamp.at == self.letter_at else 0) * TURNS + stamp.version
        yield HeroChange(id_of(stamp.stream), kind, stamp.at, turn, stamp.version)
        if caller.startswith("staff:"):
            yield HeroChange(id_of(stamp.stream), "staff", stamp.at, turn, stamp.version)

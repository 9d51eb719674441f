"""Which path heroes choose."""

from typing import ClassVar

from events.hero import (
    Advanced,
    AdvancementOpened,
    AdvancementUndone,
    Enhanced,
    HeroRewound,
    LeveledUp,
    LevelLowered,
    TierReset,
    XpGained,
)
from events.streams import id_of
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on


class Advancement(TableRow):
    """Each choice of an advanced class."""

    table = "advancements"
    key = ("hero_id", "number")

    hero_id: str
    number: int
    advanced_class: str
    level: int
    advanced_at: Time
    waited_ms: int | None
    earned: int
    content_version: str
    enhanced_at: Time | None = None
    undone_at: Time | None = None


class Advancements(Projection):
    follows: ClassVar[str] = "hero"
    edition = 2

    level: int = 1
    earned: int = 1
    opened_at: int | None = None
    last: Advancement | None = None

    @on(XpGained)
    def gained(self, event: XpGained, _: Stamp) -> None:
        self.earned &= event.source == "match"

    @on(LeveledUp, LevelLowered)
    def leveled(self, event: LeveledUp | LevelLowered, _: Stamp) -> None:
        self.level = event.level

    @on(AdvancementOpened)
    def opened(self, _: AdvancementOpened, stamp: Stamp) -> None:
        self.opened_at = stamp.at

    @on(Advanced)
    def advanced(self, event: Advanced, stamp: Stamp) -> Rows:
        self.last = self._next(event.advanced_class, stamp)
        yield self.last

    @on(Enhanced, TierReset)
    def enhanced(self, event: Enhanced | TierReset, stamp: Stamp) -> Rows:
        if self.last and self.last.undone_at is None:
            self.last.enhanced_at = stamp.at if isinstance(event, Enhanced) else None
            yield self.last

    @on(AdvancementUndone)
    def undone(self, _: AdvancementUndone, stamp: Stamp) -> Rows:
        self.opened_at = stamp.at
        if self.last:
            self.last.undone_at = stamp.at
            yield self.last

    @on(HeroRewound)
    def rewound(self, event: HeroRewound, stamp: Stamp) -> Rows:
        """The last choice is undone, or holds again. An earlier one returns as a new row."""
        self.level, last = event.level, self.last
        if last and last.undone_at is None and last.advanced_class != event.advanced_class:
            last.undone_at = stamp.at
            yield last
        if event.advanced_class is None:
            return
        if last is None or last.advanced_class != event.advanced_class:
            self.last = last = self._next(event.advanced_class, stamp)
            last.waited_ms, last.earned = None, 0
        last.undone_at = None
        last.enhanced_at = (last.enhanced_at or stamp.at) if event.tier == 2 else None
        yield last

    def _next(self, advanced_class: str, stamp: Stamp) -> Advancement:
        return Advancement(
            hero_id=id_of(stamp.stream),
            number=self.last.number + 1 if self.last else 1,
            advanced_class=advanced_class,
            level=self.level,
            advanced_at=stamp.at,
            waited_ms=None if self.opened_at is None else max(0, stamp.at - self.opened_at),
            earned=self.earned,
            content_version=stamp.content_version,
        )

"""Progression over time."""

from typing import ClassVar

from events.hero import HeroCreated, LeveledUp, XpGained
from events.streams import id_of
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on


class LevelUp(TableRow):
    """When each hero first reached each level."""

    table = "level_ups"
    key = ("hero_id", "level")

    hero_id: str
    level: int
    reached_at: Time
    hero_age_ms: int | None
    source: str
    earned: int
    content_version: str


class LevelUps(Projection):
    follows: ClassVar[str] = "hero"
    edition = 2

    created_at: int | None = None
    highest: int = 1
    source: str = "match"
    earned: int = 1

    @on(HeroCreated)
    def created(self, _: HeroCreated, stamp: Stamp) -> None:
        self.created_at = stamp.at

    @on(XpGained)
    def gained(self, event: XpGained, _: Stamp) -> None:
        self.source = event.source
        self.earned &= event.source == "match"

    @on(LeveledUp)
    def leveled(self, event: LeveledUp, stamp: Stamp) -> Rows:
        if event.level > self.highest:
            self.highest = event.level
            yield LevelUp(
                hero_id=id_of(stamp.stream),
                level=event.level,
                reached_at=stamp.at,
                hero_age_ms=None if self.created_at is None else max(0, stamp.at - self.created_at),
                source=self.source,
                earned=self.earned,
                content_version=stamp.content_version,
            )

"""Each hero as it is now."""

from typing import ClassVar

from msgspec import field

from events.hero import Advanced, Enhanced, HeroCreated, LeveledUp, SpReset, SpSpent, XpGained
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on


class Hero(TableRow):
    """Each hero as it is now."""

    table = "heroes"
    key = ("hero_id",)
    indexes = (("player_id",),)

    hero_id: str
    player_id: str
    base_class: str = field(name="class")
    bot: int
    created_at: Time
    content_version: str
    advanced_class: str | None = None
    tier: int = 1
    level: int = 1
    xp: int = 0
    staff_xp: int = 0
    imported_xp: int = 0
    sp: int = 0


class Heroes(Projection):
    follows: ClassVar[str] = "hero"

    hero: Hero = field(default_factory=lambda: Hero("", "", "", 0, 0, ""))

    @on(HeroCreated)
    def created(self, event: HeroCreated, stamp: Stamp) -> Rows:
        who = (event.hero, event.player_id, event.base_class, int(event.bot))
        self.hero = Hero(*who, stamp.at, stamp.content_version)
        yield self.hero

    @on(XpGained)
    def gained(self, event: XpGained, _: Stamp) -> Rows:
        self.hero.xp = event.xp
        if event.source == "staff":
            self.hero.staff_xp += event.amount
        elif event.source == "import":
            self.hero.imported_xp += event.amount
        yield self.hero

    @on(LeveledUp)
    def leveled(self, event: LeveledUp, _: Stamp) -> Rows:
        self.hero.level, self.hero.sp = event.level, event.sp
        yield self.hero

    @on(SpSpent, SpReset)
    def spent(self, event: SpSpent | SpReset, _: Stamp) -> Rows:
        self.hero.sp = event.sp
        yield self.hero

    @on(Advanced, Enhanced)
    def advanced(self, event: Advanced | Enhanced, _: Stamp) -> Rows:
        self.hero.advanced_class = event.advanced_class
        self.hero.tier = 2 if isinstance(event, Enhanced) else 1
        yield self.hero

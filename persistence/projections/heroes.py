"""Each hero as it is now."""

from typing import ClassVar

from msgspec import field

from events.hero import (
    Advanced,
    AdvancementUndone,
    Enhanced,
    HeroCreated,
    HeroDeleted,
    HeroRestored,
    HeroRewound,
    LeveledUp,
    LevelLowered,
    SpReset,
    SpSpent,
    TierReset,
    XpGained,
    XpTakenBack,
)
from events.recovery import Recovered
from persistence.projector.definition import Projection, Rows, Stamp, TableRow, Time, on


class Hero(TableRow):
    """Each hero as it is now."""

    table = "heroes"
    key = ("hero_id",)
    indexes = (("player_id",), ("created_at",))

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
    deleted_at: Time | None = None


class Heroes(Projection):
    follows: ClassVar[str] = "hero"
    edition = 2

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

    @on(XpTakenBack)
    def taken_back(self, event: XpTakenBack, _: Stamp) -> Rows:
        self.hero.xp = event.xp
        self.hero.staff_xp -= event.amount
        yield self.hero

    @on(LeveledUp, LevelLowered)
    def leveled(self, event: LeveledUp | LevelLowered, _: Stamp) -> Rows:
        self.hero.level, self.hero.sp = event.level, event.sp
        yield self.hero

    @on(SpSpent, SpReset)
    def spent(self, event: SpSpent | SpReset, _: Stamp) -> Rows:
        self.hero.sp = event.sp
        yield self.hero

    @on(Advanced, AdvancementUndone)
    def advanced(self, event: Advanced | AdvancementUndone, _: Stamp) -> Rows:
        self.hero.advanced_class = event.advanced_class
        yield self.hero

    @on(Enhanced, TierReset)
    def enhanced(self, event: Enhanced | TierReset, _: Stamp) -> Rows:
        self.hero.tier = event.tier
        yield self.hero

    @on(HeroRewound)
    def rewound(self, event: HeroRewound, _: Stamp) -> Rows:
        self.hero.advanced_class, self.hero.tier = event.advanced_class, event.tier
        self.hero.level, self.hero.xp, self.hero.sp = event.level, event.xp, event.sp
        self.hero.staff_xp += event.xp_change
        yield self.hero

    @on(HeroDeleted, HeroRestored)
    def deleted(self, event: HeroDeleted | HeroRestored, stamp: Stamp) -> Rows:
        self.hero.deleted_at = stamp.at if isinstance(event, HeroDeleted) else None
        yield self.hero

    @on(Recovered)
    def recovered(self, event: Recovered, stamp: Stamp) -> Rows:
        if (now := event.character) is None or event.player_id is None:
            return
        if not self.hero.hero_id:  # Its creation was among what was lost.
            who = (now.id, event.player_id, now.base_class, 0)
            self.hero = Hero(*who, stamp.at, stamp.content_version)
        self.hero.advanced_class, self.hero.tier = now.advanced_class, now.tier
        self.hero.level, self.hero.xp, self.hero.sp = now.level, now.xp, now.sp
        self.hero.deleted_at = None  # A `HeroDeleted` follows if it stays deleted.
        yield self.hero

"""What happens to a hero, in the stream `hero-ID`."""

from typing import ClassVar, Literal

from msgspec import field

from events.base import Event
from events.character import Skills, SpUpgrades, Stat, Stats


def hero_stream(hero_id: str) -> str:
    return f"hero-{hero_id}"


class HeroCreated(Event, frozen=True, tag="HeroCreated"):
    hero: str
    player_id: str
    base_class: str = field(name="class")
    stats: Stats
    skills: Skills
    image: str
    bot: bool = False
    """Said by the client, so that analysts can leave load tests out. It changes no rule."""


class HeroRenamed(Event, frozen=True, tag="HeroRenamed"):
    """The new name is personal, and is kept beside the commit."""


class HeroDeleted(Event, frozen=True, tag="HeroDeleted"):
    """Its player no longer has it. Nothing is lost, so staff can restore it."""


class HeroRestored(Event, frozen=True, tag="HeroRestored"):
    """Staff have undone a deletion."""


class XpGained(Event, frozen=True, tag="XpGained"):
    amount: int
    xp: int
    """The new total."""
    source: str
    """`match`, `staff` or `import`."""
    match_id: str | None = None


class LeveledUp(Event, frozen=True, tag="LeveledUp"):
    """One for each level, also in a jump of many."""

    level: int
    sp: int
    """Unspent points, with this level's."""


class AdvancementOpened(Event, frozen=True, tag="AdvancementOpened"):
    choices: tuple[str, ...]


class SpSpent(Event, frozen=True, tag="SpSpent"):
    stat: Stat
    points: int
    sp: int
    sp_upgrades: SpUpgrades
    stats: Stats


class SpReset(Event, frozen=True, tag="SpReset"):
    refunded: int
    sp: int
    stats: Stats
    why: Literal["asked", "staff", "overspent"] = "asked"


class Advanced(Event, frozen=True, tag="Advanced"):
    advanced_class: str
    stats: Stats
    base_stats: Stats
    skills: Skills
    image: str


class Enhanced(Event, frozen=True, tag="Enhanced"):
    advanced_class: str
    tier: int
    stats: Stats
    base_stats: Stats
    image: str


class Rebalanced(Event, frozen=True, tag="Rebalanced"):
    """New content gives this hero other stats, skills or another image."""

    stats: Stats
    base_stats: Stats
    skills: Skills
    image: str


class Seated(Event, frozen=True, tag="Seated"):
    room_id: str
    room_version: int
    """The room's commit in which the hero joined."""


class Unseated(Event, frozen=True, tag="Unseated"):
    room_id: str
    room_version: int
    """The room's commit in which the hero left."""


class XpTakenBack(Event, frozen=True, tag="XpTakenBack"):
    amount: int
    xp: int
    """The new total."""


class LevelLowered(Event, frozen=True, tag="LevelLowered"):
    level: int
    sp: int
    """Below 0 if the lost levels' points were spent. An `SpReset` then follows in the commit."""


class AdvancementUndone(Event, frozen=True, tag="AdvancementUndone"):
    was: str
    why: Literal["staff", "wrong_path", "level_too_low"]
    advanced_class: None
    """Like every hero event, this one gives its results under the names of the hero view."""
    stats: Stats
    base_stats: Stats
    skills: Skills
    image: str


class TierReset(Event, frozen=True, tag="TierReset"):
    was: int
    why: Literal["not_advanced", "level_too_low", "no_such_tier"]
    tier: int
    stats: Stats
    base_stats: Stats
    image: str


class HeroRewound(Event, frozen=True, tag="HeroRewound"):
    """Staff put the hero's growth back to what it was after version `to_version`."""

    to_version: int
    xp_change: int
    """Below 0 if XP was lost."""
    xp: int
    level: int
    sp: int
    sp_upgrades: SpUpgrades
    advanced_class: str | None
    tier: int
    stats: Stats
    base_stats: Stats
    skills: Skills
    image: str


class Banned(Event, frozen=True, tag="Banned"):
    """The player is banned, with all their heroes."""

    private: ClassVar[bool] = True

    player_id: str
    until: int | None = None
    """Wall time in ms, or None for good."""
    outlasted: bool = False
    """A ban that was in force lasts at least as long, and holds."""


class Unbanned(Event, frozen=True, tag="Unbanned"):
    private: ClassVar[bool] = True

    player_id: str


class Noted(Event, frozen=True, tag="Noted"):
    """Staff left a note. Its text is personal, and is kept beside the commit."""

    private: ClassVar[bool] = True


class Erased(Event, frozen=True, tag="Erased"):
    """The player's personal data has just been erased."""

    private: ClassVar[bool] = True

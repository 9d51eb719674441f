"""What happens to a hero, in the stream `hero-ID`."""

from msgspec import field

from events.base import Event
from events.character import Skills, SpUpgrades, Stat, Stats


class HeroCreated(Event, frozen=True, tag="HeroCreated"):
    hero: str
    player_id: str
    base_class: str = field(name="class")
    stats: Stats
    skills: Skills
    image: str
    bot: bool = False
    """Said by the client, so that analysts can leave load tests out. It changes no rule."""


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


class Advanced(Event, frozen=True, tag="Advanced"):
    advanced_class: str
    stats: Stats
    base_stats: Stats
    skills: Skills
    image: str


class Enhanced(Event, frozen=True, tag="Enhanced"):
    advanced_class: str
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

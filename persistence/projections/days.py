"""Who played on which day, in UTC, and who came back."""

from typing import ClassVar, Self

from msgspec import field
from msgspec.structs import replace

from events.hero import (
    Advanced,
    HeroCreated,
    HeroRewound,
    Seated,
    SpReset,
    SpSpent,
    Unseated,
    XpGained,
    XpTakenBack,
)
from events.streams import id_of
from events.times import to_iso
from persistence.projector.definition import Forgotten, Projection, Rows, Stamp, TableRow, View, on

DAY_MS = 86_400_000
DAYS_KEPT = 3


class HeroDay(TableRow):
    """Each day on which a hero was played, or its XP changed."""

    table = "hero_days"
    key = ("hero_id", "day")
    indexes = (("day",),)

    hero_id: str
    day: str
    day_number: int
    active: int = 0
    match_xp: int = 0
    staff_xp: int = 0
    imported_xp: int = 0


class HeroDays(Projection):
    follows: ClassVar[str] = "hero"
    edition = 2

    days: dict[int, HeroDay] = field(default_factory=dict)
    """By day number. A wrong clock can make times go backwards, so an earlier day can recur."""
    known_from: int | None = None
    """The days before this one have been trimmed away."""

    def trimmed(self) -> Self:
        kept = sorted(self.days)[-DAYS_KEPT:]
        known_from = kept[0] if len(kept) == DAYS_KEPT else None
        return replace(self, days={day: self.days[day] for day in kept}, known_from=known_from)

    @on(HeroCreated, SpSpent, SpReset, Advanced, Seated, Unseated)
    def acted(self, _: object, stamp: Stamp) -> Rows:
        by_staff = stamp.caller is not None and stamp.caller.startswith("staff:")
        if not by_staff and not (today := self._day(stamp)).active:
            today.active = 1
            yield today

    @on(XpGained, XpTakenBack)
    def paid(self, event: XpGained | XpTakenBack, stamp: Stamp) -> Rows:
        today = self._day(stamp)
        if isinstance(event, XpTakenBack):
            today.staff_xp -= event.amount
        elif event.source == "staff":
            today.staff_xp += event.amount
        elif event.source == "import":
            today.imported_xp += event.amount
        else:
            today.match_xp += event.amount
            today.active = 1
        yield today

    @on(HeroRewound)
    def rewound(self, event: HeroRewound, stamp: Stamp) -> Rows:
        today = self._day(stamp)
        today.staff_xp += event.xp_change
        yield today

    def _day(self, stamp: Stamp) -> HeroDay:
        number = stamp.at // DAY_MS
        if self.known_from is not None and number < self.known_from:
            raise Forgotten
        if number not in self.days:
            self.days[number] = HeroDay(id_of(stamp.stream), to_iso(stamp.at)[:10], number)
        return self.days[number]


_PLAYER_DAYS = """
    SELECT player_id, bot, day, day_number, min(day) OVER own AS first_day,
        day_number - min(day_number) OVER own AS age_days
    FROM (
        SELECT DISTINCT player_id, bot, day, day_number
        FROM hero_days JOIN heroes USING (hero_id) WHERE active = 1
    ) AS seen
    WINDOW own AS (PARTITION BY player_id, bot)
"""

PLAYER_DAYS = View("player_days", "Each day on which a player was active.", _PLAYER_DAYS)

DAILY_PLAYERS = View(
    "daily_players",
    "Active and new players on each day.",
    f"""
    SELECT day, bot, count(*) AS players, count(*) FILTER (WHERE age_days = 0) AS new_players
    FROM ({_PLAYER_DAYS}) AS days GROUP BY day, bot
    """,
)

RETENTION = View(
    "retention",
    "How many of each day's new players were active so many days later.",
    f"""
    SELECT first_day, bot, age_days, count(*) AS players,
        max(count(*)) OVER (PARTITION BY first_day, bot) AS cohort
    FROM ({_PLAYER_DAYS}) AS days GROUP BY first_day, bot, age_days
    """,
)

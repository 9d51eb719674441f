"""Who played on which day, in UTC, and who came back."""

from typing import ClassVar, Self

from msgspec import field
from msgspec.structs import replace

from events.hero import (
    Advanced,
    HeroCreated,
    HeroDeleted,
    HeroRenamed,
    HeroRewound,
    Seated,
    SpReset,
    SpSpent,
    Unseated,
    XpGained,
    XpTakenBack,
)
from events.recovery import Recovered
from events.streams import id_of
from events.times import to_iso
from persistence.projector.definition import Forgotten, Projection, Rows, Stamp, TableRow, View, on

DAY_MS = 86_400_000
DAYS_KEPT = 3
SEAT_HOLD_MS = 65_000
"""How long a room keeps the seat of a player who has dropped, and some time for its letter."""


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
    edition = 3

    days: dict[int, HeroDay] = field(default_factory=dict)
    """By day number. A wrong clock can make times go backwards, so an earlier day can recur."""
    known_from: int | None = None
    """The days before this one have been trimmed away."""
    first_paid: dict[int, int] = field(default_factory=dict)
    """By day, when a match first paid, if nothing else has shown that the player was there."""
    repaired_in: int = 0
    """The version of the last repair's commit, whose other events only restate what was."""

    def trimmed(self) -> Self:
        kept = sorted(self.days)[-DAYS_KEPT:]
        known_from = kept[0] if len(kept) == DAYS_KEPT else None
        days = {day: self.days[day] for day in kept}
        first_paid = {day: at for day, at in self.first_paid.items() if day in days}
        return replace(self, days=days, known_from=known_from, first_paid=first_paid)

    @on(HeroCreated, HeroRenamed, HeroDeleted, SpSpent, SpReset, Advanced)
    def acted(self, _: object, stamp: Stamp) -> Rows:
        """Staff, imports and repairs write these too."""
        today = self.days.get(stamp.at // DAY_MS)
        if today and today.active and not self.first_paid:  # As for all but a day's first act.
            return iter(())
        is_own = _is_from(stamp, "player:") and stamp.version != self.repaired_in
        return self._was_there(stamp) if is_own else iter(())

    @on(Seated)
    def sat_down(self, _: Seated, stamp: Stamp) -> Rows:
        """The room tells of it, but only the player can have joined."""
        return self._was_there(stamp)

    @on(Recovered)
    def repaired(self, _: Recovered, stamp: Stamp) -> None:
        self.repaired_in = stamp.version

    @on(Unseated)
    def left(self, _: Unseated, stamp: Stamp) -> Rows:
        """A match pays a player who has dropped until their seat expires, also after a restart."""
        for number, at in self.first_paid.items():
            if stamp.at - at <= SEAT_HOLD_MS:
                self.days[number].active = 0
                yield self.days[number]
        self.first_paid = {}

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
            if event.source == "match" and _is_from(stamp, "room-") and not today.active:
                today.active, self.first_paid[today.day_number] = 1, stamp.at
        yield today

    @on(HeroRewound)
    def rewound(self, event: HeroRewound, stamp: Stamp) -> Rows:
        today = self._day(stamp)
        today.staff_xp += event.xp_change
        yield today

    def _was_there(self, stamp: Stamp) -> Rows:
        today = self._day(stamp)
        self.first_paid.pop(today.day_number, None)
        if not today.active:
            today.active = 1
            yield today

    def _day(self, stamp: Stamp) -> HeroDay:
        number = stamp.at // DAY_MS
        if self.known_from is not None and number < self.known_from:
            raise Forgotten
        if number not in self.days:
            self.days[number] = HeroDay(id_of(stamp.stream), to_iso(stamp.at)[:10], number)
        return self.days[number]


def _is_from(stamp: Stamp, prefix: str) -> bool:
    """A commit names no caller when a program has sent to the hero's actor directly."""
    return stamp.caller is None or stamp.caller.startswith(prefix)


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

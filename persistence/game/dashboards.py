"""The questions behind the dashboards, as plain SQL that an analyst can take further."""

from collections.abc import Sequence
from datetime import date, timedelta
from textwrap import dedent
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from events.base import Value
from events.combat import Mode

RETENTION_DAYS = (1, 3, 7, 14, 30)
MOST_DAYS, MOST_COHORTS = 90, 60

# The XP spares most imported heroes the look-up, but one of level 1 has none.
_NOT_IMPORTED = """imported_xp = 0
                AND NOT EXISTS (SELECT 1 FROM hero_imports WHERE hero_id = heroes.hero_id)"""


class Cut(Value, frozen=True):
    """Which play counts. Its values are written into SQL, so their types allow no quote."""

    since: date | None = None
    until: date | None = None
    content_version: Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")] | None = None
    mode: Mode | None = None
    party_size: Annotated[int, Meta(ge=1, le=99)] | None = None
    no_bots: bool = False
    no_practice: bool = False
    no_grants: bool = False

    def of_days(self, day: str) -> list[str | None]:
        return [
            f"{day} >= '{self.since}'" if self.since else None,
            f"{day} <= '{self.until}'" if self.until else None,
            "bot = 0" if self.no_bots else None,
        ]

    def of_times(self, time: str) -> list[str | None]:
        """The column is compared as it is, so that its index serves."""
        return [
            f"{time} >= '{self.since}'" if self.since else None,
            f"{time} < '{self.until}T24'" if self.until else None,
        ]

    def of_heroes(self) -> list[str | None]:
        return [
            *self.of_times("created_at"),
            "bot = 0" if self.no_bots else None,
            f"content_version = '{self.content_version}'" if self.content_version else None,
            "staff_xp <= 0" if self.no_grants else None,
        ]

    def of_plays(self) -> list[str | None]:
        return [
            *self.of_days("day"),
            f"content_version = '{self.content_version}'" if self.content_version else None,
            f"mode = '{self.mode}'" if self.mode else None,
            f"party_size = {self.party_size}" if self.party_size else None,
            "practice = 0" if self.no_practice else None,
            "granted = 0" if self.no_grants else None,
        ]


# It steps along the index from one version to the next, where a GROUP BY would read every match.
VERSIONS = """WITH RECURSIVE versions(name) AS (
    SELECT min(content_version) FROM matches
    UNION ALL
    SELECT (SELECT min(content_version) FROM matches WHERE content_version > name)
    FROM versions WHERE name IS NOT NULL
), firsts AS (
    SELECT name, (
        SELECT started_at FROM matches WHERE content_version >= name
        ORDER BY content_version, started_at LIMIT 1
    ) AS started_at
    FROM versions WHERE name IS NOT NULL
)
SELECT name AS content_version, substr(started_at, 1, 10) AS first_played
FROM firsts ORDER BY started_at DESC LIMIT 50"""


def questions(cut: Cut, milestones: Sequence[int]) -> dict[str, str]:
    """`milestones` are the levels of the funnel."""
    reached = (f"count(*) FILTER (WHERE level >= {level}) AS level_{level}" for level in milestones)
    returned = (
        f"count(*) FILTER (WHERE age_days = {days}) AS day_{days}" for days in RETENTION_DAYS
    )
    then = ",\n" + " " * 16
    plays = _dated_plays(cut)
    asked = {
        "totals": f"""
            SELECT count(DISTINCT player_id) AS players, count(DISTINCT match_id) AS matches,
                sum(duration_ms) / 60000.0 AS minutes, avg(won) AS win_rate
            FROM {plays} {_where(*cut.of_plays())}""",
        "players": f"""
            {_active_days(cut)}
            SELECT day, count(*) AS players, count(*) FILTER (WHERE age_days = 0) AS new_players
            FROM days GROUP BY day ORDER BY day DESC LIMIT {MOST_DAYS}""",
        "retention": f"""
            {_active_days(cut, days_after=max(RETENTION_DAYS))}
            SELECT first_day, count(*) FILTER (WHERE age_days = 0) AS cohort,
                {then.join(returned)}
            FROM days {_where("age_days IS NOT NULL", *cut.of_days("first_day"))}
            GROUP BY first_day ORDER BY first_day DESC LIMIT {MOST_COHORTS}""",
        "funnel": f"""
            SELECT count(*) AS created,
                {then.join(reached)}
            FROM heroes {_where(_NOT_IMPORTED, *cut.of_heroes())}""",
        "classes": f"""
            SELECT class, advanced_class, count(*) AS heroes
            FROM heroes {_where(*cut.of_heroes())}
            GROUP BY class, advanced_class ORDER BY 1, 2 NULLS FIRST""",
        "wins": f"""
            SELECT played_as, mode, content_version, count(*) AS plays, avg(won) AS win_rate
            FROM {plays} {_where("won IS NOT NULL", *cut.of_plays())}
            GROUP BY played_as, mode, content_version ORDER BY max(day) DESC, 3, 2, 1""",
        "deaths": f"""
            SELECT pattern, phase, count(*) AS deaths
            FROM boss_deaths JOIN {plays} USING (match_id, hero_id) {_where(*cut.of_plays())}
            GROUP BY pattern, phase ORDER BY pattern, phase""",
        "cards": f"""
            SELECT card, count(picked) AS offers, sum(picked) AS picks
            FROM card_offers JOIN {plays} USING (match_id, hero_id)
            {_where("picked IS NOT NULL", *cut.of_plays())}
            GROUP BY card ORDER BY avg(picked) DESC, offers DESC, card""",
        "awakenings": f"""
            SELECT card, count(*) AS awakenings
            FROM awakenings JOIN {plays} USING (match_id, hero_id) {_where(*cut.of_plays())}
            GROUP BY card ORDER BY 2 DESC, card""",
    }
    return {name: dedent(sql).strip() for name, sql in asked.items()}


def _dated_plays(cut: Cut) -> str:
    """`day` has no index, so the matches are found by their times.

    The OFFSET keeps other filters out of the subquery, or a planner would start from one of those.
    """
    if not (dated := _where(*cut.of_times("started_at"))):
        return "plays"
    return f"""(
                SELECT match_id, hero_id, player_id, day, mode, content_version, party_size,
                    practice, bot, granted, played_as, won, duration_ms
                FROM plays WHERE match_id IN (
                    SELECT match_id FROM matches {dated}
                ) LIMIT {2**63 - 1} OFFSET 0
            ) AS plays"""


def _active_days(cut: Cut, days_after: int = 0) -> str:
    """As the view `player_days`, which has to read every day to find each player's first.

    This reads only the cut's days, and gives no age for a player who was active before them.
    """
    after = timedelta(days_after)
    dates = replace(cut, until=cut.until and min(cut.until, date.max - after) + after)
    age = "day_number - min(day_number) OVER own"
    if cut.since:
        age = f"""CASE WHEN NOT EXISTS (
                    SELECT 1 FROM heroes AS h JOIN hero_days AS d USING (hero_id)
                    WHERE h.player_id = seen.player_id AND h.bot = seen.bot
                        AND d.active = 1 AND d.day < '{cut.since}' LIMIT 1 OFFSET 0
                ) THEN {age} END"""
    return f"""WITH seen AS (
                SELECT DISTINCT player_id, bot, day, day_number
                FROM hero_days JOIN heroes USING (hero_id)
                {_where("active = 1", *dates.of_days("day"))}
            ), days AS (
                SELECT bot, day, min(day) OVER own AS first_day, {age} AS age_days
                FROM seen WINDOW own AS (PARTITION BY player_id, bot)
            )"""


def _where(*conditions: str | None) -> str:
    given = " AND ".join(filter(None, conditions))
    return f"WHERE {given}" if given else ""

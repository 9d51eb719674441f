"""The questions behind the dashboards, as plain SQL that an analyst can take further."""

from collections.abc import Sequence
from datetime import date
from textwrap import dedent
from typing import Annotated

from msgspec import Meta

from events.base import Value
from events.room import Mode

RETENTION_DAYS = (1, 3, 7, 14, 30)
MOST_DAYS, MOST_COHORTS = 90, 60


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

    def of_heroes(self) -> list[str | None]:
        return [
            *self.of_days("substr(created_at, 1, 10)"),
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


VERSIONS = """SELECT content_version, substr(min(started_at), 1, 10) AS first_played
FROM matches GROUP BY content_version ORDER BY min(started_at) DESC LIMIT 50"""


def questions(cut: Cut, milestones: Sequence[int]) -> dict[str, str]:
    """`milestones` are the levels of the funnel."""
    reached = (f"count(*) FILTER (WHERE level >= {level}) AS level_{level}" for level in milestones)
    returned = (
        f"sum(CASE WHEN age_days = {days} THEN players ELSE 0 END) AS day_{days}"
        for days in RETENTION_DAYS
    )
    then = ",\n" + " " * 16
    asked = {
        "totals": f"""
            SELECT count(DISTINCT player_id) AS players, count(DISTINCT match_id) AS matches,
                sum(duration_ms) / 60000.0 AS minutes, avg(won) AS win_rate
            FROM plays {_where(*cut.of_plays())}""",
        "players": f"""
            SELECT day, sum(players) AS players, sum(new_players) AS new_players
            FROM daily_players {_where(*cut.of_days("day"))}
            GROUP BY day ORDER BY day DESC LIMIT {MOST_DAYS}""",
        "retention": f"""
            SELECT first_day, sum(CASE WHEN age_days = 0 THEN players ELSE 0 END) AS cohort,
                {then.join(returned)}
            FROM retention {_where(*cut.of_days("first_day"))}
            GROUP BY first_day ORDER BY first_day DESC LIMIT {MOST_COHORTS}""",
        "funnel": f"""
            SELECT count(*) AS created,
                {then.join(reached)}
            FROM heroes {_where("imported_xp = 0", *cut.of_heroes())}""",
        "classes": f"""
            SELECT class, advanced_class, count(*) AS heroes
            FROM heroes {_where(*cut.of_heroes())}
            GROUP BY class, advanced_class ORDER BY 1, 2 NULLS FIRST""",
        "wins": f"""
            SELECT played_as, mode, content_version, count(*) AS plays, avg(won) AS win_rate
            FROM plays {_where("won IS NOT NULL", *cut.of_plays())}
            GROUP BY played_as, mode, content_version ORDER BY max(day) DESC, 3, 2, 1""",
        "deaths": f"""
            SELECT pattern, phase, count(*) AS deaths
            FROM boss_deaths JOIN plays USING (match_id, hero_id) {_where(*cut.of_plays())}
            GROUP BY pattern, phase ORDER BY pattern, phase""",
        "cards": f"""
            SELECT card, count(picked) AS offers, sum(picked) AS picks
            FROM card_offers JOIN plays USING (match_id, hero_id)
            {_where("picked IS NOT NULL", *cut.of_plays())}
            GROUP BY card ORDER BY avg(picked) DESC, offers DESC, card""",
        "awakenings": f"""
            SELECT card, count(*) AS awakenings
            FROM awakenings JOIN plays USING (match_id, hero_id) {_where(*cut.of_plays())}
            GROUP BY card ORDER BY 2 DESC, card""",
    }
    return {name: dedent(sql).strip() for name, sql in asked.items()}


def _where(*conditions: str | None) -> str:
    given = " AND ".join(filter(None, conditions))
    return f"WHERE {given}" if given else ""

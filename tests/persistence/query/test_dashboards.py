import random
from datetime import date, timedelta

import pytest

from benchmarks.dashboards import LAST_DAY, LIMITS, WEEK, fill, queries, row, work
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.game.dashboards import RETENTION_DAYS, Cut
from persistence.query import run_all
from tests.support.projections import ask


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_date_filter_costs_the_same_with_ten_times_the_history(kind, tmp_path, request):
    picky = Cut(since=WEEK.until, content_version="2025", party_size=2, no_grants=True)

    def costs(days):
        on_file = str(tmp_path / f"{days}.db")
        db = on_file if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
        with Database(db, Access.WRITE) as database:
            fill(database, days, heroes_a_day=5)
            return {
                (name, cut): work(database, sql)
                for cut in (WEEK, picky)
                for name, sql in queries(cut).items()
            }

    small, large = costs(45), costs(450)
    assert all(small.values())
    assert {asked[0] for asked in small if large[asked] > 2 * small[asked]} == set()


def test_the_dashboards_agree_with_the_views_under_any_dates(database):
    """Players have several heroes, and some of them both bots and others."""
    dice, first = random.Random(1), LAST_DAY - timedelta(60)
    fill(database, 0, 0)
    changes = []
    for number in range(120):
        who = {"hero_id": f"h{number}", "player_id": f"p{dice.randrange(50)}"}
        changes.append(row("heroes", **who, bot=number % 2))
        for day in (first + timedelta(n) for n in dice.sample(range(number // 3, 60), 10)):
            active = int(dice.random() < 0.8)
            changes.append(
                row("hero_days", **who, day=str(day), day_number=day.toordinal(), active=active)
            )
            time = f"{day}T{dice.choice(['00:00:00.000', '23:59:59.999'])}Z"
            play = who | {"match_id": f"{number}-{day}", "started_at": time}
            changes.append(row("matches", **play, content_version=f"v{-day.toordinal() // 20}"))
            changes.append(row("match_players", **play))
    with database.writing() as connection:
        apply(connection, changes)

    since, until = first + timedelta(10), first + timedelta(25)
    returned = (
        f"sum(CASE age_days WHEN {n} THEN players ELSE 0 END)" for n in (0, *RETENTION_DAYS)
    )
    retention = f"SELECT first_day, {', '.join(returned)} FROM retention"
    for cut in (Cut(), Cut(since, until, no_bots=True), Cut(since, date.max), Cut(until=until)):
        days = f"BETWEEN '{cut.since or first}' AND '{cut.until or LAST_DAY}'"
        fits = f"{days} AND bot <= {int(not cut.no_bots)} GROUP BY 1 ORDER BY 1 DESC"
        by_views = {
            "players": f"SELECT day, sum(players), sum(new_players) FROM daily_players "
            f"WHERE day {fits}",
            "retention": f"{retention} WHERE first_day {fits}",
            "versions": "SELECT content_version, substr(min(started_at), 1, 10) FROM matches "
            "GROUP BY 1 ORDER BY 2 DESC",
        }
        asked = [queries(cut)[name] for name in ("totals", *by_views)]
        totals, *answers = run_all(database.url, asked, LIMITS, by_index=bool(cut.since))
        for answer, sql in zip(answers, by_views.values(), strict=True):
            assert list(map(tuple, answer.rows)) == ask(database, sql) != []
        plays = ask(database, f"SELECT day, count(*) FROM plays WHERE day {fits}")
        assert totals.rows[0][1] == sum(count for _, count in plays)

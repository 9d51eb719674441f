"""A clock that was wrong for a moment leaves times that fall within a stream."""

import random
from collections import Counter
from datetime import date
from types import SimpleNamespace

from events.hero import Advanced, AdvancementOpened, LeveledUp, XpGained
from ops.analytics.queries import Asked
from ops.content import builtin
from ops.game.charts import Charts
from persistence.projections.days import DAY_MS
from persistence.projector import ledger
from persistence.projector.drift import drifted
from persistence.projector.running import catch_up
from persistence.projector.status import status
from rules.hero.formulas import form_of
from tests.support.projections import append, ask, filled, hero_rows

NOON = 100 * DAY_MS + DAY_MS // 2


def gains(*times):
    return [(at, XpGained(2**n, 2 ** (n + 1) - 1, "match")) for n, at in enumerate(times)]


async def test_each_day_keeps_its_own_xp_in_whatever_order_the_days_come(database):
    days = [100, 101, 100, 101, *random.Random(1).choices(range(90, 110), k=10)]
    rows = hero_rows("a", *gains(*(day * DAY_MS for day in days)), at=NOON)
    earned = Counter()
    await filled(database, rows[:1])
    for number, day in enumerate(days):
        await filled(database, [rows[number + 1]])
        earned[day] += 2**number
        assert dict(ask(database, "SELECT day_number, match_xp FROM hero_days")) == earned
    assert list(drifted(database)) == []
    await catch_up(database, rebuild=True)
    assert dict(ask(database, "SELECT day_number, match_xp FROM hero_days")) == earned


async def test_what_is_remembered_of_a_hero_does_not_grow_with_its_days(database):
    def played(hero_id, days):
        steps = ((NOON + day * DAY_MS, XpGained(1, 1, "match")) for day in range(days))
        return hero_rows(hero_id, *steps, at=NOON)

    await filled(database, played("a", 30) + played("b", 300))
    young, old = await database.read(ledger.cursors_of, ["hero-a", "hero-b"])
    assert abs(len(old.memory) - len(young.memory)) < 20


async def test_no_duration_is_negative(database):
    opened, leveled = AdvancementOpened(("berserker",)), LeveledUp(2, 1)
    stats, skills, image = form_of(builtin(), "warrior", "berserker", 2)
    advanced = Advanced("berserker", stats, stats, skills, image)
    ahead = NOON + DAY_MS
    steps = ((ahead, opened), (NOON, leveled), (NOON, advanced))
    await filled(database, hero_rows("a", *steps, at=ahead))
    assert ask(database, "SELECT hero_age_ms FROM level_ups") == [(0,)]
    assert ask(database, "SELECT waited_ms FROM advancements") == [(0,)]


async def test_a_run_of_the_timelines_index_rises_and_leaves_out_a_commit_from_the_future(database):
    times = (NOON + 1, NOON + 2, NOON + DAY_MS, NOON + 9, NOON + 10, NOON + 5)
    await filled(database, hero_rows("a", *gains(*times), at=NOON))
    runs = "SELECT at_ms, later_ms FROM hero_changes WHERE kind = 'xp' ORDER BY version"
    assert ask(database, runs) == [
        (NOON + 1, " 1"),
        (NOON + DAY_MS, ""),
        (NOON + 9, " 1"),
        (NOON + 5, ""),
    ]


async def test_a_commit_from_the_future_does_not_hide_the_lag(database):
    rows = hero_rows("a", *gains(NOON), at=NOON + DAY_MS)
    await catch_up(database)
    await database.write(append, rows[:1])
    assert (await database.read(status, NOON)).complete_before == "1970-04-11T12:00:00.000Z"
    await database.write(append, rows[1:])
    assert (await database.read(status, NOON + 70_000)).behind_ms == 70_000


def test_a_day_in_the_future_does_not_push_the_real_ones_off_the_chart():
    days = [["2027-03-01", 1, 0], ["2026-03-01", 5, 2]]
    asked = {"players": Asked("", [], days), "funnel": Asked("", [], [])}
    charts = Charts(asked, builtin(), SimpleNamespace(locale="en", say=lambda en, _ko: en))
    assert charts.players(date(2026, 3, 1))[-1][:2] == ("2026-03-01", (3, 2))

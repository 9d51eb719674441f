"""The tables against the events that bots really caused, counted here in another way."""

import asyncio
import re
from collections import Counter
from pathlib import Path

import pytest

from events import boss, combat, survivor
from events.hero import Seated, XpGained
from events.match import MatchEnded, MatchStarted, XpAwarded
from events.recovery import Recovered
from events.room import RoomCreated
from events.times import from_iso
from ops.content import builtin
from persistence.db.database import Access, Database
from persistence.projector.listing import readable
from persistence.projector.running import caught_up
from rules.hero.commands import Advance, GrantXp, SpendSp, TakeBackXp
from tests.support.game import game_on
from tests.support.projections import EVERY_MODE, ask, filled, hero_rows, recorded, stream_rows

DAY_MS = 86_400_000


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def store(request, tmp_path_factory, postgres):
    path = str(tmp_path_factory.mktemp("tables") / "play.db")
    location = path if request.param == "sqlite" else postgres.new_database()
    with Database(location, Access.WRITE) as database:
        asyncio.run(filled(database, recorded(EVERY_MODE)[0]))
        assert ask(database, "SELECT * FROM projection_problems") == []
        yield database


def happened(kind, played=None):
    plays = [played] if played else recorded(EVERY_MODE)[1]
    events = (event for play in plays for commit in play.commits for event in commit.events)
    return [event for event in events if isinstance(event, kind)]


def counted(store, sql):
    counts = Counter({row[:-1]: row[-1] for row in ask(store, sql)})
    assert counts.total() > 0
    return counts


def test_plays_agree_with_the_events_of_each_match(store):
    for played in recorded(EVERY_MODE)[1]:
        (started,), (ended,) = happened(MatchStarted, played), happened(MatchEnded, played)
        blows = happened(combat.Damaged, played)
        for hero in played.party:
            assert ask(
                store,
                "SELECT mode, content_version, party_size, outcome, played_as, level, bot, granted,"
                " damage_dealt, damage_taken, deaths, xp FROM plays"
                f" WHERE match_id = '{started.match_id}' AND hero_id = '{hero.id}'",
            ) == [
                (
                    *(played.plan.mode, builtin().version, len(played.party), ended.outcome),
                    *(hero.current_class, played.plan.level, 1, int(played.plan.level > 1)),
                    sum(blow.amount for blow in blows if blow.source == hero.id),
                    sum(blow.amount for blow in blows if blow.target == hero.id),
                    sum(death.target == hero.id for death in happened(combat.Died, played)),
                    sum(pay.amount for pay in happened(XpAwarded, played) if pay.hero == hero.id),
                )
            ]
    assert {outcome for (outcome,) in ask(store, "SELECT outcome FROM matches")} == {
        "victory",
        "defeat",
        "abandoned",
    }


def test_a_closed_room_is_still_found_by_its_code(store):
    for room in happened(RoomCreated):
        found = f"SELECT room_id, status, players, matches FROM rooms WHERE code = '{room.code}'"
        assert ask(store, found) == [(room.room_id, "closed", 0, 1)]


def test_skills_are_counted_by_use_and_by_damage(store):
    heroes = {hero for (hero,) in ask(store, "SELECT hero_id FROM heroes")}
    uses = "SELECT skill, sum(uses) FROM skill_use WHERE skill <> 'basic' GROUP BY skill"
    assert counted(store, uses) == Counter((use.skill,) for use in happened(combat.SkillUsed))
    damage = Counter()
    for blow in happened(combat.Damaged):
        damage[blow.cause,] += blow.amount if blow.source in heroes else 0
    both = (
        "SELECT skill, enemy_damage FROM skill_use UNION ALL SELECT skill, damage FROM boss_damage"
    )
    assert counted(store, f"SELECT skill, sum(enemy_damage) FROM ({both}) b GROUP BY 1") == damage


def test_the_boss_is_counted_by_pattern_and_phase(store):
    uses = "SELECT pattern, phase, sum(uses) FROM boss_patterns GROUP BY 1, 2"
    assert counted(store, uses) == Counter((t.pattern, t.phase) for t in happened(boss.Telegraphed))
    deaths, phase = Counter(), None
    for event in happened((boss.Telegraphed, boss.DeathExplained)):
        if isinstance(event, boss.Telegraphed):
            phase = event.phase
        else:
            deaths[event.pattern, phase] += 1
    assert (
        counted(store, "SELECT pattern, phase, count(*) FROM boss_deaths GROUP BY 1, 2") == deaths
    )
    won = "SELECT first_phase, last_phase, hp_left FROM boss_attempts JOIN matches USING (match_id)"
    assert ask(store, f"{won} WHERE outcome = 'victory'") == [(1, 3, 0)]


def test_cards_are_counted_as_offered_and_as_picked(store):
    offered = Counter((card,) for one in happened(survivor.CardsOffered) for card in one.cards)
    picked = Counter((one.card,) for one in happened(survivor.CardPicked) if not one.from_chest)
    assert counted(store, "SELECT card, count(*) FROM card_offers GROUP BY 1") == offered
    assert counted(store, "SELECT card, sum(picked) FROM card_offers GROUP BY 1") == picked
    from_offers = "SELECT card, count(*) FROM card_picks WHERE from_chest = 0 GROUP BY 1"
    assert counted(store, from_offers) == picked


def test_the_guide_names_every_table_and_column(store):
    guide = (Path(__file__).parents[3] / "docs" / "analytics.md").read_text(encoding="utf-8")
    documented = {
        name: set(re.findall(r"`(\w+)`", text))
        for name, text in re.findall(r"^\| `(\w+)` \|(.*)", guide, re.MULTILINE)
    }
    with store.reading() as connection:
        for name, _, columns in readable(connection):
            assert set(columns) - documented[name] == set(), name


async def test_chests_awakenings_and_practice_are_told_apart(database):
    def start(number, mode):
        return MatchStarted(f"r-{number}", mode, "0" * 12, 1, 1)

    rows = stream_rows(
        "room-r",
        (RoomCreated("r", "CODE", "survivor"), start(1, "survivor")),
        (survivor.RunLeveledUp("h", 7, 0, 1), survivor.CardsOffered("h", ("A01", "A02"))),
        (survivor.CardPicked("h", "A01", 5, from_chest=True),),
        (survivor.Awakened("h", "AW01", "A01", "P08"), MatchEnded("defeat")),
        (start(2, "boss"), boss.LairOpened("norciel", 2, True, 1, {})),
        (boss.PhaseCleared(2), boss.DeathExplained("h", "smash", "wave", 300, "", "")),
    )
    await filled(database, rows)
    assert ask(database, "SELECT picked FROM card_offers") == [(None,), (None,)]
    assert ask(database, "SELECT card, run_level, active, passive FROM awakenings") == [
        ("AW01", 7, "A01", "P08")
    ]
    assert ask(database, "SELECT practice FROM matches ORDER BY match_id") == [(0,), (1,)]
    assert ask(database, "SELECT match_id, phase FROM boss_deaths") == [("r-2", 3)]


async def test_retention_counts_players_who_came_back_and_not_staff_grants(database):
    first, sat = from_iso("2026-03-01T23:59:59.999Z"), Seated("r", 1)
    await filled(
        database,
        hero_rows("a", (first + 1, sat), (first + 2, sat), (first + 7 * DAY_MS, sat), at=first)
        + hero_rows("b", (first + DAY_MS, XpGained(5, 5, "staff")), at=first)
        + hero_rows("c", at=first + 1)
        + hero_rows("d", at=first, bot=True),
    )
    assert ask(database, "SELECT * FROM daily_players WHERE bot = 0 ORDER BY day") == [
        ("2026-03-01", 0, 2, 2),
        ("2026-03-02", 0, 2, 1),
        ("2026-03-08", 0, 1, 0),
    ]
    cohort = "SELECT age_days, players, cohort FROM retention WHERE first_day = '2026-03-01'"
    assert ask(database, f"{cohort} AND bot = 0 ORDER BY 1") == [(0, 2, 2), (1, 1, 2), (7, 1, 2)]


async def test_a_heros_tables_follow_grants_and_corrections_on_a_running_node(either_db):
    async with game_on(either_db) as game:
        database, state = game.world.database, "advanced_class, tier, level, xp, sp"
        await game.new_hero()
        for command in (
            GrantXp(5250, "match"),
            Advance("p1", "berserker"),
            GrantXp(40_000),
            SpendSp("p1", "hp", 30),
            TakeBackXp(45_000),
            GrantXp(6000),
            Advance("p1", "guardian"),
        ):
            hero = (await game.do("hero-h1", command)).character
            await caught_up(database)
            assert ask(database, f"SELECT {state} FROM heroes") == [
                (hero.advanced_class, hero.tier, hero.level, hero.xp, hero.sp)
            ]
        assert ask(database, "SELECT staff_xp FROM heroes") == [(1000,)]
        assert ask(database, "SELECT sum(match_xp), sum(staff_xp) FROM hero_days") == [(5250, 1000)]
        milestones = (
            "SELECT level, source, earned FROM level_ups WHERE level IN (15, 40) ORDER BY 1"
        )
        assert ask(database, milestones) == [(15, "match", 1), (40, "staff", 0)]
        choices = (
            "SELECT advanced_class, earned, undone_at IS NULL FROM advancements ORDER BY number"
        )
        assert ask(database, choices) == [("berserker", 1, False), ("guardian", 0, True)]


async def test_a_hero_that_a_lossy_repair_brought_back_has_its_row(database):
    hero = recorded()[1][1].party[0]
    await filled(database, stream_rows(f"hero-{hero.id}", (Recovered(1, 0, 3, "p", hero),)))
    assert ask(database, "SELECT hero_id, class, advanced_class, tier, level FROM heroes") == [
        (hero.id, "archer", "sniper", 2, 40)
    ]

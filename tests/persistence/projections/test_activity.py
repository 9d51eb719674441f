"""A hero's day is `active` only if its player did something."""

import asyncio

from actors.runtime.world import Timings
from events.base import Commit
from events.character import SpUpgrades
from events.hero import (
    Advanced,
    HeroCreated,
    HeroDeleted,
    HeroRenamed,
    HeroRestored,
    Seated,
    SpReset,
    SpSpent,
    Unseated,
    XpGained,
    XpTakenBack,
)
from events.recovery import Recovered
from ops.content import builtin
from persistence.projections import days
from persistence.projections.days import DAY_MS
from persistence.projector.catalog import Catalog
from persistence.projector.running import catch_up, caught_up, projecting
from persistence.streams.rows import Cause, Head, seal
from rules.hero.formulas import form_of
from tests.support.game import game_on, on_virtual_time
from tests.support.matches import WON_AT_ONCE
from tests.support.projections import append, ask, filled

FORM = form_of(builtin(), "warrior", None, 1)
PLAYER, STAFF, ROOM = "player:p", "staff:kim", "room-r"
SAT, LEFT, PAID = Seated("r", 1), Unseated("r", 2), XpGained(5, 5, "match", "r-1")
SPENT, RESET = SpSpent("hp", 1, 0, SpUpgrades(), FORM.base_stats), SpReset(1, 1, FORM.base_stats)
LATER = 10 * 60_000

# What happens on the day after the hero was made: (ms into that day, caller, events).
ACTIVE = {
    "spends": [(0, PLAYER, SPENT)],
    "resets": [(0, PLAYER, RESET)],
    "advances": [(0, PLAYER, Advanced("knight", FORM.base_stats, *FORM))],
    "renames": [(0, PLAYER, HeroRenamed())],
    "deletes": [(0, PLAYER, HeroDeleted())],
    "looks into a room": [(0, ROOM, SAT), (1, ROOM, LEFT)],
    "plays on from the day before": [(0, ROOM, PAID), (LATER, ROOM, PAID), (LATER, ROOM, LEFT)],
    "is paid, spends and leaves": [(0, ROOM, PAID), (1, PLAYER, SPENT), (2, ROOM, LEFT)],
}
IDLE = {
    "a grant": [(0, STAFF, XpGained(5, 5, "staff"))],
    "xp taken back": [(0, STAFF, XpTakenBack(5, 0), RESET)],
    "a restore": [(0, STAFF, HeroRestored())],
    "mail": [(0, "village-p", XpGained(5, 5, "staff"))],
    "a feature's gift": [(0, "guild-g", XpGained(5, 5, "guild"))],
    "a gift that calls itself pay": [(0, "guild-g", XpGained(5, 5, "match"))],
    "a seat expires": [(0, ROOM, LEFT)],
    "a match goes on without them": [(0, ROOM, PAID), (50_000, ROOM, PAID), (60_000, ROOM, LEFT)],
    "a repair": [(0, None, Recovered(2, 2, 1), HeroDeleted())],
}


def history(hero_id, steps, made_by=PLAYER):
    born = (-DAY_MS, made_by, HeroCreated(hero_id, hero_id, "warrior", *FORM))
    rows, head = [], Head()
    for version, (ms, caller, *events) in enumerate([born, *steps], 1):
        commit = Commit(f"hero-{hero_id}", version, DAY_MS + ms, None, tuple(events))
        rows.append(seal(commit, head, "0" * 12, caller and Cause(caller, f"{hero_id} {version}")))
        head = rows[-1].head
    return rows


def active_on(database, day):
    sql = f"SELECT hero_id FROM hero_days WHERE active = 1 AND day_number = {day}"
    return {hero_id for (hero_id,) in ask(database, sql)}


async def test_only_what_a_player_does_makes_a_day_active(database):
    stories = ACTIVE | IDLE
    rows = [row for name, steps in stories.items() for row in history(name, steps)]
    await filled(database, rows + history("imported", ACTIVE["spends"], made_by="import"))
    assert ask(database, "SELECT * FROM projection_problems") == []
    assert active_on(database, 0) == set(stories)
    assert active_on(database, 1) == {*ACTIVE, "imported"}
    assert ask(database, "SELECT players, new_players FROM daily_players ORDER BY day") == [
        (len(stories), len(stories)),
        (len(ACTIVE) + 1, 1),
    ]
    returned = "SELECT players, cohort FROM retention WHERE age_days = 1"
    assert ask(database, returned) == [(len(ACTIVE), len(stories))]
    assert ask(database, "SELECT hero_id FROM hero_imports") == [("imported",)]


@on_virtual_time
async def test_a_match_that_a_restart_resumes_counts_only_those_who_come_back(db):
    loop = asyncio.get_running_loop()

    def clock(day):
        return lambda: day * DAY_MS + int(loop.time() * 1000) % DAY_MS

    async with game_on(db, WON_AT_ONCE, now_ms=clock(1)) as game:
        await game.new_room(2, base_class="archer")
        await game.start()
    async with game_on(db, WON_AT_ONCE, now_ms=clock(3)) as game:
        game.connect("p1")
        await asyncio.sleep(Timings().seat_hold_s + 1)
        await caught_up(database := game.world.database)
        paid = "SELECT hero_id, active FROM hero_days WHERE day_number = 3 AND match_xp > 0"
        assert dict(ask(database, paid)) == {"h1": 1, "h2": 0}


async def test_a_store_of_the_last_edition_gets_the_right_rows_by_itself(database, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(days.HeroDays, "edition", 2)
        earlier.setattr(days, "_is_from", lambda *_: True)
        async with projecting(database, lambda: 0, every_s=0.005, drain_s=30, catalog=Catalog()):
            await database.write(append, history("imported", [], made_by="import"))
    assert active_on(database, 0) == {"imported"}
    await catch_up(database)
    assert active_on(database, 0) == set()

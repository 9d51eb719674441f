"""The tree of counts, against a plain sort."""

from random import Random

import pytest
from sqlalchemy import inspect

from events.base import Commit
from events.recovery import Restored
from events.scores import BestScoreSet, BestScoreStruck, Score, ScoresHidden, ScoresShown
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.leaderboards import standings
from persistence.projector import requests
from persistence.projector.catalog import Catalog, catalog_of
from persistence.projector.drift import drifted
from persistence.projector.install import install
from persistence.projector.running import catch_up
from persistence.streams.rows import Head, seal
from rules.leaderboards.board import MAX_SCORE
from rules.leaderboards.scores import Scores
from tests.sagwan.leaderboards.darts import app
from tests.support.projections import append, ask

LADDER = "darts/1/1/all"
PLAYERS = [f"p{number:02}" for number in range(60)]


class Ladder:
    """Writes random events to the log, and keeps what they should come to."""

    def __init__(self, database):
        self.database, self._rng = database, Random(16)
        self._heads, self._scores, self._hidden = dict.fromkeys(PLAYERS, Head()), {}, set()

    async def stir(self, commits):
        rows = []
        for player in self._rng.choices(PLAYERS, k=commits):
            head = self._heads[player]
            commit = Commit(f"scores-{player}", head.version + 1, 0, None, (self._event(player),))
            rows.append(seal(commit, head, "0" * 12, None, app))
            self._heads[player] = rows[-1].head
        await self.database.write(append, rows)
        await catch_up(self.database)

    def _event(self, player):
        rng = self._rng
        match rng.randrange(12):
            case 0:
                self._hidden.add(player)
                return ScoresHidden()
            case 1 | 2:
                self._hidden.discard(player)
                return ScoresShown()
            case 3 if player in self._scores:
                return BestScoreStruck(self._scores.pop(player))
            case 4:
                self._scores.pop(player, None)
                self._hidden.discard(player)
                return Restored.to(Scores())
        edge = rng.choice([-1, 1]) * 64 ** rng.randrange(9) + rng.randint(-1, 1)
        anywhere = rng.randint(-MAX_SCORE, MAX_SCORE)
        value = rng.choice([7, 7, rng.randint(-3, 3), edge, anywhere, MAX_SCORE, -MAX_SCORE])
        self._scores[player] = Score("darts", 1, 1, value, False, rng.randrange(3))
        return BestScoreSet(self._scores[player])

    def check(self):
        listed = {who: one for who, one in self._scores.items() if who not in self._hidden}
        order = sorted(listed, key=lambda who: (-listed[who].value, listed[who].at, who))
        values = [listed[who].value for who in order]
        expected = [(values.index(listed[who].value) + 1, who) for who in order]
        assert len(set(values)) < len(values)

        with self.database.reading() as connection:
            found, after = [], standings.TOP
            while after:
                page = standings.page(connection, LADDER, "", self._rng.randint(1, 9), after)
                found += ranked(page, page.entries)
                after = page.has_more and page.entries[-1].place
            assert (found, page.total) == (expected, len(expected))
            for index in {0, 1, len(order) - 1, *self._rng.sample(range(len(order)), 5)}:
                page = standings.page(connection, LADDER, order[index], 5, None)
                first = min(max(0, index - 2), len(order) - 5)
                assert ranked(page, page.entries) == expected[first : first + 5]
                assert page.has_more == (first + 5 < len(order))
                page = standings.page(connection, LADDER, order[index], 1, standings.TOP)
                assert ranked(page, [page.own]) == [expected[index]]
        assert ask(self.database, "SELECT * FROM leaderboard_entries_counts WHERE total < 1") == []
        assert list(drifted(self.database)) == []


def ranked(page, entries):
    return [(page.ranks[entry.standing], entry.player_id) for entry in entries]


@pytest.fixture
async def ladder(either_db):
    with Database(either_db, Access.WRITE, app=app) as database:
        await catch_up(database)
        await (made := Ladder(database)).stir(150)
        yield made


def run(database, statement):
    with database.writing() as connection:
        connection.exec_driver_sql(statement)


async def test_ranks_are_those_of_a_sort_whatever_is_written(ladder):
    for commits in (1, 5, 40, 200):
        await ladder.stir(commits)
        ladder.check()


async def test_ranks_stay_right_through_all_that_remakes_rows(ladder):
    database = ladder.database
    run(database, "UPDATE leaderboard_entries SET standing = 5 WHERE player_id < 'p10'")
    run(database, "DELETE FROM leaderboard_entries WHERE player_id LIKE 'p1%%'")
    await database.write(requests.refold, [f"scores-{player}" for player in PLAYERS[:20]])
    await catch_up(database)
    ladder.check()

    run(database, "UPDATE leaderboard_entries_counts SET total = total + 1 WHERE level = 3")
    assert ["is wrong" in drift.problem for drift in drifted(database)] == [True]
    for table in ("leaderboard_entries_counts", "leaderboard_entries"):
        run(database, f"DROP TABLE {table}")
        await catch_up(database, rebuild=True)
        await ladder.stir(20)
        ladder.check()

    await database.write(install, Catalog([], app))  # As a release without boards would.
    with database.reading() as connection:
        assert not any("leaderboard" in name for name in inspect(connection).get_table_names())
    await catch_up(database)
    ladder.check()


async def test_nodes_write_one_ladder_at_once_and_wait_for_nothing(postgres):
    def put(connection, player, standing):
        row = player, "s", "darts", 1, 1, "all", 0, "", None, None, None, "listed", LADDER, standing
        apply(connection, [layout.put(*row)])

    url, (layout,) = postgres.new_database(), (x for x in catalog_of(app).layouts if x.ranking)
    with Database(url, Access.SHARED, app=app) as a, Database(url, Access.SHARED, app=app) as b:
        await a.write(install, catalog_of(app))
        for player in "pqrs":
            await a.write(put, player, 7)
        with a.writing() as first, b.writing() as second:  # One thread, so a wait would not end.
            for connection, player, standing in ((first, "p", 1), (second, "q", 9)):
                put(connection, player, standing)
            apply(second, [layout.clear("r")])
            put(first, "s", 9)
            put(second, "t", 1)
        apart = "SELECT count(*) > 0 FROM leaderboard_entries_counts WHERE writer <> 0 OR total < 1"
        for is_apart in (True, False):
            ranks = [await b.read(layout.ranking.before, LADDER, value) for value in (1, 7, 9, 10)]
            assert (ranks, ask(b, apart)) == ([0, 2, 2, 4], [(is_apart,)])
            assert await b.read(layout.ranking.is_sound)
            await a.write(put, "p", 2)


async def test_a_restored_backup_has_the_same_ranks(ladder, either_db, tmp_path, monkeypatch):
    monkeypatch.setenv("SAGWAN_APP", "tests.sagwan.leaderboards.darts:app")
    back_up(either_db, tmp_path / "backup.db")
    restore(tmp_path / "backup.db", copy := str(tmp_path / "copy.db"))
    with Database(copy, Access.WRITE) as ladder.database:
        await catch_up(ladder.database)
        ladder.check()

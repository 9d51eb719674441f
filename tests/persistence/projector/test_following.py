import asyncio
import random

import pytest
from sqlalchemy import text

from ops.serving.loops import run_virtually
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.projector import ledger, projector, requests, scan
from persistence.projector.catalog import builtin
from persistence.projector.drift import drifted
from persistence.projector.projector import Projector
from persistence.projector.running import catch_up, caught_up, projecting
from persistence.projector.status import status
from persistence.streams import tail
from tests.support.projections import append, ask, everything, filled, hero_rows, recorded


@pytest.fixture
def small_steps(monkeypatch):
    """So that a little play crosses every boundary."""
    monkeypatch.setattr(projector, "PAGE", 37)
    monkeypatch.setattr(projector, "PAGES_PER_ROUND", 2)
    monkeypatch.setattr(projector, "ROWS_PER_WRITE", 5)
    monkeypatch.setattr(scan, "STREAMS_PER_PAGE", 3)


@pytest.fixture(scope="module")
def crowd():
    return [row for number in range(30) for row in hero_rows(f"h{number}", *range(1, number))]


@pytest.fixture(scope="module")
def expected(tmp_path_factory, crowd):
    path = tmp_path_factory.mktemp("expected") / "fresh.db"
    with Database(str(path), Access.WRITE, inline=True) as fresh:
        run_virtually(filled(fresh, crowd + recorded()[0]))
        return everything(fresh)


async def test_tables_fill_themselves_from_history(database, crowd, expected, small_steps):
    await database.write(append, crowd + recorded()[0])
    await catch_up(database)
    assert everything(database) == expected
    assert len(expected["heroes"]) == 33
    assert list(drifted(database)) == []


async def test_a_rebuild_during_writes_and_rollbacks_equals_a_fresh_fold(
    database, crowd, expected, small_steps
):
    def append_and_fail(connection, rows):
        append(connection, rows + hero_rows("ghost", 5))
        raise ZeroDivisionError

    dice, rest = random.Random(1), crowd + recorded()[0]
    async with projecting(database, lambda: 0, every_s=0.001, drain_s=30):
        while rest:
            size = dice.randint(1, 60)
            some, rest = rest[:size], rest[size:]
            with pytest.raises(ZeroDivisionError):
                await database.write(append_and_fail, some)
            await database.write(append, some)
            if dice.random() < 0.15:
                await database.write(requests.rebuild)
            if size % 9 == 0:
                assert await asyncio.to_thread(list, drifted(database)) == []
    assert everything(database) == expected


async def test_a_projector_that_dies_at_any_write_applies_nothing_twice(
    database, crowd, expected, small_steps, monkeypatch
):
    await catch_up(database)
    await database.write(append, crowd + recorded()[0])
    await database.write(requests.rebuild)
    dice, write, deaths = random.Random(2), database.write, 0

    async def write_and_maybe_die(*arguments):
        await write(*arguments)
        if dice.random() < 0.15:
            raise ConnectionError

    monkeypatch.setattr(database, "write", write_and_maybe_die)
    follower, more = Projector(database, builtin()), True
    while more:
        try:
            more = await follower.round()
        except ConnectionError:
            deaths += 1
    assert deaths > 3
    assert everything(database) == expected


async def test_two_projectors_never_apply_a_commit_twice(database, crowd, expected, small_steps):
    async with (
        projecting(database, lambda: 0, every_s=0.001, drain_s=30),
        projecting(database, lambda: 0, every_s=0.001, drain_s=30),
    ):
        await database.write(append, crowd + recorded()[0])
        await caught_up(database)
    assert everything(database) == expected


async def test_two_projectors_get_through_the_rebuild_of_a_long_stream(database, small_steps):
    await database.write(append, hero_rows("old", *[1] * 600))
    async with (
        projecting(database, lambda: 0, every_s=0.001, drain_s=0),
        projecting(database, lambda: 0, every_s=0.001, drain_s=0),
        asyncio.timeout(30),
    ):
        await caught_up(database)
    assert ask(database, "SELECT xp FROM heroes") == [(600,)]


async def test_a_write_from_an_old_step_is_refused_whole(database):
    await filled(database, hero_rows("a"))
    now = await database.read(ledger.read_progress)
    with pytest.raises(ledger.Overtaken):
        await database.write(ledger.advance, now, [ledger.drop_cursor("hero-a")])
    assert len(await database.read(ledger.cursors_of, ["hero-a"])) == 1


async def test_no_row_is_missing_at_any_moment_of_a_rebuild(database, crowd, small_steps):
    await filled(database, crowd)
    before, rebuilder, seen = everything(database), Projector(database, builtin()), []
    await database.write(requests.rebuild)
    while await rebuilder.round():
        assert everything(database) == before
        now = await database.read(status, 0)
        seen.append((now.rebuilt, now.to_rebuild))
    assert seen == sorted(seen)
    assert len(set(seen)) > 5
    assert seen[-1] == (len(crowd), len(crowd))


async def test_status_says_how_far_behind_the_tables_are(database):
    await filled(database, hero_rows("a"))
    assert (await database.read(status, 9_000)).behind == 0
    await database.write(append, hero_rows("b", 1, 2, at=4_000))
    now = await database.read(status, 9_000)
    assert (now.behind, now.behind_ms) == (3, 5_000)
    assert now.complete_before == "1970-01-01T00:00:04.000Z"


@pytest.mark.parametrize(
    ("slip", "stream"),
    [
        ("UPDATE heroes SET xp = 9 WHERE hero_id = 'a'", "hero-a"),
        ("DELETE FROM heroes WHERE hero_id = 'b'", "hero-b"),
        ("UPDATE heroes SET hero_id = 'nobody' WHERE hero_id = 'a'", "hero-nobody"),
        ("UPDATE projection_cursors SET memory = '{' WHERE stream = 'hero-a'", "hero-a"),
        ("DELETE FROM projection_cursors WHERE stream = 'hero-a'", "hero-a"),
    ],
)
async def test_drift_is_named_and_a_rebuild_mends_it(db, slip, stream):
    with Database(db, Access.WRITE) as database:
        await filled(database, hero_rows("a", 5) + hero_rows("b", 7))
        before = everything(database)
        await database.write(lambda connection: connection.execute(text(slip)))
        assert stream in {drift.stream for drift in drifted(database)}
        await catch_up(database, rebuild=True)
        assert everything(database) == before
        assert list(drifted(database)) == []


async def test_being_behind_is_not_drift(database):
    rows = hero_rows("a", 5, 6)
    await filled(database, rows[:2])
    await database.write(append, rows[2:] + hero_rows("b"))
    assert list(drifted(database)) == []


async def test_a_damaged_cursor_mends_itself_at_the_next_commit(database):
    rows = hero_rows("a", 5, 6)
    await filled(database, rows[:2])
    await database.write(lambda c: c.execute(text("UPDATE projection_cursors SET memory = '['")))
    await filled(database, rows[2:])
    assert ask(database, "SELECT xp FROM heroes") == [(11,)]


async def test_a_plan_from_when_the_store_was_small_does_not_slow_the_search_for_commits(postgres):
    count = 1000
    scanned = text("SELECT pg_stat_get_xact_tuples_returned('projection_cursors'::regclass)")

    def look(connection):
        return ledger.unfolded(connection, tail.START, tail.newest(connection), count)

    with Database(postgres.new_database(), Access.WRITE) as database:
        await filled(database, [row for number in range(50) for row in hero_rows(f"old{number}")])
        with database.writing() as connection:
            connection.execute(text("ANALYZE commits, projection_cursors"))
        with database.writing() as connection:
            for _ in range(15):  # The driver prepares a statement, and then PostgreSQL its plan.
                look(connection)
        rows = [row for number in range(count) for row in hero_rows(f"h{number}")]
        with database.writing() as connection:
            append(connection, rows)
            apply(connection, [ledger.put_cursor(row.stream, 1, b"", "m" * 400) for row in rows])
        with database.writing() as connection:
            before = connection.scalar(scanned)
            assert look(connection) == []
            assert connection.scalar(scanned) - before < 10 * count

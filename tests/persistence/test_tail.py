import subprocess

import pytest
from sqlalchemy import create_engine, text

from ops.cluster.programs import Postgres
from persistence.db.database import Access, Database
from persistence.projector.catalog import builtin
from persistence.projector.drift import drifted
from persistence.projector.projector import Projector
from persistence.projector.running import catch_up
from persistence.projector.status import status
from persistence.query import Limits, run
from persistence.streams import tail
from tests.support.damage import tamper
from tests.support.projections import append, ask, filled, hero_rows, recorded


def heroes(database):
    return "".join(hero for (hero,) in ask(database, "SELECT hero_id FROM heroes ORDER BY 1"))


def use_up_transaction_ids(connection):
    connection.execute(text("CREATE TEMP TABLE IF NOT EXISTS spent (n int)"))
    each = "BEGIN INSERT INTO spent VALUES (n); EXCEPTION WHEN OTHERS THEN END"
    connection.execute(text(f"DO $$ BEGIN FOR n IN 1..3000 LOOP {each}; END LOOP; END $$"))


async def test_the_tail_gives_back_the_very_rows_in_order_page_by_page(database):
    rows = recorded()[0]
    await database.write(append, rows)
    found, position = [], tail.START
    while page := await database.read(tail.read_after, position, 97):
        found += [row for _, row in page]
        position = page[-1][0]
    assert found == rows
    assert position == await database.read(tail.newest)


async def test_a_cell_of_the_wrong_type_does_not_fail_its_page(db):
    with Database(db, Access.WRITE) as database:
        await database.write(append, hero_rows("a") + hero_rows("b"))
        wreck = (
            "UPDATE commits SET events = x'ff00', at = x'ff', hash = 7, version = 'v' WHERE id = 1"
        )
        await database.write(tamper, wreck)
        page = await database.read(tail.read_after, tail.START, 10)
    assert page[1][1] == hero_rows("b")[0]


@pytest.mark.parametrize("quiet_spell", [False, True])
@pytest.mark.parametrize("ending", ["commit", "rollback"])
async def test_a_low_id_held_open_while_a_higher_commits_is_not_skipped(
    postgres, quiet_spell, ending
):
    with Database(postgres.new_database(), Access.WRITE) as database:
        await filled(database, hero_rows("a"))
        follower, other_node = Projector(database, builtin()), create_engine(database.url)
        if quiet_spell:  # The projector has no clock, so a long time is many rounds and many ids.
            await database.write(use_up_transaction_ids)
            for _ in range(30):
                await follower.round()
        with other_node.connect() as slow:
            append(slow, hero_rows("b"))
            await database.write(append, hero_rows("c"))
            for _ in range(30):
                await follower.round()
            assert heroes(database) == "a"
            assert (await database.read(status, 0)).behind == 1
            getattr(slow, ending)()
        other_node.dispose()
        await catch_up(database)
        assert heroes(database) == ("abc" if ending == "commit" else "ac")


async def test_the_order_survives_a_dump_and_a_restore_into_a_fresh_server(postgres):
    old_url, rows = postgres.new_database(), hero_rows("a", 1, 2, 4)
    with Database(old_url, Access.WRITE) as old:
        await old.write(use_up_transaction_ids)
        await filled(old, rows[:2])
        await old.write(append, rows[2:3])
        last_old = await old.read(tail.newest)
    dump = subprocess.check_output([postgres.binaries / "pg_dump", old_url])  # noqa: ASYNC221

    with Postgres() as fresh:
        url = fresh.new_database()
        restore = [fresh.binaries / "psql", "-qv", "ON_ERROR_STOP=1", url]
        subprocess.check_output(restore, input=dump)  # noqa: ASYNC221
        with Database(url, Access.WRITE) as new:
            assert ask(new, "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::int") < [
                last_old
            ]
            await filled(new, rows[3:] + hero_rows("b"))
        with Database(url, Access.WRITE) as new:
            await filled(new, hero_rows("c"))
            followed = await new.read(tail.read_after, last_old, 10)
            assert [row.stream for _, row in followed] == ["hero-a", "hero-b", "hero-c"]
            answer = run(new.url, "SELECT xp FROM heroes ORDER BY hero_id", Limits(20, 9, 999))
            assert answer.rows == [[7], [0], [0]]
            assert list(drifted(new)) == []

"""How much an archived match takes, and what becomes of the space that its rows took."""

import asyncio
from itertools import chain

import psycopg
import pytest

from events.base import Commit
from events.room import HostChanged, RoomClosed, RoomCreated
from ops.content import builtin
from ops.game.simulation.stage import Plan, stage
from ops.serving.loops import run_virtually
from persistence.archive import space
from persistence.db.database import Access, Database
from persistence.projector.running import catch_up
from persistence.streams.rows import Cause, Head, seal
from tests.persistence.archive.support import run
from tests.support.postgres import execute
from tests.support.projections import append, hero_rows
from tests.support.stores import rows
from tests.support.waiting import until

PARTY = ("warrior", "archer", "knight", "mage")
LEFTOVERS = "SELECT count(*) FROM pg_index WHERE NOT indisvalid"


@pytest.mark.parametrize(
    ("mode", "classes", "seconds"),
    [("arena", PARTY, 130), ("boss", PARTY, 130), ("survivor", PARTY[:1], 90)],
)
def test_an_archived_minute_takes_at_most_30_kb_in_all_tables(db, mode, classes, seconds):
    """Short matches and new heroes make this harder than play. `make bench` has whole matches."""

    async def play(database, plan):
        async with stage(database, builtin(), command_ids=True) as ready:
            commits = (await ready.play(plan)).commits
        await run(database)
        [(used,)] = rows(db, "SELECT sum(pgsize - unused) FROM dbstat")
        return used, max(commit.t or 0 for commit in commits) / 60_000

    with Database(db, Access.WRITE, inline=True) as database:
        before, _ = run_virtually(play(database, Plan(mode, classes[:1], 1, "idle", 0, 0)))
        after, minutes = run_virtually(
            play(database, Plan(mode, classes, 15, "skilled", 1, seconds))
        )
    assert minutes > 1
    assert (after - before) / minutes <= 30_000


def busy_day(day):
    """A room's 1,000 commits, and among them a hero's, which stay."""
    stream, head, room = f"room-r{day}", Head(), []
    events = [RoomCreated(f"r{day}", "CODE", "arena"), *[HostChanged("p")] * 998, RoomClosed()]
    for version, event in enumerate(events, 1):
        cause = Cause("player:p", f"{day}-{version}") if version % 50 == 0 else None
        room.append(seal(Commit(stream, version, day, None, (event,)), head, "0" * 12, cause))
        head = room[-1].head
    hero = hero_rows(f"h{day}", *[1] * 9)
    return list(chain(*([*room[n * 100 : (n + 1) * 100], hero[n]] for n in range(10))))


def fill(database, day):
    asyncio.run(database.write(append, busy_day(day)))
    asyncio.run(catch_up(database))


def test_the_space_of_archived_rows_is_used_again(either_db, monkeypatch):
    def size():
        if "://" not in either_db:
            return rows(either_db, "SELECT page_count * 4096 FROM pragma_page_count")[0][0]
        return execute(either_db, "SELECT pg_total_relation_size('commits')")[0][0]

    monkeypatch.setattr(space, "LEAST_BYTES", 0)
    with Database(either_db, Access.WRITE, inline=True) as database:
        asyncio.run(catch_up(database))
        sizes = [size()]
        for day in range(5):
            fill(database, day)
            sizes.append(size())
            assert asyncio.run(run(database))[-1].commits == 1000
            if "://" in either_db:  # The tests' server has no autovacuum.
                execute(either_db, "VACUUM (TRUNCATE false) commits")
    first_day, last_three = sizes[1] - sizes[0], sizes[5] - sizes[2]
    assert last_three < first_day / 3, sizes


async def test_a_rebuild_of_the_indexes_can_be_stopped_and_holds_up_no_append(
    postgres, monkeypatch
):
    def index_bytes():
        return execute(db, "SELECT pg_relation_size('commits_pkey')")[0][0]

    monkeypatch.setattr(space, "LEAST_BYTES", 0)
    db = postgres.new_database()
    with Database(db, Access.WRITE) as database:
        await asyncio.to_thread(fill, database, 0)
        bloated = index_bytes()
        with psycopg.connect(db) as slow_reader:
            slow_reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            slow_reader.execute("SELECT 1")
            archiving = asyncio.create_task(run(database))
            await until(lambda: execute(db, LEFTOVERS) == [(1,)])
            await database.write(append, hero_rows("meanwhile"))
            archiving.cancel()
            await asyncio.wait([archiving])
        assert execute(db, LEFTOVERS) == [(1,)]
        await until(lambda: not execute(db, f"SELECT 1 FROM pg_locks WHERE objid = {space._LOCK}"))
        await run(database)
    assert execute(db, LEFTOVERS) == [(0,)]
    assert index_bytes() < bloated / 2

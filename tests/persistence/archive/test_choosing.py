"""What is archived, and when."""

import asyncio

import pytest

from events.match import MatchEnded
from persistence.archive import archiver, blobs, changing, finding
from persistence.archive.running import archiving
from persistence.db.database import Access, Database
from persistence.nodes import formats
from persistence.projector import requests
from persistence.projector.running import catch_up
from persistence.streams import log
from tests.persistence.archive.support import (
    HOUR_MS,
    START,
    archive,
    portrait,
    portrait_of_original,
    ranges,
    run,
)
from tests.support.game import on_virtual_time
from tests.support.stores import connected, damage, rows, spoil
from tests.support.waiting import until


def match_ends(db):
    with Database(db, Access.READ) as database, database.reading() as connection:
        commits = log.read(connection, "room-long", 0)
    return [commit for commit in commits if MatchEnded in map(type, commit.events)]


def test_an_open_room_is_archived_match_by_match_and_all_else_that_has_ended_whole(store):
    first, second = (commit.version for commit in match_ends(store))
    heads = dict(rows(store, "SELECT stream, version FROM heads"))
    step = archive(store)
    whole = ("room-raid", "boss-raid-1", "room-lobby", "hero-h4")
    assert ranges(store) == {
        "room-long": [(1, first), (first + 1, second)],
        **{stream: [(1, heads[stream])] for stream in whole},
    }
    assert (step.archives, step.commits) == (6, second + sum(map(heads.get, whole)))
    left = dict(rows(store, "SELECT stream, min(version) FROM commits GROUP BY 1"))
    assert left["room-long"] == second + 1
    assert not left.keys() & whole
    assert archive(store).archives == 0


def test_only_what_ended_long_enough_ago_is_archived(small_store):
    first = match_ends(small_store)[0]
    assert archive(small_store, HOUR_MS, now=first.at + HOUR_MS - 1).archives == 0
    archive(small_store, HOUR_MS, now=first.at + HOUR_MS)
    assert ranges(small_store) == {"room-long": [(1, first.version)]}


def test_a_later_run_misses_nothing_by_beginning_where_the_last_had_passed(
    copy_of_played, monkeypatch
):
    async def run_each_second(database):
        passed = archiver.tail.START
        for now in range(START + HOUR_MS, START + HOUR_MS + 30_000, 1000):
            step = await archiver.Archiver(database, lambda now=now: now, HOUR_MS).step(passed)
            passed = step.passed
        return passed

    monkeypatch.setattr(finding, "ROWS_PER_WINDOW", 7)
    at_once, bit_by_bit = copy_of_played("sqlite"), copy_of_played("sqlite")
    archive(at_once)
    with Database(bit_by_bit, Access.WRITE, inline=True) as database:
        passed = asyncio.run(run_each_second(database))
    assert ranges(bit_by_bit) == ranges(at_once)
    assert [(passed.id,)] == rows(at_once, "SELECT max(id) FROM commits")


def test_archives_and_steps_keep_to_their_limits(small_store, played, monkeypatch):
    monkeypatch.setattr(blobs, "MOST_COMMITS", 8)
    monkeypatch.setattr(blobs, "BLOCK", 3)
    monkeypatch.setattr(archiver, "COMMITS_PER_STEP", 20)
    with Database(small_store, Access.WRITE, inline=True) as database:
        steps = asyncio.run(run(database))
    assert len(steps) > 2
    assert rows(small_store, "SELECT max(commits) FROM archives") == [(8,)]
    assert rows(small_store, "SELECT * FROM commits WHERE stream LIKE '%raid%'") == []
    assert portrait(small_store) == portrait_of_original(played("sqlite"))


def test_archiving_never_gets_ahead_of_the_projections(small_store):
    first = match_ends(small_store)[0]
    its_id = f"SELECT id FROM commits WHERE stream = 'room-long' AND version = {first.version}"
    damage(small_store, f"UPDATE projection_progress SET id = ({its_id}) - 1")
    assert archive(small_store).archives == 0

    with Database(small_store, Access.WRITE, inline=True) as database:
        asyncio.run(database.write(requests.rebuild))
        assert asyncio.run(run(database))[-1].stopped == "the projections are being rebuilt"
        asyncio.run(catch_up(database))
    damage(small_store, "UPDATE projection_cursors SET version = 1 WHERE stream = 'room-lobby'")
    assert list(archive(small_store).skipped) == ["room-lobby"]
    assert len(ranges(small_store)) == 4


def test_nor_after_a_failover_to_a_standby_whose_projections_lag(small_store, monkeypatch):
    def after_a_failover(connection, *what):
        connection.exec_driver_sql("DELETE FROM projection_cursors")
        return record(connection, *what)

    record = changing.record
    monkeypatch.setattr(changing, "record", after_a_failover)
    archive(small_store)
    assert ranges(small_store) == {}


@pytest.mark.parametrize("version", [1, 5])
def test_a_damaged_stream_is_named_and_left_for_repair(small_store, version):
    spoil(small_store, "room-long", version)
    [(stream, problem)] = archive(small_store).skipped.items()
    assert (stream, f"damaged at version {version}" in problem) == ("room-long", True)
    assert ranges(small_store).keys() == {"room-raid", "boss-raid-1", "room-lobby", "hero-h4"}


@on_virtual_time
async def test_a_node_archives_the_streams_that_it_owns_also_those_that_it_takes_over(small_store):
    owned = {"hero-h4"}
    with Database(small_store, Access.WRITE, inline=True) as database:
        own = archiver.Archiver(database, lambda: START + HOUR_MS, 0, owns=owned.__contains__)
        async with archiving(own, every_s=0.001):
            await until(lambda: ranges(small_store))
            assert ranges(small_store).keys() == owned
            owned.add("room-lobby")
            await until(lambda: ranges(small_store).keys() == owned, within_s=1)


def test_nothing_is_archived_until_every_node_can_read_archives(store):
    with Database(store, Access.READ) as database:
        older = " ".join(formats.newer(database.app) - {formats.ARCHIVES})
    listing = "INSERT INTO nodes (node, expires_at, url, connections, actors, formats) VALUES"
    damage(store, f"{listing} ('old', 0, '', 0, 0, :older)", older=older)
    assert "an older node cannot read log:archives" in archive(store).stopped
    assert ranges(store) == {}
    damage(store, "DELETE FROM nodes")
    assert archive(store).archives == 6


async def test_rows_are_locked_in_one_order_so_that_two_nodes_cannot_deadlock(
    copy_of_played, monkeypatch
):
    store, batches = await asyncio.to_thread(copy_of_played, "postgresql"), []
    delete = changing.delete_rows
    monkeypatch.setattr(changing, "delete_rows", lambda _, places: batches.append(places))
    with Database(store, Access.SHARED) as database:
        await run(database)
        ids = ", ".join(str(id) for _, id in batches[0])
        free = f"SELECT id FROM commits WHERE id IN ({ids}) ORDER BY ctid"
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'transactionid' AND datname = "
        waiting += "current_database()"
        with connected(store) as other:
            other.exec_driver_sql(f"{free} LIMIT 1 FOR UPDATE")
            deleting = asyncio.create_task(database.write(delete, batches[0][::-1]))
            await until(lambda: rows(store, waiting))
            unlocked = other.exec_driver_sql(f"{free} FOR UPDATE SKIP LOCKED").all()
        await deleting
    assert (len(unlocked), rows(store, free)) == (len(batches[0]), [])


async def test_two_nodes_that_archive_the_same_streams_do_no_harm(copy_of_played, played):
    store = await asyncio.to_thread(copy_of_played, "postgresql")
    with Database(store, Access.SHARED) as one, Database(store, Access.SHARED) as other:
        steps = [step for its in await asyncio.gather(run(one), run(other)) for step in its]
    assert sum(step.archives for step in steps) == 6
    assert [why for step in steps for why in (step.skipped, step.stopped) if why] == []
    assert portrait(store) == portrait_of_original(played("postgresql"))

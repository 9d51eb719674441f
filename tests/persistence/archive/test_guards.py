"""Only archived rows can leave the log, and appends never wait for that."""

import asyncio

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from persistence.archive import archiver, changing
from persistence.db.database import Access, Database
from persistence.db.writer import Writer
from persistence.errors import CommandIdTaken
from persistence.integrity import triggers
from persistence.streams import log
from tests.persistence.archive.support import archive, run
from tests.support.postgres import execute
from tests.support.projections import hero_rows
from tests.support.stores import connected, damage, rows

FORBIDDEN = (
    "DELETE FROM commits WHERE stream = 'room-long'",
    "DELETE FROM commits WHERE stream = 'hero-h1' AND version = 1",
    "UPDATE commits SET at = 0",
    "DELETE FROM archives",
    "UPDATE archives SET last_version = last_version + 1000",
    "UPDATE archives SET blob = NULL",
    "UPDATE archives SET blob = hash",
    "DELETE FROM archived_commands",
    "UPDATE archived_commands SET command_id = command_id || 'x'",
)


def append(database, row):
    async def write():
        await Writer(database).write(log.append(row))

    asyncio.run(write())


@pytest.mark.parametrize("made_by", ["the migration", "a repair"])
def test_the_log_stays_guarded_and_an_archived_id_stays_taken(store, made_by):
    with connected(store) as connection:
        for name in triggers.expected(connection) if made_by == "a repair" else ():
            triggers.create(connection, name)
    assert archive(store).archives == 6
    for statement in FORBIDDEN:
        with pytest.raises(DBAPIError, match="append-only"), connected(store) as connection:
            connection.execute(text(statement))
    [row] = hero_rows("new")
    with Database(store, Access.WRITE) as database, pytest.raises(CommandIdTaken):
        append(database, row._replace(caller="player:p1", command_id="start1"))


def test_an_append_does_not_wait_for_a_node_that_is_deleting(copy_of_played, monkeypatch):
    store, [row] = copy_of_played("postgresql"), hero_rows("new")
    with monkeypatch.context() as patch:
        patch.setattr(archiver.changing, "delete_rows", lambda *_: None)
        archive(store)
    places = rows(store, "SELECT txid, id FROM commits WHERE stream = 'room-raid'")
    with (
        Database(store, Access.SHARED) as one,
        Database(store, Access.SHARED) as other,
        one.writing() as deleting,
    ):
        changing.delete_rows(deleting, places)
        append(other, row._replace(caller="player:p1", command_id="new"))
        assert len(rows(store, "SELECT 1 FROM commits WHERE stream = 'hero-new'")) == 1
    assert rows(store, "SELECT 1 FROM commits WHERE stream = 'room-raid'") == []


def test_new_commits_sort_after_archived_ones_on_a_server_with_lower_txids(copy_of_played):
    store, [row] = copy_of_played("postgresql"), hero_rows("new")
    damage(
        store,
        "UPDATE commits SET txid = txid + 1000000000 WHERE stream = 'room-lobby'",
        "UPDATE projection_progress SET txid = 2000000000",
    )
    with Database(store, Access.WRITE, inline=True) as database:
        asyncio.run(run(database))
    execute(store, "CREATE OR REPLACE FUNCTION txid_offset() RETURNS bigint RETURN 0")
    with Database(store, Access.WRITE) as database:
        append(database, row)
    [(archived,)] = rows(store, "SELECT max(last_txid) FROM archives")
    assert (
        rows(store, "SELECT txid FROM commits WHERE stream = 'hero-new'")[0][0] > archived > 10**9
    )

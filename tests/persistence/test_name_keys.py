import asyncio

import pytest
from sqlalchemy import select, text

from ops.game import rekeying
from persistence.accounts import finding, name_keys
from persistence.accounts.personal import search_key
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from persistence.db import migrate
from persistence.db.database import Access, Database
from persistence.db.schema import personal
from persistence.nodes import formats
from tests.actors.test_releases import OLDER_NODE
from tests.migrations.test_migrations import unmigrated
from tests.support.waiting import until

NAMES = ["Amina", "Mi\u200bna", "Nami", "MINAS\u3164", "\u3164"]
KEYS = ["amina", "mina", "nami", "minas", ""]


def write_as_released(connection, names, first=0):
    for number, name in enumerate(names, first):
        rows = [("name", name, search_key(name)), ("reason", "Mina asked", None)]
        connection.execute(personal.insert().values([(f"hero-h{number}", 1, *row) for row in rows]))


def keys_in(connection):
    keys = personal.c.search_key
    return list(connection.scalars(select(keys).where(keys.is_not(None)).order_by("stream")))


def finds_mina(connection):
    assert finding.streams_by_name(connection, "hero-", "mina", 9) == [
        f"hero-h{number}" for number in (1, 3, 0)
    ]
    assert finding.characters_named(connection, "MINA") == {"h1": NAMES[1]}
    assert finding.characters_named(connection, "\u200b") == {}


@pytest.fixture
def released_store(either_db, monkeypatch):
    monkeypatch.setattr(name_keys, "ROWS_PER_STEP", 3)
    with unmigrated(either_db) as connection:
        migrate.upgrade(connection, "0007")
        write_as_released(connection, NAMES)
    return either_db


def test_names_are_found_before_and_after_the_migration(released_store):
    for access in (Access.READ, Access.WRITE):
        with Database(released_store, access) as database, database.reading() as connection:
            finds_mina(connection)
            is_migrated = access is Access.WRITE
            assert name_keys.are_current(connection) == (keys_in(connection) == KEYS) == is_migrated


def test_names_are_found_in_a_store_restored_from_an_old_backup(released_store, tmp_path):
    back_up(released_store, tmp_path / "old.backup")
    restore(tmp_path / "old.backup", str(tmp_path / "new.db"))
    with Database(str(tmp_path / "new.db"), Access.READ) as store, store.reading() as connection:
        finds_mina(connection)


async def test_keys_are_renewed_once_the_last_older_node_has_gone(released_store, monkeypatch):
    with unmigrated(released_store) as connection:
        connection.execute(text(OLDER_NODE))
    tries, require = [], formats.require
    monkeypatch.setattr(formats, "require", lambda *given: tries.append(1) or require(*given))
    monkeypatch.setattr(rekeying, "RETRY_S", 0.01)
    with Database(released_store, Access.WRITE) as database:
        renewal = asyncio.create_task(rekeying.renew_name_keys(database))
        await until(lambda: len(tries) > 1)
        await database.write(write_as_released, ["So\u200dra"], len(NAMES))
        assert await database.read(finding.streams_by_name, "hero-", "sora", 9) == ["hero-h5"]
        await database.write(lambda connection: connection.execute(text("DELETE FROM nodes")))
        await renewal
        assert await database.read(keys_in) == [*KEYS, "sora"]
        assert await database.read(name_keys.are_current)
        await database.read(finds_mina)

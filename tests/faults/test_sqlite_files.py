"""A SQLite store's files are misused, deleted or replaced under a running server."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from ops.serving.server_process import ServerProcess
from persistence.db import settings
from persistence.db.database import Access, Database
from persistence.db.sqlite_files import FINE_STEP_NS
from persistence.errors import StoreBusy, Unavailable
from tests.faults.mishaps import another_program, becomes
from tests.support.stores import findings, rows
from tests.support.waiting import until
from tests.support.wire import ADMIN_TOKEN, Site

ENV = {"SAGWAN_ADMIN_TOKEN": ADMIN_TOKEN}


def replace_with_a_copy(path):
    subprocess.run(["cp", path, f"{path}.new"], check=True)
    Path(f"{path}.new").replace(path)


def aliases(db, folder):
    for number, suffix in enumerate(("", "-wal", "-shm", ".lock")):
        (folder / f"soft{number}").symlink_to(db + suffix)
        (folder / f"hard{number}").hardlink_to(db + suffix)
        yield from (db + suffix, str(folder / f"soft{number}"), str(folder / f"hard{number}"))


async def test_the_live_store_is_no_backup_by_any_name(db, http, tmp_path, sagwan):
    async with ServerProcess(db, env=ENV) as server:
        site = Site(http, server.url)
        for name in aliases(db, tmp_path):
            status, error = await site.call("/v1/staff/repairs", {"backup": name}, ADMIN_TOKEN)
            assert (status, "the live store itself" in error["message"]) == (400, True), name
        hard = str(tmp_path / "hard0")
        assert "the live store itself" in sagwan("repair", "--db", db, "--from", hard).err
        assert "into itself" in sagwan("restore", hard, "--db", db).err
        assert "the store itself" in sagwan("query", "SELECT 1", "--db", db, "--output", hard).err
        another_program(db, "SELECT count(*) FROM commits")
        player = await site.player()
        await server.kill()
    assert rows(db, "SELECT hero_id FROM roster") == [(player.hero_id,)]


def test_a_backup_does_not_take_a_name_that_the_store_will_use(db, sagwan):
    Database(db, Access.WRITE).close()
    assert "the store itself uses" in sagwan("backup", f"{db}-wal", "--db", db).err


async def test_with_its_wal_deleted_a_server_acks_nothing_more_and_keeps_what_it_had(db, http):
    async with ServerProcess(db, env=ENV) as server:
        player = await Site(http, server.url).player()
        os.remove(f"{db}-wal")  # noqa: PTH107
        assert await player.refused("create_hero", name="Jun", **{"class": "mage"}) == "UNAVAILABLE"
        await becomes(http, server, "/readyz", 503)
        assert "-wal was deleted or replaced while in use" in server.log
        assert f'"sqlite": "{sqlite3.sqlite_version}"' in server.log
        await server.kill()
        await server.start()
        await Site(http, server.url).connect(player)
    assert (player.hero_id,) in rows(db, "SELECT hero_id FROM roster")
    assert findings(db) == []


@pytest.mark.parametrize("suffix", ["", "-wal", "-shm", ".lock"])
@pytest.mark.parametrize("change", [os.remove, replace_with_a_copy])
@pytest.mark.parametrize("folder_rested_ns", [0, FINE_STEP_NS])
def test_no_write_or_read_succeeds_once_a_file_is_another(db, suffix, change, folder_rested_ns):
    with Database(db, Access.WRITE) as database, capture_logs() as logs:
        folder = Path(db).parent
        asyncio.run(until(lambda: time.time_ns() - folder.stat().st_ctime_ns > folder_rested_ns))
        asyncio.run(database.write(settings.put, "acked", "yes"))
        change(db + suffix)
        for call in (database.write, database.write, database.read):
            with pytest.raises(Unavailable, match=f"test.db{suffix} was deleted or replaced"):
                asyncio.run(call(settings.ping))
    saved = logs[-1].get("file", db)
    assert (saved == db) == bool(suffix)
    assert Path(saved).stat().st_mode & 0o777 == 0o600
    with Database(db, Access.WRITE) as database:
        assert asyncio.run(database.read(settings.get, "acked")) == "yes"


def test_an_older_wal_is_not_played_over_what_was_saved(db):
    with Database(db, Access.WRITE) as database:
        asyncio.run(database.write(settings.put, "acked", "earlier"))
        shutil.copy(f"{db}-wal", f"{db}.old")
        asyncio.run(database.write(settings.put, "acked", "later"))
        Path(f"{db}.old").replace(f"{db}-wal")
        with pytest.raises(Unavailable):
            asyncio.run(database.write(settings.ping))
        assert not Path(f"{db}-wal").exists()
    assert rows(db, "SELECT value FROM settings WHERE name = 'acked'") == [("later",)]


@pytest.mark.parametrize(("suffix", "problem"), [("", "overwritten"), ("-wal", "emptied")])
async def test_a_file_that_is_overwritten_in_place_is_noticed(db, suffix, problem, tmp_path):
    Database(db, Access.WRITE).close()
    shutil.copy(db, older := tmp_path / "older")
    with Database(db, Access.WRITE) as database:
        await database.write(settings.put, "long", "x" * 100_000)
    with Database(db, Access.WRITE) as database:
        await database.write(settings.put, "a", "b")
        subprocess.run(["cp", os.devnull if suffix else older, db + suffix], check=True)  # noqa: ASYNC221
        with pytest.raises(Unavailable, match=problem):
            await database.write(settings.put, "a", "c")


async def test_another_programs_checkpoint_or_vacuum_is_no_fault(db):
    with Database(db, Access.WRITE) as database:
        checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
        shrink = "DELETE FROM settings WHERE name = 'long'; VACUUM"
        for sql in (f"{checkpoint}; {shrink}", checkpoint, f"{shrink}; {checkpoint}"):
            await database.write(settings.put, "long", "x" * 100_000)
            another_program(db, sql)
            await database.write(settings.ping)
        await database.write(settings.put, "a", "b")
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("SELECT value FROM settings WHERE name = 'a'").fetchone()


def test_a_second_server_is_refused_although_the_lock_file_was_deleted(db):
    with Database(db, Access.WRITE):
        Path(f"{db}.lock").unlink()
        with pytest.raises(StoreBusy):
            Database(db, Access.WRITE)
    Database(db, Access.WRITE).close()

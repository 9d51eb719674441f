import asyncio
import threading
from pathlib import Path

import pytest
from sqlalchemy import text

from persistence.db.database import Access, Database
from persistence.errors import StoreBusy, StoreError


def test_a_second_writer_is_refused_until_the_first_has_gone(either_db):
    with Database(either_db, Access.WRITE):
        with pytest.raises(StoreBusy, match="another server is using"):
            Database(either_db, Access.WRITE)
        Database(either_db, Access.READ).close()
    Database(either_db, Access.WRITE).close()


def test_reading_never_creates_a_store(either_db, tmp_path):
    with pytest.raises(StoreError, match=r"no store at|not a Sagwan store"):
        Database(either_db, Access.READ)
    assert list(tmp_path.iterdir()) == []


def test_a_reader_cannot_write(database):
    refused = pytest.raises(Exception, match=r"read-?only")
    with refused, database.reading() as connection:
        connection.execute(text("INSERT INTO settings VALUES ('a', 'b')"))


def test_sqlite_waits_for_the_disk_whatever_the_file_is_called(tmp_path):
    path = tmp_path / "내 게임 #1 100%?.db"
    with Database(str(path), Access.WRITE) as database, database.writing() as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"
        assert connection.scalar(text("PRAGMA synchronous")) == 2
    assert path.is_file()


def test_only_its_owner_can_read_a_new_sqlite_store(db):
    with Database(db, Access.WRITE):
        modes = {Path(db + suffix).stat().st_mode & 0o777 for suffix in ("", "-wal", "-shm")}
    assert modes == {0o600}


async def test_a_query_whose_caller_has_given_up_never_begins_and_closing_waits_for_the_rest(db):
    ran, gate = [], threading.Event()
    with Database(db, Access.WRITE) as database:
        steps = (lambda _: gate.wait(10), lambda _: ran.append(2), lambda _: ran.append(3))
        first, second, third = (asyncio.create_task(database.write(step)) for step in steps)
        await asyncio.sleep(0)
        second.cancel()
        gate.set()
    assert ran == [3]
    assert await asyncio.gather(first, third) == [True, None]
    with pytest.raises(RuntimeError, match="closed"):
        await database.write(steps[1])


@pytest.mark.parametrize(
    ("location", "cause"),
    [("sqlite://", "needs a file"), ("mysql://db/game", "not mysql"), ("://", "neither")],
)
def test_a_location_that_cannot_be_a_store_is_explained(location, cause):
    with pytest.raises(StoreError, match=cause):
        Database(location, Access.WRITE)


def test_a_file_that_is_no_database_is_left_alone(db):
    Path(db).write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match="not a database"):
        Database(db, Access.WRITE)
    assert Path(db).read_text() == "my notes\n" * 100


def test_an_error_does_not_show_the_password(postgres):
    with pytest.raises(StoreError, match="does not exist") as failed:
        Database(postgres.url("absent").replace("sagwan@", "sagwan:hunter2@"), Access.WRITE)
    assert "hunter2" not in str(failed.value)

from pathlib import Path

import pytest
from sqlalchemy import text

from persistence.database import Access, Database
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

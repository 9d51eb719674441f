from contextlib import ExitStack, closing

import pytest
from sqlalchemy import text

from persistence.db.database import Access, Database
from persistence.db.engines import READERS, reading_engine
from persistence.db.readers import Readers
from persistence.errors import Unavailable

SETTINGS = text("SELECT count(*) FROM settings")


def at_once(begin, count):
    with ExitStack() as stack:
        return [stack.enter_context(begin()) for _ in range(count)]


def test_a_kept_connection_sees_what_was_written_since_its_last_read(database):
    with database.reading() as first:
        before = first.scalar(SETTINGS)
    with database.writing() as writer:
        writer.execute(text("INSERT INTO settings VALUES ('a', 'b')"))
    with database.reading() as second:
        assert second is first
        assert second.scalar(SETTINGS) == before + 1


def test_only_a_few_stay_open_after_many_reads_at_once(either_db):
    with Database(either_db, Access.WRITE) as database:
        used = at_once(database.reading, READERS + 3)
        assert len(set(used)) == READERS + 3
        assert sum(not connection.closed for connection in used) == READERS
    assert all(connection.closed for connection in used)


def test_one_that_was_in_use_when_the_rest_were_closed_is_not_kept(database):
    with closing(Readers(reading_engine(database.url), READERS)) as readers:
        with readers.begin() as connection:
            readers.close()
            assert connection.scalar(text("SELECT 1")) == 1
        assert connection.closed


@pytest.mark.parametrize(
    "misuse",
    [
        lambda connection: connection.close(),
        lambda connection: connection.execution_options(yield_per=1),
        lambda connection: connection.scalar(SETTINGS),
    ],
    ids=["closed", "given options", "used after its read"],
)
def test_a_careless_query_does_not_affect_the_next(database, misuse):
    with database.reading() as first:
        pass
    misuse(first)
    with database.reading() as second:
        assert second.scalar(text("SELECT 1")) == 1
        assert "yield_per" not in second.get_execution_options()
    assert first.closed


def test_when_postgresql_drops_every_reader_only_one_read_fails(postgres):
    with Database(postgres.new_database(), Access.WRITE) as database:
        at_once(database.reading, READERS)
        with database.writing() as writer:
            ended = writer.scalars(
                text(
                    "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND pid <> pg_backend_pid() "
                    "AND backend_type = 'client backend'"
                )
            )
            assert ended.all() == [True] * READERS
        with pytest.raises(Unavailable), database.reading() as connection:
            connection.scalar(SETTINGS)
        for _ in range(READERS):
            with database.reading() as connection:
                assert connection.scalar(text("SELECT 1")) == 1

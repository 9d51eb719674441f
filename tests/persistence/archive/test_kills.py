"""Archiving is killed at each of its steps in turn, and loses nothing."""

import multiprocessing
import os
import signal
from itertools import count

import pytest

from persistence.archive import archiver, outside
from persistence.db.database import Database
from persistence.errors import Unreachable
from tests.persistence.archive.support import archive, problems, ranges, whole_log
from tests.support.stores import rows


def only_the_raid(stream):
    return "raid" in stream


def archive_until_killed(db, folder, steps):
    """A step ends on each side of every commit and every sync of a file, and of reading it back."""
    left = count(steps, -1)

    def step():
        if not next(left):
            os.kill(os.getpid(), signal.SIGKILL)

    def after_a_step(function):
        return lambda *arguments, **options: step() or function(*arguments, **options)

    async def write_in_steps(database, query, *arguments, **options):
        def until_commit(connection):
            result = query(connection, *arguments, **options)
            step()
            return result

        result = await write(database, until_commit)
        step()
        return result

    write, Database.write = Database.write, write_in_steps
    outside.sync_file, outside.get = map(after_a_step, (outside.sync_file, outside.get))
    archive(db, to=folder, owns=only_the_raid)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("kind", "start", "least"),
    [("sqlite", "rows", 14), ("sqlite", "inside", 8), ("postgresql", "rows to the database", 8)],
)
def test_a_kill_at_any_step_loses_nothing_and_the_next_run_finishes(
    copy_of_played, kind, start, least, tmp_path, monkeypatch
):
    def prepared():
        db = copy_of_played(kind)
        if start == "inside":
            archive(db, owns=only_the_raid)
        return db

    unharmed = prepared()
    before = whole_log(unharmed)
    monkeypatch.setattr(archiver, "ROWS_PER_DELETE", sum("raid" in r.stream for _, r in before) - 9)
    archive(unharmed, owns=only_the_raid)
    for steps in count():
        db, folder = prepared(), None if "database" in start else tmp_path / str(steps)
        process = multiprocessing.get_context("fork").Process(
            target=archive_until_killed, args=(db, folder, steps)
        )
        process.start()
        process.join()
        if process.exitcode != -signal.SIGKILL:
            break
        assert whole_log(db) == before
        archive(db, to=folder, owns=only_the_raid)
        assert (whole_log(db), ranges(db)) == (before, ranges(unharmed))
        assert rows(db, "SELECT * FROM commits WHERE stream LIKE '%raid%'") == []
        assert rows(db, "SELECT count(blob) FROM archives") == [(0 if folder else 2,)]
    assert (process.exitcode, steps >= least, problems(db)) == (0, True, [])


@pytest.mark.parametrize("good_reads", [0, 1])
def test_no_row_goes_unless_its_archive_has_been_read_back(
    small_store, folder, monkeypatch, good_reads
):
    def get_badly(location, archive, **options):
        if next(reads) < good_reads:
            return get(location, archive, **options)
        return b"other bytes"

    def fail(*_, **__):
        raise Unreachable("it is down")

    get, reads, before = outside.get, count(), rows(small_store, "SELECT * FROM commits")
    monkeypatch.setattr(outside, "get", get_badly)
    assert "did not give back" in archive(small_store, to=folder).stopped
    monkeypatch.setattr(outside, "get", fail)
    assert archive(small_store, to=folder).stopped == "it is down"
    assert len(ranges(small_store)) == good_reads
    assert rows(small_store, "SELECT * FROM commits") == before

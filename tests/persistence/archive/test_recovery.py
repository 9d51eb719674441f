"""Backups of a store with archives, and archives that are damaged or missing."""

import asyncio
import shutil

import pytest

from persistence.backup.files import back_up
from persistence.db.database import Access, Database
from persistence.errors import Damaged
from persistence.rooms import recordings
from persistence.streams import log, tail
from persistence.streams.replay import replay_of
from rules.hero.commands import GrantXp, Restore
from rules.room.commands import Leave
from tests.persistence.archive.support import (
    archive,
    forget_what_was_read,
    portrait,
    portrait_of_original,
    problems,
    ranges,
    whole_log,
)
from tests.support.game import game_on, on_virtual_time
from tests.support.stores import damage, rows

FIRST = "stream = 'room-long' AND first_version = 1"
HARMS = {
    "changed": (f"UPDATE archives SET blob = hash WHERE {FIRST}", "does not match its checksum"),
    "wrong row": (f"UPDATE archives SET earliest = 0 WHERE {FIRST}", "is not what its row"),
    "lost row": (f"DELETE FROM archives WHERE {FIRST}", "the commit is missing"),
    "lost rows": ("DELETE FROM archives WHERE stream = 'room-long'", "the commit is missing"),
    "lost id": ("DELETE FROM archived_commands WHERE command_id = 'start1'", "lacks"),
}


def without_txids(log):
    return [(position.id, row) for position, row in log]


def lose_file(folder, name):
    [file] = folder.rglob(f"{name}*")
    file.unlink()
    forget_what_was_read()
    return file


@pytest.mark.parametrize(("kind", "into"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_backup_holds_the_outside_archives_and_restores_to_the_same_log(
    store, into, folder, tmp_path, sagwan, postgres, db
):
    before = whole_log(store)
    archive(store, to=folder)
    assert sagwan("backup", tmp_path / "b", "--db", store).status == 0
    shutil.rmtree(folder)
    restored = db if into == "sqlite" else postgres.new_database()
    [told] = sagwan("restore", tmp_path / "b", "--db", restored, "--json").lines
    assert told["commits"] == len(before)
    assert without_txids(whole_log(restored)) == without_txids(before)
    assert problems(restored) == []
    assert archive(restored, to=folder).moved == 6
    assert problems(store) == []  # The files have the names that they had.


def test_a_restored_store_gives_no_archived_id_to_a_new_commit(either_db, tmp_path, sagwan):
    @on_virtual_time
    async def play(db, room_id):
        async with game_on(db) as game:
            if room_id is None:
                await game.do("hero-h1", GrantXp(1))
            else:
                await game.new_room(1)
                await game.do("room-r", Leave("p1"))
                await asyncio.sleep(1)

    original = str(tmp_path / "original.db")
    play(db=original, room_id="r")
    damage(original, "UPDATE commits SET id = id + 1000 WHERE stream = 'room-r'")
    damage(original, "UPDATE projection_progress SET id = 2000")
    archive(original)
    back_up(original, tmp_path / "b")
    assert sagwan("restore", tmp_path / "b", "--db", either_db).status == 0
    play(db=either_db, room_id=None)
    *_, (closing, _), (granting, row) = whole_log(either_db)
    assert (row.stream, granting.id) == ("hero-h1", closing.id + 1)


def test_a_backup_can_leave_outside_archives_where_they_are(small_store, folder, tmp_path, sagwan):
    archive(small_store, to=folder)
    backup = tmp_path / "b"
    assert sagwan("backup", backup, "--no-outside-archives", "--db", small_store).status == 0
    assert rows(backup, "SELECT count(blob), count(location) FROM archives") == [(0, 6)]
    assert whole_log(str(backup)) == whole_log(small_store)

    file = lose_file(folder, "room-lobby")
    run = sagwan("backup", tmp_path / "lacking", "--db", small_store)
    assert (run.status, f"{file} is missing" in run.err) == (1, True)
    assert rows(tmp_path / "lacking", "SELECT count(blob) FROM archives") == [(5,)]


def test_a_missing_archive_is_named_and_costs_only_its_own_match(small_store, folder):
    @on_virtual_time
    async def play_on():
        async with game_on(small_store) as game:
            assert (await game.do("room-long", Leave("p1"))).closed

    archive(small_store, to=folder)
    file = lose_file(folder, "room-long.1-")
    [finding] = problems(small_store)
    assert (finding.stream, finding.version) == ("room-long", 1)
    assert finding.problem == f"its archive {file} is missing"

    [(_, lost), _] = ranges(small_store)["room-long"]
    with Database(small_store, Access.READ) as database, database.reading() as connection:
        with pytest.raises(Damaged, match="is missing"):
            recordings.page_of(connection, "long-1")
        assert recordings.page_of(connection, "long-2").ended
        named = []
        rest = [row for _, row in tail.walk(connection, on_damage=named.append)]
        assert [one.problem for one in named] == [finding.problem]
        assert min(row.version for row in rest if row.stream == "room-long") == lost + 1
    play_on()


@pytest.mark.parametrize(
    ("kind", "harm", "is_backup_archived"),
    [
        *(("sqlite", harm, number % 2) for number, harm in enumerate(HARMS)),
        ("postgresql", "changed", True),
    ],
)
def test_repair_puts_back_what_a_backup_has_in_either_form(
    store, harm, is_backup_archived, tmp_path, sagwan
):
    before, (statement, problem) = whole_log(store), HARMS[harm]
    if is_backup_archived:
        archive(store)
    back_up(store, tmp_path / "b")
    archive(store)
    archived = ranges(store)
    damage(store, statement)
    run = sagwan("repair", "--from", tmp_path / "b", "--db", store, "--json")
    [step] = run.lines
    assert (run.status, step["stream"], step["result"]) == (0, "room-long", "repaired")
    assert problem in step["problem"]
    assert (whole_log(store), problems(store)) == (before, [])
    archive(store)
    assert (whole_log(store), ranges(store)) == (before, archived)


def test_a_missing_file_is_put_back_by_a_repair_and_the_next_run(
    small_store, played, folder, tmp_path, sagwan
):
    archive(small_store, to=folder)
    back_up(small_store, tmp_path / "b")
    file = lose_file(folder, "boss-raid-1")
    [step] = sagwan("repair", "--from", tmp_path / "b", "--db", small_store, "--json").lines
    assert step["detail"] == "remade 1 archive"
    assert (archive(small_store, to=folder).moved, file.exists()) == (1, True)
    assert portrait(small_store) == portrait_of_original(played("sqlite"))


def test_a_lossy_repair_keeps_the_earlier_matches_and_a_heros_progress(store, folder, sagwan):
    @on_virtual_time
    async def restore_the_hero():
        async with game_on(store) as game:
            assert (await game.do("hero-h4", Restore())).player_id == "p4"

    archive(store, to=folder)
    first, (second, _) = ranges(store)["room-long"]
    lose_file(folder, f"room-long.{second}-"), lose_file(folder, "hero-h4")
    run = sagwan("repair", "--db", store)
    assert (run.status, f"back to version {second - 1}" in run.out) == (1, True)
    assert "but no progress" in run.out
    assert sagwan("repair", "--accept-loss", "all", "--db", store).status == 0
    assert (ranges(store)["room-long"], problems(store)) == ([first], [])
    restore_the_hero()
    assert not archive(store).skipped
    assert (len(ranges(store)["room-long"]), problems(store)) == (2, [])
    with Database(store, Access.READ) as database, database.reading() as connection:
        assert recordings.page_of(connection, "long-1").ended
        assert replay_of(connection, "room-long").state.closed
        assert log.read(connection, "room-long", second - 1, 1)[0].events == ()

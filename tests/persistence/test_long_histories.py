"""Keyframes and stays: they make a read's cost independent of the past, and are only a cache."""

import asyncio
import dataclasses
import lzma
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from actors.runtime.receipts import recall
from benchmarks.history import FIGHT, Veteran, reads_of, record
from events.times import to_iso
from persistence.backup.files import back_up
from persistence.backup.restore import restore
from persistence.db import migrate
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.errors import Damaged
from persistence.game.history import history
from persistence.game.models import HERO
from persistence.integrity import quarantine
from persistence.rooms.recordings import page_of
from persistence.streams import backfill, keyframes
from persistence.streams.replay import replay
from persistence.streams.rows import Cause
from rules.hero.commands import GrantXp
from tests.support.builtin import MODELS
from tests.support.game import game_on, on_virtual_time
from tests.support.stores import connected, damage, findings, rows, spoil

READS = (
    "history --since",
    "finding a rematch",
    "a page of a match",
    "audit",
    "10 resends, hero",
    "10 resends, room",
)


@pytest.fixture(scope="module")
def veterans(tmp_path_factory):
    """A store, and one ten times as long, with keyframes every 20 commits."""
    played, made = record(dataclasses.replace(FIGHT, max_seconds=6)), []
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("hero", "room"):
            patch.setattr(MODELS[kind], "snapshot_every", 4)
        for matches in (4, 40):
            path = str(tmp_path_factory.mktemp("veteran") / "store.db")
            with Database(path, Access.WRITE) as database:
                (veteran := Veteran(played, matches)).store(database)
            made.append((path, veteran))
    return made


@pytest.fixture
def store(veterans, db):
    return str(shutil.copy(veterans[0][0], db))


def steps_of(db, read):
    """Of SQLite's virtual machine."""
    steps = []
    with Database(db, Access.READ) as database, database.reading() as connection:
        assert read(connection)
        connection.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 10)
        read(connection)
    return len(steps)


@pytest.mark.parametrize("name", READS)
def test_a_read_does_no_more_work_in_a_history_ten_times_as_long(veterans, name):
    short, long = (steps_of(db, reads_of(veteran)[name]) for db, veteran in veterans)
    assert long < 2 * short


def test_a_match_that_the_projections_lack_is_found_from_the_rooms_end(veterans, tmp_path):
    steps = []
    for number, (db, veteran) in enumerate(veterans):
        copy = str(shutil.copy(db, tmp_path / f"{number}.db"))
        damage(copy, "DELETE FROM matches")
        steps.append(steps_of(copy, reads_of(veteran)["finding a rematch"]))
    assert steps[1] < 2 * steps[0]


def answers(db, veteran):
    hero_id, stream = veteran.hero_id, veteran.stream
    with Database(db, Access.READ) as database, database.reading() as connection:
        return (
            [list(history(connection, hero_id, veteran.at * n // 5)) for n in range(1, 5)],
            [replay(connection, HERO, stream, version=v).state for v in range(1, 170, 13)],
            page_of(connection, "long-2"),
        )


@pytest.mark.parametrize(
    ("doubt", "is_damage"),
    [
        ("DELETE FROM keyframes", False),
        ("DELETE FROM stays", False),
        ("DROP TABLE keyframes", False),
        ("UPDATE keyframes SET latest = 0", True),
        ("UPDATE keyframes SET state = 'rubbish'", True),
        ("UPDATE keyframes SET version = version + 1", True),
        ("UPDATE stays SET latest = 0", True),
        ("UPDATE stays SET version = version - 9", True),
    ],
)
def test_a_doubtful_cache_changes_no_answer_and_is_repaired(
    veterans, store, sagwan, doubt, is_damage
):
    sound, veteran = veterans[0]
    damage(store, doubt)
    assert answers(store, veteran) == answers(sound, veteran)
    assert {part for _, _, part in findings(store)} == ({"snapshot"} if is_damage else set())
    if is_damage:
        assert sagwan("repair", "--db", store).status == 0
        assert findings(store) == []


def test_a_wrong_hint_of_where_a_match_begins_is_not_believed(veterans, store):
    sound, veteran = veterans[0]
    damage(store, "UPDATE matches SET first_version = 2")
    assert answers(store, veteran) == answers(sound, veteran)


def test_a_wrong_keyframe_with_a_good_checksum_is_found(veterans, store):
    stream = veterans[0][1].stream
    with Database(store, Access.WRITE) as database, database.writing() as connection:
        kept = keyframes.last(connection, HERO, stream, version=30)
        richer = replace(kept.state, character=replace(kept.state.character, sp=500))
        apply(connection, [keyframes.save(HERO, stream, kept._replace(state=richer))])
    assert findings(store) == [(stream, 20, "snapshot")]


def test_a_lossy_repair_leaves_no_cache_of_what_it_gave_up(veterans, store, sagwan):
    spoil(store, "room-r1", 5)
    assert sagwan("repair", "--db", store, "--accept-loss", "room-r1").status == 0
    assert rows(store, "SELECT * FROM keyframes WHERE stream = 'room-r1'") == []
    assert findings(store) == []


def test_the_caches_come_back_with_a_backup(veterans, either_db, tmp_path):
    sound, veteran = veterans[0]
    back_up(sound, tmp_path / "backup")
    restore(tmp_path / "backup", either_db)
    for table in ("keyframes", "stays"):
        query = f"SELECT * FROM {table}"
        assert set(rows(either_db, query)) == set(rows(sound, query)) != set()
    assert answers(either_db, veteran) == answers(sound, veteran)


@on_virtual_time
async def test_an_old_resend_starts_at_a_keyframe_which_actors_keep_across_restarts(either_db):
    for numbers in (range(100), range(100, 200)):
        async with game_on(either_db) as game:
            if not numbers.start:
                await game.new_hero()
            for number in numbers:
                await game.directory.send("hero-h1", GrantXp(1), Cause("staff:a", str(number)))
    assert rows(either_db, "SELECT version FROM keyframes") == [(160,)]
    assert findings(either_db) == []
    spoil(either_db, "hero-h1", 2)  # So that a replay from the start would fail.
    with Database(either_db, Access.READ, inline=True) as database:
        assert (await recall(database, Cause("staff:a", "170"))).state.character.xp == 171


def test_a_letter_that_cannot_be_read_does_not_break_a_history(veterans, store):
    sound, veteran = veterans[0]
    damage(store, f"INSERT INTO outbox VALUES ('{veteran.stream}', 'room-x', 1, 0, 0, 'rubbish')")
    assert answers(store, veteran) == answers(sound, veteran)


def test_the_commands_that_only_read_take_a_store_of_the_first_release_as_it_is(
    db, sagwan, tmp_path
):
    golden = Path(__file__).parents[1] / "golden" / "0.1.0.db.xz"
    Path(db).write_bytes(lzma.decompress(golden.read_bytes()))
    [(at,)] = rows(db, "SELECT at FROM commits WHERE stream = 'room-r3' AND version = 80")
    [(fighter,)] = rows(db, "SELECT min(hero_id) FROM match_players WHERE room_id = 'r3'")
    backup, then = str(tmp_path / "backup"), to_iso(at)
    assert sagwan("backup", backup, "--db", db).status == 0
    for store in (db, backup):
        for command in (
            ("verify",),
            ("show", fighter, "--at", then),
            ("diff", fighter, "--since", then),
            ("search", fighter),
            ("status",),
        ):
            run = sagwan(*command, "--db", store)
            assert (run.status, bool(run.out)) == (0, True), run
        assert len(sagwan("audit", "r3-1", "--json", "--db", store).lines) == 12
        whole = sagwan("history", fighter, "--json", "--db", store).lines
        later = sagwan("history", fighter, "--since", then, "--json", "--db", store).lines
        assert [] != later == [line for line in whole if line["at"] >= then] != whole
        with connected(store) as connection:
            assert migrate.known_revision(connection) == migrate.OLDEST_READABLE


def test_a_restore_drops_bad_caches(store, tmp_path):
    damage(store, "UPDATE keyframes SET latest = 0", "UPDATE stays SET latest = 0")
    back_up(store, tmp_path / "backup")
    restore(tmp_path / "backup", target := str(tmp_path / "new.db"))
    assert findings(target) == []


@pytest.fixture
def close_keyframes(monkeypatch):
    """As in `veterans`."""
    for model in (MODELS["hero"], MODELS["room"]):
        monkeypatch.setattr(model, "snapshot_every", 4)


def caches_of(db):
    return [set(rows(db, f"SELECT * FROM {table}")) for table in ("keyframes", "stays")]


def without_caches(db):
    """As the first release leaves a store."""
    damage(db, "DELETE FROM keyframes", "DELETE FROM stays")
    return db


def test_a_restore_gives_an_earlier_releases_streams_their_caches(store, tmp_path, close_keyframes):
    written = caches_of(store)
    assert all(written)
    back_up(without_caches(store), tmp_path / "backup")
    restore(tmp_path / "backup", target := str(tmp_path / "new.db"))
    assert caches_of(target) == written


def test_a_rebuild_makes_an_upgraded_stores_reads_short(
    veterans, tmp_path, sagwan, close_keyframes
):
    stores = [
        (without_caches(str(shutil.copy(db, tmp_path / f"{veteran.at}.db"))), veteran)
        for db, veteran in veterans
    ]

    def growth():
        for name in ("history --since", "10 resends, hero", "10 resends, room"):
            short, long = (steps_of(db, reads_of(veteran)[name]) for db, veteran in stores)
            yield long / short

    assert min(growth()) > 2
    for db, _ in stores:
        assert sagwan("rebuild", "--db", db).status == 0
    assert max(growth()) < 2


async def test_a_rebuild_makes_the_caches_of_a_stream_that_is_being_written(
    serve, sagwan, either_db, close_keyframes, monkeypatch
):
    monkeypatch.setattr(MODELS["hero"], "snapshot_every", 4)
    site = await serve(db=either_db)
    hero_id = (await site.player()).hero_id
    for _ in range(45):
        await site.grant(hero_id, 1)
    without_caches(either_db)
    rebuild = asyncio.create_task(asyncio.to_thread(sagwan, "rebuild", "--db", either_db))
    while not rebuild.done():
        await site.grant(hero_id, 1)
    assert (await rebuild).status == 0
    [(last,)] = rows(either_db, f"SELECT version FROM heads WHERE stream = 'hero-{hero_id}'")
    kept = rows(either_db, "SELECT version FROM keyframes ORDER BY version")
    assert kept == [(version,) for version in range(20, last + 1, 20)]
    assert await asyncio.to_thread(findings, either_db) == []


@pytest.mark.parametrize("is_known", [False, True])
def test_a_rebuild_makes_no_caches_for_a_damaged_stream(
    veterans, store, sagwan, close_keyframes, is_known
):
    hero, (all_keyframes, all_stays) = veterans[0][1].stream, caches_of(store)
    if is_known:
        with Database(store, Access.WRITE) as database, database.writing() as connection:
            apply(connection, quarantine.impose(Damaged(hero, 50, "found earlier"), 0))
    else:
        spoil(store, hero, 50)
    assert sagwan("rebuild", "--db", without_caches(store)).status == 1
    assert caches_of(store) == [{row for row in all_keyframes if row[0] != hero}, all_stays]


async def test_no_cache_is_written_for_commits_that_went_away_meanwhile(store, monkeypatch):
    with Database(without_caches(store), Access.WRITE) as database:
        write = database.write

        def after_a_failover(*call):
            damage(store, "DELETE FROM commits WHERE version > 5")
            return write(*call)

        monkeypatch.setattr(database, "write", after_a_failover)
        monkeypatch.setattr(backfill, "wanting", lambda _: ["room-r1"])
        await backfill.run(database)
    assert rows(store, "SELECT max(version) FROM commits") == [(5,)]
    assert caches_of(store) == [set(), set()]

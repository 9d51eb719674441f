import asyncio
import errno
import os
import stat

import pytest

from persistence.backup import files, tables
from persistence.backup.restore import restore
from persistence.db import migrate
from persistence.errors import StoreError
from sagwan import game
from tests.support.stores import connected, damage, findings, rows, spoil
from tests.support.waiting import until

ENDED_SESSIONS = "SELECT 1 FROM commits WHERE events LIKE '%SessionEnded%'"


def everything(db):
    found = {name: rows(db, f"SELECT * FROM {name}") for name in files.tables_to_copy()}
    found["commits"] = rows(db, "SELECT id, stream, version, hash, events, packed FROM commits")
    del found["settings"]
    return {name: sorted(table, key=repr) for name, table in found.items()}


async def test_a_live_store_moves_to_postgresql_and_back_and_play_goes_on(
    serve, db, postgres, beside, tmp_path
):
    site = await serve()
    player = await site.player(xp=500, name="붉은도끼")
    for number, target in enumerate([postgres.new_database(), str(tmp_path / "back.db")]):
        file = tmp_path / f"{number}.backup"
        await player.socket.close()
        await until(lambda db=db, number=number: len(rows(db, ENDED_SESSIONS)) > number)
        assert (await beside("backup", file, db=db)).status == 0
        await site.stop()
        assert (await beside("restore", file, db=target)).status == 0
        assert everything(target) == everything(db)
        assert rows(target, "SELECT xp FROM heroes") == [(500 + number,)]

        site, db = await serve(db=target), target
        player = await site.connect(player)
        assert player.welcome["heroes"][0]["name"] == "붉은도끼"
        await site.grant(player.hero_id, 1)
    await site.stop()
    ids, streams, versions = zip(
        *rows(db, "SELECT id, stream, version FROM commits ORDER BY txid, id"), strict=True
    )
    assert ids == tuple(range(1, 12))
    assert [n for n, of in zip(versions, streams, strict=True) if "hero" in of] == [1, 2, 3, 4]
    assert rows(db, "SELECT xp FROM heroes") == [(502,)]
    assert findings(db) == []


async def test_a_backup_is_of_one_moment_and_holds_up_no_commit(either_db, serve, tmp_path):
    site = await serve(db=either_db)
    player, loop, granted = await site.player(), asyncio.get_running_loop(), []

    def grant_meanwhile(_done, _total):
        grant = asyncio.run_coroutine_threadsafe(site.grant(player.hero_id, 1), loop)
        granted.append(grant.result(30))

    await asyncio.to_thread(files.back_up, either_db, tmp_path / "b", grant_meanwhile)
    assert len(granted) > 3
    assert rows(tmp_path / "b", "SELECT version FROM heads WHERE stream LIKE 'hero-%'") == [(1,)]
    assert findings(tmp_path / "b") == []


def test_a_backup_is_one_private_file_and_overwrites_nothing(small_store, tmp_path, sagwan):
    (folder := tmp_path / "backups").mkdir()
    assert sagwan("backup", folder / "b", "--db", small_store).status == 0
    written = (folder / "b").read_bytes()
    assert sagwan("verify", "--db", folder / "b").status == 0
    again = sagwan("backup", folder / "b", "--db", small_store)
    assert (again.status, (folder / "b").read_bytes()) == (1, written)
    assert "exists already" in again.err
    assert [stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()] == [0o600]


def test_a_backup_that_is_interrupted_leaves_nothing(small_store, tmp_path):
    def interrupt(_done, _total):
        raise KeyboardInterrupt

    (folder := tmp_path / "backups").mkdir()
    with pytest.raises(KeyboardInterrupt):
        files.back_up(small_store, folder / "b", interrupt)
    assert list(folder.iterdir()) == []


def test_a_backup_whose_folder_cannot_be_synced_leaves_nothing(small_store, tmp_path, monkeypatch):
    def fail(_folder):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    monkeypatch.setattr(files, "sync_folder", fail)
    (folder := tmp_path / "backups").mkdir()
    with pytest.raises(StoreError, match="Input/output error"):
        files.back_up(small_store, folder / "b")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        (lambda data: data.replace(b"h2p2", b"h2p3"), "checksum does not match"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[: 4096 * 20], "malformed"),
        (lambda data: b"id,class,level", "not a Sagwan backup"),
    ],
)
def test_a_spoiled_file_is_refused_and_makes_no_store(spoiled, words, backup, tmp_path, sagwan):
    (file := tmp_path / "b").write_bytes(spoiled(backup.read_bytes()))
    run = sagwan("restore", file, "--db", tmp_path / "new.db")
    assert run.status == 1
    assert words in run.err
    assert list(tmp_path.iterdir()) == [file]


def test_verify_checks_a_backups_checksum_too(backup, tmp_path, sagwan):
    (file := tmp_path / "b").write_bytes(backup.read_bytes().replace(b"store_id", b"store_ix"))
    run = sagwan("verify", "--db", file)
    assert (run.status, run.out) == (1, "")
    assert "checksum does not match" in run.err


def test_a_backup_can_be_searched_and_a_query_is_told_to_restore_it(backup, sagwan):
    assert sagwan("search", "h2", "--json", "--db", backup).lines[0]["hero"]["xp"] == 500
    run = sagwan("query", "SELECT * FROM heroes", "--db", backup)
    assert (run.status, "rebuild" in run.err) == (1, False)
    assert f"`sagwan restore {backup} --db new.db`" in run.err


def test_the_only_backup_is_restored_by_way_of_a_repaired_copy(small_store, tmp_path, sagwan):
    spoil(small_store, "hero-h2", 3)
    files.back_up(small_store, copy := tmp_path / "copy")
    assert "on a copy" in sagwan("verify", "--db", copy).out
    assert sagwan("repair", "--accept-loss", "all", "--db", copy).status == 0
    assert sagwan("verify", "--db", copy).status == 0
    files.back_up(str(copy), tmp_path / "mended")
    assert sagwan("restore", tmp_path / "mended", "--db", tmp_path / "new.db").status == 0


def test_a_backup_of_a_damaged_log_is_refused_but_a_bad_snapshot_is_dropped(small_store, tmp_path):
    damage(small_store, "UPDATE snapshots SET state = '{}'")
    files.back_up(small_store, tmp_path / "cache")
    restore(tmp_path / "cache", target := str(tmp_path / "new.db"))
    assert findings(target) == []
    spoil(small_store, "hero-h2", 3)
    files.back_up(small_store, tmp_path / "log")
    with pytest.raises(StoreError, match="hero-h2 at version 3"):
        restore(tmp_path / "log", str(tmp_path / "other.db"))


def test_only_an_empty_store_is_restored_into(store, backup):
    before = everything(store)
    with pytest.raises(StoreError, match="not empty"):
        restore(backup, store)
    assert everything(store) == before


async def test_a_restore_that_fails_half_way_leaves_the_store_empty(
    either_db, serve, backup, monkeypatch
):
    await (await serve(db=either_db)).stop()
    before, write = everything(either_db), tables._write

    def fail_late(target, into, some):
        if into.name == "roster":
            raise OSError("the disk is full")
        write(target, into, some)

    with monkeypatch.context() as patch:
        patch.setattr(tables, "_write", fail_late)
        with pytest.raises(OSError, match="full"):
            restore(backup, either_db)
    assert everything(either_db) == before
    assert restore(backup, either_db) == len(rows(backup, "SELECT id FROM commits"))


def test_a_store_of_the_first_revision_is_backed_up_and_restored(small_store, tmp_path, sagwan):
    with connected(old := tmp_path / "old.db") as target, connected(small_store) as source:
        migrate.upgrade(target, migrate.revisions()[0])
        tables.copy(source, target, tables.tables_of(target), lambda *_: None)
    assert sagwan("backup", tmp_path / "b", "--db", old).status == 0
    written = (tmp_path / "b").read_bytes()
    assert sagwan("restore", tmp_path / "b", "--db", tmp_path / "new.db").status == 0
    # Such a store lists no seats of the past, and may hold data of all of the first release's game.
    features = sorted((one.name,) for one in game.FEATURES if one is not game.village)
    upgraded = {"stream_players": [], "features": features}
    assert everything(tmp_path / "new.db") == everything(small_store) | upgraded
    spoil(small_store, "hero-h2", 3)
    assert sagwan("repair", "--from", tmp_path / "b", "--db", small_store).status == 0
    assert (tmp_path / "b").read_bytes() == written


def test_a_backup_from_before_a_move_still_repairs_in_the_logs_order(postgres, tmp_path, sagwan):
    first, second = postgres.new_database(), postgres.new_database()
    (roster := tmp_path / "two.csv").write_text("id,class,level\na,mage,2\nb,mage,3")
    sagwan("import", roster, "--db", first)
    files.back_up(first, tmp_path / "b")
    restore(tmp_path / "b", second)
    before = rows(second, "SELECT * FROM commits ORDER BY txid, id")
    spoil(second, "hero-a", 1)
    assert sagwan("repair", "--from", tmp_path / "b", "--db", second).status == 0
    assert rows(second, "SELECT * FROM commits ORDER BY txid, id") == before

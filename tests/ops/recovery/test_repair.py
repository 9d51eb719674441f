import json

import psycopg
import pytest
from msgspec.structs import replace
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from events.base import Commit
from events.hero import XpGained
from ops.content import builtin
from persistence.backup.restore import restore
from persistence.db.changes import apply
from persistence.db.database import Access, Database
from persistence.game.models import HERO
from persistence.integrity.verify import examine, verify
from persistence.streams import log, snapshots
from persistence.streams.rows import Row, seal
from tests.support.stores import connected, damage, findings, rows, spoil, whole_log

H2 = "WHERE stream = 'hero-h2'"
ROOM = "WHERE stream = 'room-r'"
DAMAGE = {
    "a changed byte": (
        [f"UPDATE commits SET events = replace(events, '100', '900') {H2} AND version = 3"],
        ("hero-h2", 3),
    ),
    "a changed hash": ([f"UPDATE commits SET hash = 'x' {H2} AND version = 6"], ("hero-h2", 6)),
    "a missing commit": ([f"DELETE FROM commits {H2} AND version = 2"], ("hero-h2", 2)),
    "a lost tail": ([f"DELETE FROM commits {H2} AND version > 4"], ("hero-h2", 5)),
    "a lost head": ([f"DELETE FROM heads {H2}"], ("hero-h2", 6)),
    "a wrong head": ([f"UPDATE heads SET hash = 'x' {H2}"], ("hero-h2", 6)),
    "a lost tail and head": (
        [f"DELETE FROM commits {H2} AND version > 4", f"DELETE FROM heads {H2}"],
        ("hero-h2", 4),
    ),
    "a lost hero": ([f"DELETE FROM commits {H2}", f"DELETE FROM heads {H2}"], ("hero-h2", 1)),
    "a lost room": (
        [f"DELETE FROM {table} {ROOM}" for table in ("commits", "heads", "snapshots")],
        ("room-r", 1),
    ),
    "a changed version": (
        [f"UPDATE commits SET version = 999 {H2} AND version = 3"],
        ("hero-h2", 3),
    ),
    "a changed stream": (
        [f"UPDATE commits SET stream = 'xero-h2' {H2} AND version = 3"],
        ("hero-h2", 3),
    ),
    "a packed tick": (
        [f"UPDATE commits SET packed = 'oops' {ROOM} AND version = 4"],
        ("room-r", 4),
    ),
    "behind a snapshot": (
        ["UPDATE commits SET t = 1 WHERE stream = 'hero-h1' AND version = 2"],
        ("hero-h1", 2),
    ),
}


def results(run):
    return [(line["stream"], line["result"]) for line in run.lines]


def test_every_kind_of_damage_is_named_and_put_back_to_the_byte(store, backup, sagwan):
    before = whole_log(store)
    assert findings(store) == []
    for kind, (statements, place) in DAMAGE.items():
        damage(store, *statements)
        run = sagwan("repair", "--from", backup, "--json", "--db", store)
        assert (run.status, run.lines[0]["stream"], run.lines[0]["version"]) == (0, *place), kind
        assert whole_log(store) == before, kind
    assert findings(store) == []
    with pytest.raises(DBAPIError, match="append-only"), connected(store) as connection:
        connection.exec_driver_sql("DELETE FROM commits")


@pytest.mark.parametrize("kind", DAMAGE)
def test_with_no_backup_an_accepted_loss_leaves_a_clean_store(kind, small_store, sagwan):
    damage(small_store, *DAMAGE[kind][0])
    assert sagwan("repair", "--accept-loss", "all", "--db", small_store).status == 0
    assert findings(small_store) == []
    assert sagwan("history", "h3", "--db", small_store).status == 0


@pytest.mark.parametrize("junk", ["'junk'", "x'ff00'", "-1.5"])
def test_junk_in_any_column_is_found_and_put_right(junk, small_store, backup, sagwan):
    before = whole_log(small_store)
    changes = [
        f"UPDATE commits SET {column} = {junk} {ROOM} AND version = {version}"
        for version, column in enumerate(Row._fields, 1)
    ]
    for version, change in reversed(list(enumerate(changes, 1))):
        damage(small_store, change)
        with Database(small_store, Access.READ) as database, database.reading() as connection:
            assert [found.version for found in examine(connection, "room-r")] == [version], change
    damage(small_store, f"UPDATE heads SET version = {junk} {H2}")
    assert sagwan("repair", "--from", backup, "--db", small_store).status == 0
    assert (findings(small_store), whole_log(small_store)) == ([], before)


def test_verify_prints_a_line_for_a_finding_and_writes_nothing(small_store, sagwan):
    spoil(small_store, "hero-h2", 3)
    run = sagwan("verify", "--json", "--db", small_store)
    found = {"stream": "hero-h2", "version": 3, "problem": "its hash does not match", "part": "log"}
    assert (run.status, run.lines) == (1, [found])
    assert rows(small_store, "SELECT * FROM quarantine") == []


@pytest.mark.parametrize("command", [["verify"], ["repair"], ["backup", "new.backup"]])
def test_no_store_is_made_by_looking_at_one(command, tmp_path, sagwan, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = sagwan(*command)
    assert run.status == 1
    assert "there is no store" in run.err
    assert list(tmp_path.iterdir()) == []


def test_caches_heal_from_the_log(store, sagwan):
    sagwan("rebuild", "--db", store)
    damage(
        store,
        "UPDATE snapshots SET state = replace(state, 'warrior', 'mage') WHERE stream = 'hero-h1'",
        "INSERT INTO snapshots VALUES ('hero-nobody', 7, '{}', 'x')",
        "UPDATE heroes SET level = 99 WHERE hero_id = 'h2'",
        "DELETE FROM roster WHERE hero_id = 'h3'",
        f"UPDATE heads SET version = 60 {ROOM}",
    )
    assert {(stream, part) for stream, _, part in findings(store)} == {
        ("hero-h1", "snapshot"),
        ("hero-nobody", "snapshot"),
        ("hero-h2", "projection"),
        ("hero-h3", "roster"),
        ("room-r", "log"),
    }
    before = whole_log(store)
    assert sagwan("repair", "--db", store).status == 0
    assert (findings(store), whole_log(store)) == ([], before)


@pytest.mark.parametrize(
    "wipe", ["DELETE FROM projection_progress", "DROP TABLE projection_cursors"]
)
def test_the_projectors_own_tables_heal_too(wipe, small_store, sagwan):
    damage(small_store, "DELETE FROM heroes", wipe)
    assert findings(small_store) == [("", 0, "projection")]
    assert sagwan("repair", "--db", small_store).status == 0
    assert (findings(small_store), rows(small_store, "SELECT count(*) FROM heroes")) == ([], [(3,)])


def test_progress_runs_on_through_the_check_of_the_projections(small_store):
    steps = []
    with Database(small_store, Access.READ) as database:
        list(verify(database, lambda *step: steps.append(step)))
    # A content version, the logs of four streams, and then their projections.
    assert sorted(set(steps)) == [(1, 9), (5, 9), (9, 9)]


def test_show_does_not_take_a_lost_hero_for_one_that_never_was(small_store, sagwan):
    damage(small_store, *DAMAGE["a lost hero"][0])
    assert "the whole stream is lost" in sagwan("show", "h2", "--db", small_store).err


def test_a_wrong_snapshot_with_a_good_checksum_is_found(small_store, sagwan):
    with Database(small_store, Access.WRITE) as database, database.writing() as connection:
        hero, head = snapshots.load(connection, HERO, "hero-h1")
        richer = replace(hero, character=replace(hero.character, sp=500))
        apply(connection, [snapshots.save(HERO, "hero-h1", richer, head)])
    assert findings(small_store) == [("hero-h1", 32, "snapshot")]
    assert results(sagwan("repair", "--json", "--db", small_store)) == [("hero-h1", "repaired")]


def test_a_snapshot_of_another_release_is_no_damage(small_store, monkeypatch):
    monkeypatch.setattr(HERO, "shape", b"the shape of a later release")
    assert findings(small_store) == []


def test_a_commit_that_was_changed_and_hashed_again_is_replaced(small_store, backup, sagwan):
    before = whole_log(small_store)
    with connected(small_store) as connection:
        previous = log.head_at(connection, "hero-h2", 2)
    forged = seal(Commit("hero-h2", 3, 1, None, (XpGained(9, 9, "staff"),)), previous, "0", None)
    change = f"UPDATE commits SET at=1, content=0, hash=:hash, events=:events {H2} AND version=3"
    damage(small_store, change, hash=forged.hash, events=forged.events)
    assert findings(small_store) == [("hero-h2", 4, "log")]
    assert sagwan("repair", "--from", backup, "--db", small_store).status == 0
    assert whole_log(small_store) == before


def test_without_consent_a_loss_is_only_described(small_store, sagwan):
    spoil(small_store, "hero-h2", 4)
    before = whole_log(small_store)
    run = sagwan("repair", "--accept-loss", "hero-h1", "--db", small_store)
    assert run.status == 1
    assert "would lose versions 4 to 6, back to the level 3 warrior with 200 XP" in run.out
    assert run.err == ""
    assert whole_log(small_store) == before
    assert rows(small_store, "SELECT stream, version FROM quarantine") == [("hero-h2", 4)]


def test_a_lossy_repair_keeps_the_rows_aside_and_uses_no_version_again(store, sagwan):
    spoil(store, "hero-h2", 4)
    assert sagwan("repair", "--accept-loss", "hero-h2", "--db", store).status == 0
    assert rows(store, f"SELECT version FROM commits {H2} ORDER BY 1") == [(1,), (2,), (3,), (7,)]
    aside = [json.loads(fields) for (fields,) in rows(store, "SELECT fields FROM set_aside")]
    assert sorted(row["version"] for row in aside) == [4, 5, 6]
    last = sagwan("history", "h2", "--json", "--db", store).lines[-1]["event"]
    assert (last["type"], last["lostFrom"], last["lostTo"]) == ("Recovered", 4, 6)
    hero = sagwan("show", "h2", "--json", "--db", store).lines[0]
    assert (hero["xp"], hero["version"]) == (200, 7)
    assert "5 was lost in a repair" in sagwan("show", "h2", "--version", 5, "--db", store).err
    assert "newest version is 7" in sagwan("show", "h2", "--version", 8, "--db", store).err
    assert rows(store, "SELECT xp FROM heroes WHERE hero_id = 'h2'") == [(200,)]
    assert findings(store) == []


def test_an_old_backup_does_not_undo_a_lossy_repair(small_store, backup, sagwan):
    spoil(small_store, "hero-h2", 4)
    sagwan("repair", "--accept-loss", "all", "--db", small_store)
    recovered = whole_log(small_store)
    spoil(small_store, "hero-h2", 2)
    assert sagwan("repair", "--from", backup, "--db", small_store).status == 0
    assert whole_log(small_store) == recovered


@pytest.mark.parametrize("version", [1, 5])
def test_a_snapshot_beyond_the_damage_saves_a_heros_progress(version, small_store, sagwan):
    spoil(small_store, "hero-h1", version)
    assert "but no progress" in sagwan("repair", "--accept-loss", "all", "--db", small_store).out
    assert sagwan("show", "h1", "--json", "--db", small_store).lines[0]["xp"] == 4000
    assert rows(small_store, "SELECT xp FROM heroes WHERE hero_id = 'h1'") == [(4000,)]
    assert findings(small_store) == []


def test_a_backup_of_another_store_is_refused(small_store, tmp_path, sagwan):
    Database(other := str(tmp_path / "other.db"), Access.WRITE).close()
    sagwan("backup", tmp_path / "other.backup", "--db", other)
    spoil(small_store, "hero-h2", 3)
    run = sagwan("repair", "--from", tmp_path / "other.backup", "--db", small_store)
    assert run.status == 1
    assert "another store" in run.err


def test_a_backup_that_holds_the_same_damage_mends_nothing(small_store, tmp_path, sagwan):
    spoil(small_store, "hero-h2", 3)
    before = whole_log(small_store)
    sagwan("backup", tmp_path / "late.backup", "--db", small_store)
    run = sagwan("repair", "--from", tmp_path / "late.backup", "--json", "--db", small_store)
    assert (run.status, results(run)) == (1, [("hero-h2", "remains")])
    assert whole_log(small_store) == before


def test_erased_text_does_not_come_back(db, tmp_path, sagwan):
    (roster := tmp_path / "one.csv").write_text("id,externalId,name,class,level\nh2,me,Mina,mage,3")
    sagwan("import", roster, "--db", db)
    sagwan("backup", tmp_path / "b", "--db", db)
    damage(db, "DELETE FROM personal", "UPDATE players SET login = NULL", "DELETE FROM commits")
    assert sagwan("repair", "--from", tmp_path / "b", "--db", db).status == 0
    assert sagwan("show", "h2", "--json", "--db", db).lines[0]["name"] is None
    assert rows(db, "SELECT login FROM players") == [(None,)]


def test_an_old_content_version_comes_back_from_a_backup_or_is_given_up(
    small_store, backup, sagwan, monkeypatch
):
    stream = f"content-{builtin().version}"
    monkeypatch.setattr(
        "ops.command_line.lookup.builtin", lambda _: replace(builtin(), version="0" * 12)
    )
    spoiling = f"UPDATE contents SET content = '[]' WHERE version = '{builtin().version}'"
    for remedy in (["--from", backup], ["--accept-loss", stream]):
        damage(small_store, spoiling)
        assert findings(small_store) == [(stream, 0, "content")]
        assert sagwan("repair", "--db", small_store).status == 1
        assert sagwan("repair", *remedy, "--db", small_store).status == 0
        assert findings(small_store) == []


def test_the_owner_of_the_tables_needs_no_superuser(postgres, backup, sagwan):
    url = make_url(admin := postgres.new_database())
    with psycopg.connect(admin, autocommit=True) as connection:
        connection.execute("CREATE ROLE mere_owner LOGIN")
        connection.execute(f"ALTER DATABASE {url.database} OWNER TO mere_owner")
    restore(backup, owner := str(url.set(username="mere_owner")))
    spoil(admin, "hero-h2", 3)
    assert sagwan("repair", "--from", backup, "--db", owner).status == 0
    assert findings(owner) == []

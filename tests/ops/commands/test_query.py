import asyncio
import csv
import io
import json
import sys
from pathlib import Path

import pyarrow.parquet
import pytest
from sqlalchemy import text

from persistence.db.database import Access, Database
from persistence.projector.drift import drifted
from persistence.projector.running import caught_up
from tests.support.damage import tamper
from tests.support.projections import append, ask, everything, filled, hero_rows, recorded

ODD = """SELECT '김민아' AS "=name", '=1+1' AS a, '+82' AS b, '-x' AS c, '@me' AS d, -5 AS e,
    'one,"two"' || char(10) || char(27) AS f, NULL AS g"""


@pytest.fixture
def store(db):
    with Database(db, Access.WRITE) as database:
        asyncio.run(filled(database, hero_rows("a", 5) + hero_rows("b", 700)))
    return db


def test_a_table_is_aligned_also_with_hangul_and_cannot_redraw_the_terminal(sagwan, store):
    sql = "-- who\nSELECT hero_id || '민아' AS who, xp, '[red]' || char(27) AS odd FROM heroes"
    run = sagwan("query", sql, "--db", store)
    assert run.out.splitlines() == [
        "who     xp  odd",
        "-----  ---  ---------",
        "a민아    5  [red]\\x1b",
        "b민아  700  [red]\\x1b",
    ]
    assert (run.status, run.err) == (0, "2 rows. Projections are up to date with the log.\n")


def test_csv_with_hangul_opens_in_excel_and_a_formula_stays_text(sagwan, store, tmp_path):
    file = tmp_path / "내보내기.csv"
    run = sagwan("query", ODD, "--db", store, "--output", file)
    assert (run.status, run.out) == (0, "")
    assert file.read_bytes().startswith(b"\xef\xbb\xbf'=name,a,b,c,d,e,f,g\r\n")
    _, row = csv.reader(io.StringIO(file.read_bytes().decode("utf-8-sig"), newline=""))
    assert row == ["김민아", "'=1+1", "'+82", "'-x", "'@me", "-5", 'one,"two"\n\x1b', ""]
    assert sagwan("query", ODD, "--db", store, "--format", "csv").out == file.read_bytes().decode()


def test_json_and_parquet_keep_values_as_they_are(sagwan, store, tmp_path):
    (line,) = sagwan("query", ODD, "--db", store, "--format", "json").lines
    assert (line["=name"], line["a"], line["e"], line["g"]) == ("김민아", "=1+1", -5, None)
    assert sagwan("query", ODD, "--db", store, "--json").lines == [line]
    file = tmp_path / "out"
    sagwan("query", ODD, "--db", store, "--format", "parquet", "--output", file)
    assert pyarrow.parquet.read_table(file).to_pylist() == [line]
    mixed = "SELECT 1 AS x UNION ALL SELECT 'a'"
    sagwan("query", mixed, "--db", store, "--format", "parquet", "--output", file)
    assert pyarrow.parquet.read_table(file).to_pydict() == {"x": ["1", "a"]}


def test_sql_from_a_file_that_windows_saved_is_read(sagwan, store, monkeypatch):
    saved = "SELECT '민아'\r\nAS who;\r\n".encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved)))
    assert sagwan("query", "-", "--db", store, "--json").lines == [{"who": "민아"}]


def test_a_refused_query_exits_1_and_leaves_the_file_alone(sagwan, store, tmp_path):
    file = tmp_path / "kept.csv"
    file.write_text("kept")
    for sql, why in (("DELETE FROM heroes", "only read"), ("SELECT lvl FROM heroes", "lvl")):
        run = sagwan("query", sql, "--db", store, "--output", file)
        assert (run.status, run.out, file.read_text()) == (1, "", "kept")
        assert why in run.err
    assert sagwan("query", "SELECT 1", "--db", store, "--output", store).status == 2
    assert sagwan("query", "SELECT 1", "--db", store, "--format", "xml").status == 2
    assert sagwan("query", "SELECT 1", "--db", store, "--output", file / "below").status == 1


def test_an_answer_that_was_cut_short_says_so_and_exits_1(sagwan, store):
    run = sagwan("query", "SELECT xp FROM heroes", "--db", store, "--json", "--max-rows", 1)
    assert (run.status, run.lines) == (1, [{"xp": 5}])
    assert "--max-rows" in run.err


def test_neither_command_creates_a_store(sagwan, db):
    assert sagwan("query", "SELECT 1", "--db", db).status == 1
    assert sagwan("rebuild", "--db", db).status == 1
    assert list(Path(db).parent.iterdir()) == []


def test_after_a_kill_query_says_how_far_behind_it_is_and_rebuild_catches_up(sagwan, either_db):
    with Database(either_db, Access.WRITE) as database:
        asyncio.run(filled(database, hero_rows("a")))
        with database.writing() as connection:
            append(connection, hero_rows("b", 1))
    count = ("query", "SELECT count(*) AS n FROM heroes", "--db", either_db, "--json")
    stale = sagwan(*count)
    assert stale.lines == [{"n": 1}]
    assert "current up to 1970-01-01T00:00:01.000Z, 2 commits behind" in stale.err
    rebuilt = sagwan("rebuild", "--db", either_db, "--json")
    assert (rebuilt.status, rebuilt.lines) == (0, [{"commits": 3, "leftOut": 0}])
    assert sagwan(*count).lines == [{"n": 2}]


async def test_a_query_straight_after_play_waits_for_it(site, sagwan, db):
    for xp in (1, 2):  # The second follows a round of the projector closely.
        await site.player(xp=xp)
        run = await asyncio.to_thread(sagwan, "query", "SELECT * FROM heroes", "--db", db, "--json")
        assert max(hero["xp"] for hero in run.lines) == xp


def test_a_rebuild_that_meets_damage_exits_1_and_queries_warn_of_it(sagwan, store):
    with Database(store, Access.WRITE) as database, database.writing() as connection:
        tamper(connection, "UPDATE commits SET at = 7 WHERE stream = 'hero-a'")
    assert sagwan("rebuild", "--db", store).status == 1
    run = sagwan("query", "SELECT hero_id FROM heroes", "--db", store, "--json")
    assert run.lines == [{"hero_id": "b"}]
    assert "1 stream is left out" in run.err


def test_a_simulation_leaves_its_play_in_the_tables(sagwan, db):
    sagwan("simulate", "--mode", "arena", "--class", "mage", "--max-seconds", 2, "--db", db)
    run = sagwan("query", "SELECT played_as, outcome FROM plays", "--db", db, "--json")
    assert run.lines == [{"played_as": "mage", "outcome": "abandoned"}]


async def test_play_a_rebuild_and_grants_run_together_and_nothing_is_locked(
    serve, sagwan, either_db
):
    site = await serve(db=either_db)
    database = site.server.node.world.database
    await database.write(append, recorded()[0])
    await caught_up(database)
    await database.write(lambda connection: connection.execute(text("DELETE FROM matches")))
    room, host, _ = await site.party(2)
    await host.ok("start_match", roomId=room["id"])

    rebuild = asyncio.create_task(asyncio.to_thread(sagwan, "rebuild", "--db", either_db))
    grants = 0
    while not rebuild.done():
        await host.send("move", x=grants % 3 - 1, y=1)
        await site.grant(host.hero_id, 1)
        grants += 1
    assert (await rebuild).status == 0
    assert "locked" not in (await rebuild).err + json.dumps(host.seen)
    await caught_up(database)
    assert ask(database, f"SELECT xp FROM heroes WHERE hero_id = '{host.hero_id}'") == [(grants,)]
    assert len(everything(database)["matches"]) == 3
    assert await asyncio.to_thread(list, drifted(database)) == []
